"""Puts a study's console, sensors and HUD together."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from device.camera.source import Camera
from device.camera.view import Mounting, View
from recognizer.model import Model
from recognizer.wearer.wearing import Wearing
from ui.cli import inputs
from ui.cli.conversing import Occasion, StandIn, converse
from ui.cli.output import note
from ui.cli.sensors import SensorChoice
from ui.hud.window import Window
from ui.live.listener import Listener
from ui.rig.headless import StandardStreams
from ui.rig.rig import Rig
from ui.settings.stored import load_settings
from ui.study import StudyError
from ui.study.console.server import Console
from ui.study.desk import Desk
from ui.study.plan import Study
from ui.study.record import Record
from ui.study.session.mirror import Mirror
from ui.study.session.simulated import SimulatedParticipant
from ui.study.session.sitting import Stage
from ui.study.session.wizard import Wizard


@dataclass(frozen=True)
class Venue:
    sensors: SensorChoice
    face_camera: str | None
    port: int
    lan: bool
    voice: str | None
    headless: bool
    fullscreen: bool
    simulated: bool = False


@contextmanager
def staged(
    study: Study, venue: Venue, get_model: Callable[[], Model | None], announce: Callable[[str], None]
) -> Iterator[Stage]:
    """The address is announced before anything slow is done."""
    for video in filter(None, (study.consent.video, study.debrief.video, *(task.video for task in study.tasks))):
        if not Path(video).is_file():
            raise StudyError(f"the study's video {video} does not exist")
    profile, scenario = inputs.profile(), Path(study.scenario)
    desk = Desk(inputs.book(scenario))
    with ExitStack() as parts:
        console = parts.enter_context(Console(desk, port=venue.port, lan=venue.lan))
        announce(console.url)
        note(f"That is the wizard's address. Observers can watch at {console.observer_url}")
        if venue.lan:
            note(f"The browser will not know the certificate. Check its fingerprint: {console.fingerprint}")
        model = get_model()
        stand = venue.sensors.stand(model, optional=True, teaching=True)
        model = model if stand.source and model and desk.book.taught(model.signs).phrases else None
        if not model and (needy := [each.name for each in study.conditions if each.source != "wizard"]):
            raise StudyError(f"the condition {needy[0]} needs a sensor, and a model that knows the scenario's signs")
        window = None if venue.headless else parts.enter_context(closing(Window(venue.fullscreen)))
        participant = SimulatedParticipant(desk.book, desk, window) if venue.simulated else None
        mirror = Mirror(participant or window or StandardStreams(), desk)
        rig = parts.enter_context(closing(Rig(mirror, load_settings(profile).bindings)))
        rig.attach(stand.source, stand.label)
        if venue.face_camera:
            face = parts.enter_context(closing(Camera(venue.face_camera, Mounting(), None, must_exist=True)))
            face.start(lambda event: mirror.film("face", event, time.monotonic()) if isinstance(event, View) else None)
        occasion = Occasion(scenario, venue.voice, venue.headless, venue.sensors.simulated, own_model=False)

        def talk(wizard: Wizard, record: Record) -> None:
            signs = participant.take_signs if participant else None
            converse(rig, None, replace(occasion, stand_in=StandIn(wizard, record.folder / "notes", signs)))

        def new_shadow(known: Model, post: Callable[[object], None]) -> Listener:
            return Listener(known, {occasion.book_name: desk.book}, Wearing(known), None, post)

        yield Stage(study, profile, rig, desk, mirror, talk, partial(new_shadow, model) if model else None)
