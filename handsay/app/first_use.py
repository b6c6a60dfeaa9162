"""Gets a newcomer signing at once, with the webcam and the base model."""

from itertools import cycle

from calibration.profile import Profile
from calibration.settings.camera import CameraSpec
from calibration.settings.stored import Settings
from handsay.app.sensors import SensorOptions
from handsay.app.wiring import wearer_of
from phrasebook.book import Phrasebook
from recognizer.base.model import load_base_model
from recognizer.models import AnyModel
from recognizer.recipe import USUAL
from ui.hub.dialogue import Dialogue
from ui.teaching.session import TeachingSession
from ui.teaching.webcam import NEVER, NEXT_CAMERA, USE_WEBCAM, offer_webcam, show_how_to_sit

WEBCAMS = ("0", "1", "2", "3")


def has_nothing_set_up(settings: Settings) -> bool:
    return not (settings.gloves or settings.camera.source or settings.webcam_declined)


def start_with_webcam(profile: Profile, dialogue: Dialogue, book: Phrasebook) -> AnyModel | None:
    """No camera is opened until the wearer agrees. It is left running, unless they go on without one."""
    if (answer := offer_webcam(dialogue)) == NEVER:
        profile.set_settings(webcam_declined=True)
    if answer != USE_WEBCAM or not (camera := chosen_webcam(dialogue)):
        return None
    return checked(profile, dialogue, book, profile.set_settings(camera=camera))


def checked(profile: Profile, dialogue: Dialogue, book: Phrasebook, settings: Settings) -> AnyModel:
    """The base model, with any signs that the short check has taught it."""
    model, wearer = load_base_model(), wearer_of(profile, settings, dialogue.hub)
    if not book.taught(model.signs).phrases:
        return model
    return TeachingSession(dialogue, profile, "the check of your signs", wearer, book, USUAL, model).check(model)


def chosen_webcam(dialogue: Dialogue) -> CameraSpec | None:
    for source in cycle(WEBCAMS):
        # As if it were saved, so that a camera that is busy or missing is told of on the screen.
        sensors = SensorOptions().open(Settings(camera=(camera := CameraSpec(source))), load_base_model())
        dialogue.hub.attach(sensors.source, sensors.label)
        if not (choice := show_how_to_sit(dialogue)):
            return camera
        if choice != NEXT_CAMERA:
            break
    dialogue.hub.attach(None, "")
    return None
