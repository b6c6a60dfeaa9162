"""study new, run, demo and review."""

import signal
import sys
import threading
from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.commands import study_results
from ui.cli.output import note

console_options = options.together(
    click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any that is free."),
    click.option("--lan", is_flag=True, help="Open the page to the network, over TLS. Otherwise it is on loopback."),
)


@click.group(commands=study_results.COMMANDS)
@options.profile_option
def study() -> None:
    """Run and analyse Wizard-of-Oz studies."""


@study.command()
@options.study_argument
def new(study_path: Path) -> None:
    """Write a study file to start from."""
    import re

    from ui.study.plan import SAMPLE

    name = re.sub(r"[^A-Za-z0-9]+", "-", study_path.stem).strip("-")[:40] or "study"
    with study_path.open("x", encoding="utf-8") as file:
        file.write(SAMPLE.read_text(encoding="utf-8").replace('name = "demo"', f'name = "{name}"'))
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
    from ui.cli import inputs
    from ui.cli.sensors import SensorChoice
    from ui.cli.staging import Venue, staged
    from ui.study.plan import read_study
    from ui.study.record import Record
    from ui.study.session.sitting import sit

    plan = read_study(study_path)
    Record.of(inputs.profile(), plan.name, participant)
    model = inputs.model(model_path) if model_path else inputs.model_if_any()
    venue = Venue(SensorChoice(**sensors), face_camera, port, lan, voice, headless, fullscreen)
    with staged(plan, venue, lambda: model, announce=note) as stage:
        note("Done." if sit(stage, participant) else "Left early. The same command resumes it.")


@study.command()
@click.option("--study", "study_path", type=options.FILE, default="demo", help="By default, the sample.")
@console_options
@options.voice_option
@options.display_options
@options.profile_option
def demo(study_path: Path, port: int, lan: bool, voice: str | None, headless: bool, fullscreen: bool) -> None:
    """Be the wizard for simulated participants, until stopped."""
    from itertools import count

    from ui.cli import inputs
    from ui.cli.sensors import SensorChoice
    from ui.cli.staging import Venue, staged
    from ui.study.plan import read_study
    from ui.study.record import Record
    from ui.study.session.sitting import sit

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    plan = read_study(study_path)
    venue = Venue(SensorChoice(["sim"], camera="sim"), None, port, lan, voice, headless, fullscreen, simulated=True)
    with staged(
        plan, venue, lambda: inputs.simulated_model(inputs.book(Path(plan.scenario))), announce=click.echo
    ) as stage:
        taken = {record.participant for record in Record.all_of(inputs.profile(), plan.name)}
        for name in (f"simulated-{number}" for number in count(1)):
            if name not in taken and not sit(stage, name):
                return


@study.command()
@options.study_argument
@console_options
@options.profile_option
def review(study_path: Path, port: int, lan: bool) -> None:
    """Replay each turn in the browser, and correct its glosses. Ctrl+C ends it."""
    from ui.cli import inputs
    from ui.study.console.server import Console
    from ui.study.plan import read_study
    from ui.study.record import Record

    plan, profile = read_study(study_path), inputs.profile()
    with Console(None, lambda: Record.all_of(profile, plan.name), port, lan) as console:
        click.echo(console.url)
        threading.Event().wait()
