"""study new, run, demo and review."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from handsay.cli import options
from handsay.cli.commands import study_results
from handsay.cli.output import note, progress

if TYPE_CHECKING:
    from calibration.profile import Profile
    from handsay.study.console.server import Console

console_options = options.together(
    click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any that is free."),
    click.option("--lan", is_flag=True, help="Open the page to the network, over TLS. Otherwise it is on loopback."),
)


@click.group(commands=study_results.COMMANDS)
@options.group_profile_option
def study() -> None:
    """Run and analyse Wizard-of-Oz studies."""


@study.command()
@options.study_argument
def new(study_path: Path) -> None:
    """Write a study file to start from."""
    from handsay.study.plan import write_sample

    write_sample(study_path)
    click.echo(f"Wrote {study_path}. Edit it, then: handsay study run {study_path} P01")


@study.command()
@options.study_argument
@click.argument("participant")
@click.option("--face-camera", metavar="SOURCE", help="A second camera, facing the participant.")
@console_options
@options.sensor_options
@options.model_option
@options.voice_option
@options.display_options
@options.profile_option
def run(
    profile: Profile,
    study_path: Path,
    participant: str,
    face_camera: str | None,
    port: int,
    lan: bool,
    model_path: Path | None,
    voice: str | None,
    headless: bool,
    fullscreen: bool,
    **sensors: Any,
) -> None:
    """Take one PARTICIPANT, named by a pseudonym, through the study."""
    from calibration.recovery import Recovery
    from handsay.app.inputs import model_named
    from handsay.app.sensors import SensorOptions
    from handsay.app.wiring import Display
    from handsay.study.enrolment import check_may_sit
    from handsay.study.plan import read_study
    from handsay.study.record import Record
    from handsay.study.session.sitting import sit
    from handsay.study.shadow import shadow_model
    from handsay.study.staging import StudyOptions, staged

    plan = read_study(study_path)
    record = Record.of(profile, plan.name, participant)
    check_may_sit(record, Record.all_of(profile, plan.name), plan)
    if record.folder.exists():
        note(f"{participant} has had a sitting before, and this one continues it.")
    asked = StudyOptions(SensorOptions(**sensors), face_camera, port, lan, voice, Display(headless, fullscreen))
    with_landmarks = asked.sensors.give_landmarks(Recovery(profile).settings)
    model = model_named(model_path) if model_path else shadow_model(profile, with_landmarks)
    with staged(profile, plan, asked, lambda: model, partial(_announce, note)) as run:
        finished = False
        try:
            finished = sit(run, participant)
        finally:  # after Ctrl+C too
            note("Done." if finished else "The sitting stopped before the debrief ended. The same command resumes it.")


@study.command()
@click.option("--study", "study_path", type=options.FILE, default="demo", help="By default, the sample.")
@console_options
@options.voice_option
@options.display_options
@options.profile_option
def demo(
    profile: Profile, study_path: Path, port: int, lan: bool, voice: str | None, headless: bool, fullscreen: bool
) -> None:
    """Be the wizard for simulated participants, until stopped."""
    from itertools import count

    from calibration.teaching.simulated import simulated_model
    from handsay.app.sensors import SensorOptions
    from handsay.app.wearing import TEACHING_SIMULATED
    from handsay.app.wiring import Display
    from handsay.study.plan import read_study
    from handsay.study.record import Record
    from handsay.study.session.sitting import sit
    from handsay.study.staging import StudyOptions, staged

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    plan = read_study(study_path)
    asked = StudyOptions(
        SensorOptions(["sim"], camera="sim"), None, port, lan, voice, Display(headless, fullscreen), simulated=True
    )
    with staged(
        profile,
        plan,
        asked,
        lambda: simulated_model(profile.phrasebook(plan.scenario), progress(TEACHING_SIMULATED)),
        partial(_announce, click.echo),
    ) as run:
        taken = {record.participant for record in Record.all_of(profile, plan.name)}
        for name in (f"simulated-{number}" for number in count(1)):
            if name not in taken and not sit(run, name):
                return


@study.command()
@options.study_argument
@console_options
@options.profile_option
def review(profile: Profile, study_path: Path, port: int, lan: bool) -> None:
    """Replay each turn in the browser, and correct its glosses. Ctrl+C ends it."""
    from handsay.study.console.review import Review
    from handsay.study.console.server import Console
    from handsay.study.plan import read_study
    from handsay.study.record import Record
    from handsay.study.shadow import Suggester

    plan = read_study(study_path)
    suggester = Suggester(profile, profile.phrasebook(plan.scenario))
    with Console(None, Review(partial(Record.all_of, profile, plan.name), suggester.suggest), port, lan) as console:
        click.echo(console.url)
        _tell_fingerprint(console)
        threading.Event().wait()


def _announce(tell: Callable[[str], None], console: Console) -> None:
    tell(console.url)
    note(f"That is the wizard's address. Observers can watch at {console.observer_url}")
    _tell_fingerprint(console)


def _tell_fingerprint(console: Console) -> None:
    if console.fingerprint:
        note(f"The browser will not know the certificate. Check its fingerprint: {console.fingerprint}")
