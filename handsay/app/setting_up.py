"""Choosing and saving a wearer's equipment, and the first run that leads through all of it."""

from dataclasses import replace
from pathlib import Path

from calibration.history.actions import Action
from calibration.profile import Profile
from calibration.recovery import Recovery
from device.controls.bindings import Control
from handsay.app.conversation import ConversationOptions, converse
from handsay.app.errands import Errands
from handsay.app.first_use import checked
from handsay.app.sensors import SensorOptions, Sensors
from handsay.app.wiring import Display, wearer_of
from phrasebook.book import Phrasebook
from recognizer.models import AnyModel
from recognizer.recipe import Recipe
from ui.equipment.binding import bind_controls
from ui.hub.dialogue import Dialogue
from ui.teaching import calibrating, first_run
from ui.teaching.session import TeachingSession, next_lesson
from ui.teaching.webcam import show_how_to_sit


def set_up(
    profile: Profile, wanted: SensorOptions, display: Display, book_path: Path | None, voice: str | None, recipe: Recipe
) -> None:
    """Each step is saved as it is done, and skipped if it has been."""
    book = profile.phrasebook(book_path)
    with display.dialogue(profile.load_settings(), Sensors()) as dialogue:
        if not _choose_equipment(profile, wanted, dialogue, asks_all=display.headless):
            return
        settings = profile.load_settings()
        if dialogue.hub.status.has_glove or not settings.camera.finds_landmarks:
            model = _first_lesson(profile, dialogue, book, recipe)
        else:
            model = profile.load_model() or checked(profile, dialogue, book, settings)
        if model:
            options = ConversationOptions(book_path, voice, display.headless, wanted.simulated, trying_out=True)
            errands = Errands(profile, wanted if wanted.is_played_back else SensorOptions(), recipe)
            converse(Recovery(profile), dialogue.hub, model, replace(options, errands=errands))


def _first_lesson(profile: Profile, dialogue: Dialogue, book: Phrasebook, recipe: Recipe) -> AnyModel | None:
    wearer = wearer_of(profile, profile.load_settings(), dialogue.hub)
    session = TeachingSession(dialogue, profile, "setup", wearer, book, recipe)
    session.fit()
    lesson = next_lesson(book, profile.store)
    if lesson and lesson.number == 1:
        session.lessons(only_one=True)
    return profile.load_model() or (session.learn() if lesson is None or lesson.number > 1 else None)


def set_up_camera(profile: Profile, source: str | None, display: Display) -> bool:
    """Returns whether the wearer went on to the end, so that the camera was saved."""
    from ui.teaching.mounting import mount_camera, place_camera

    settings = profile.load_settings()
    wanted = SensorOptions(camera=source or settings.camera.source or "0")
    sensors = wanted.open(settings, tracking=False)
    assert sensors.camera
    with display.dialogue(settings, sensors) as dialogue:
        placed = place_camera(dialogue, wanted.camera_spec(settings.camera))
        profile.set_settings(camera=mount_camera(dialogue, sensors.camera, placed))
        return True
    return False


def forget_camera(profile: Profile) -> None:
    profile.update_settings(lambda now: now.changed(camera=now.camera.changed(source="")))


def set_up_controls(profile: Profile, wanted: SensorOptions, display: Display) -> dict[str, Control] | None:
    """None if the wearer left before the end."""
    settings = profile.load_settings()
    with display.hub(settings, wanted.open(settings, optional=True)) as hub:
        bindings = bind_controls(hub)
    return None if bindings is None else profile.set_settings(bindings=bindings).bindings


def calibrate(
    profile: Profile, wanted: SensorOptions, display: Display, check_only: bool
) -> calibrating.Calibrated | None:
    settings, model = profile.load_settings(), profile.load_model()
    with display.dialogue(settings, wanted.open(settings, model)) as dialogue:
        wearer = wearer_of(profile, settings, dialogue.hub)
        return calibrating.calibrate(dialogue, Action(profile, "calibrate").add_takes, wearer, check_only, model)
    return None


def _choose_equipment(profile: Profile, wanted: SensorOptions, dialogue: Dialogue, asks_all: bool) -> bool:
    """Returns False if the wearer left while binding the controls. It leaves the sensors running.

    A script needs the same questions every time. A person is asked only those that apply.
    """
    settings = profile.load_settings()
    if display_is_due := not settings.hand:
        settings = profile.set_settings(hand=first_run.choose_hand(dialogue))
    if display_is_due and (asks_all or wanted.sources or settings.gloves):
        first_run.show_where_display_goes(dialogue, settings.hand)
        display_is_due = False
    has_sensor = settings.gloves or wanted.camera_spec(settings.camera).source
    if not wanted.is_played_back and (wanted.sources or not has_sensor):
        settings = profile.set_settings(gloves=first_run.choose_glove(dialogue, wanted.specs()))
        wanted = wanted if settings.gloves else replace(wanted, sources=(), camera=wanted.camera or "0")
    camera = wanted.camera_spec(settings.camera)
    mounted = camera.source in ("", settings.camera.source)
    sensors = wanted.open(settings, profile.load_model(), teaching=True, tracking=mounted)
    dialogue.hub.attach(sensors.source, sensors.label)
    if sensors.camera and not mounted:
        from ui.teaching.mounting import mount_camera, place_camera

        camera = place_camera(dialogue, camera)
        if asks_all or camera.from_hat or dialogue.hub.status.has_glove or not camera.finds_landmarks:
            camera = mount_camera(dialogue, sensors.camera, camera)
        else:  # a webcam is upright, and sees bare hands
            sensors.camera.set_mounting(camera.mounting)
            sensors.camera.set_tracker(camera.new_tracker)
            show_how_to_sit(dialogue, offers=())
        profile.set_settings(camera=camera)
    is_worn = asks_all or dialogue.hub.status.has_glove or camera.from_hat
    if is_worn and display_is_due:
        first_run.show_where_display_goes(dialogue, settings.hand)
    if is_worn and not settings.controls_chosen:
        bindings = bind_controls(dialogue.hub) if first_run.wants_own_controls(dialogue) else settings.bindings
        if bindings is None:
            return False
        profile.set_settings(bindings=bindings, controls_chosen=True)
    return True
