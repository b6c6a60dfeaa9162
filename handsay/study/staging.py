"""Puts a study's console, sensors and HUD together."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from calibration.profile import Profile
from calibration.recovery import Recovery
from device.camera.source import Camera
from device.camera.view import Mounting, View
from device.data.errors import HandsayError
from handsay.app.conversation import ConversationOptions, WizardSetup, converse
from handsay.app.sensors import SensorOptions
from handsay.app.wiring import Display
from handsay.study.console.server import Console
from handsay.study.console_state import ConsoleState
from handsay.study.plan import Study
from handsay.study.record import Record
from handsay.study.session.mirror import Mirror
from handsay.study.session.simulated import SimulatedParticipant
from handsay.study.session.sitting import StudyRun
from handsay.study.session.wizard import Wizard
from phrasebook.reach import can_sign
from recognizer.models import AnyModel, new_session
from ui.hub.headless import StandardStreams
from ui.hub.hub import Hub
from ui.hud.window import Window
from ui.live.recognition import LiveRecognizer


@dataclass(frozen=True)
class StudyOptions:
    sensors: SensorOptions
    face_camera: str | None
    port: int
    lan: bool
    voice: str | None
    display: Display
    simulated: bool = False


@contextmanager
def staged(
    profile: Profile,
    study: Study,
    options: StudyOptions,
    get_model: Callable[[], AnyModel | None],
    announce: Callable[[Console], None],
) -> Iterator[StudyRun]:
    """The address is announced before anything slow is done."""
    for video in filter(None, (study.consent.video, study.debrief.video, *(task.video for task in study.tasks))):
        if not Path(video).is_file():
            raise HandsayError(f"the study's video {video} does not exist")
    files, scenario, display = Recovery(profile), Path(study.scenario), options.display
    console_state = ConsoleState(profile.phrasebook(scenario))
    with ExitStack() as parts:
        announce(parts.enter_context(Console(console_state, port=options.port, lan=options.lan)))
        model = get_model()
        sensors = options.sensors.open(files.settings, model, optional=True, teaching=True)
        model = model if sensors.source and model and can_sign(console_state.book, model) else None
        if not model and (needy := [each.name for each in study.conditions if each.source != "wizard"]):
            raise HandsayError(f"the condition {needy[0]} needs a sensor, and a model that knows the scenario's signs")
        window = None if display.headless else parts.enter_context(closing(Window(display.fullscreen)))
        participant = SimulatedParticipant(console_state.book, console_state, window) if options.simulated else None
        mirror = Mirror(participant or window or StandardStreams(), console_state)
        hub = parts.enter_context(closing(Hub(mirror, files.settings.bindings)))
        hub.attach(sensors.source, sensors.label)
        if options.face_camera:
            face = parts.enter_context(closing(Camera(options.face_camera, Mounting(), None, must_exist=True)))
            face.start(lambda event: mirror.film("face", event, time.monotonic()) if isinstance(event, View) else None)
        conversation = ConversationOptions(
            scenario, options.voice, display.headless, options.sensors.simulated, own_model=False
        )

        def talk(wizard: Wizard, record: Record, brief: Callable[[], None]) -> None:
            setup = WizardSetup(wizard, record.folder / "notes", participant.take_signs if participant else None, brief)
            converse(files, hub, None, replace(conversation, wizard=setup))

        def new_shadow(known: AnyModel, post: Callable[[object], None]) -> LiveRecognizer:
            shadow = LiveRecognizer(known, {conversation.book_name: console_state.book}, new_session(known), None, post)
            shadow.get_ready(conversation.book_name)  # during consent, so that no first turn waits for it
            return shadow

        yield StudyRun(study, profile, hub, console_state, mirror, talk, partial(new_shadow, model) if model else None)
