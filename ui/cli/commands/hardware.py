"""devices, controls, monitor and doctor."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.output import emit, note


@click.command()
@click.option("--port", "more_ports", multiple=True, metavar="PATH", help="Also listen to a port that is not listed.")
@options.glove_options
@options.json_option
@options.profile_option
def devices(more_ports: tuple[str, ...], as_json: bool, **glove: Any) -> None:
    """Find gloves, and save the one that you pick. --glove picks without asking."""
    from device import DeviceError
    from device.gloves.discovery import discover
    from device.gloves.identify import identify_or_fail
    from ui.cli import inputs, sensors
    from ui.settings.stored import load_settings, save_settings

    settings = load_settings(inputs.profile())
    if not glove["sources"]:
        note("Listening to serial ports and Bluetooth LE...")
        saved = [each.source.removeprefix("serial:") for each in settings.gloves if each.source.startswith("serial:/")]
        candidates, trouble = discover([*more_ports, *saved])
        if trouble:
            note(f"Bluetooth was not searched: {trouble}")
        for number, each in enumerate(candidates, start=1):
            if as_json:
                emit(**asdict(each))
            else:
                click.echo(f"{number:>2}. {each.name}: {each.seems}")
        if not candidates:
            note("Nothing was found. Plug the glove in, or switch it on.")
        if as_json or not candidates:
            return
        click.echo("Type the glove's number to save it, or just Enter to leave: ", nl=False)
        if not (answer := sys.stdin.readline().strip()):
            return
        if not answer.isdecimal() or not 1 <= int(answer) <= len(candidates):
            raise DeviceError(f"{answer!r} is not a number from 1 to {len(candidates)}")
        glove["sources"] = [candidates[int(answer) - 1].source]
    chosen = []
    for spec in sensors.SensorChoice(**glove).specs(afresh=True):
        found = identify_or_fail(spec)
        chosen.append(found.spec)
        if as_json:
            emit(source=spec.source, protocol=found.spec.protocol, baud=found.spec.baud, channels=found.channels)
        note(f"{spec.source} is {found}: {', '.join(found.channels)}")
    save_settings(inputs.profile(), replace(settings, gloves=chosen))
    note("Saved. Other commands now use it without --glove.")


@click.command()
@click.option("--reset", is_flag=True, help="Forget the bindings.")
@options.glove_options
@options.display_options
@options.profile_option
def controls(reset: bool, headless: bool, fullscreen: bool, **glove: Any) -> None:
    """Bind wrist buttons and a dial, by pressing them."""
    from ui.cli import inputs, sensors, wiring
    from ui.equipment.binding import bind_controls
    from ui.settings.stored import load_settings, save_settings

    settings, bindings = load_settings(inputs.profile()), None
    if not reset:
        stand = sensors.SensorChoice(**glove).stand(optional=True)
        with wiring.rig(stand, headless, fullscreen) as rig:
            bindings = bind_controls(rig)
        if bindings is None:
            return
    save_settings(inputs.profile(), replace(settings, bindings=bindings or {}))
    note("\n".join(f"{action:<9}{name}" for name, action in bindings.items()) if bindings else "No controls are bound.")


@click.command()
@click.option("--seconds", type=click.FloatRange(0), default=float("inf"), help="Stop after this long.")
@options.glove_options
@options.display_options
@options.profile_option
def monitor(seconds: float, headless: bool, fullscreen: bool, **glove: Any) -> None:
    """Plot the live channels, with their rate and dropped frames."""
    from ui.cli import sensors, wiring
    from ui.equipment import monitor

    with wiring.rig(sensors.SensorChoice(**glove).stand(), headless, fullscreen) as rig:
        monitor.monitor(rig, seconds)


@click.command()
@options.glove_options
@options.model_option
@options.phrasebook_option
@options.voice_option
@options.json_option
@options.profile_option
def doctor(model_path: Path | None, book_path: Path | None, voice: str | None, as_json: bool, **glove: Any) -> None:
    """Check the glove, controls, voice and model, and say how to mend each fault."""
    from itertools import chain

    from device import DeviceError
    from recognizer import RecognizerError
    from ui.cli import inputs, sensors
    from ui.equipment.doctor import Finding, check_controls, check_glove, check_model, check_voice
    from ui.settings.stored import load_settings

    try:
        model = inputs.model(model_path)
        findings, channels = [check_model(model, inputs.book(book_path))], model.glove_channels
    except RecognizerError as error:
        findings, channels = [Finding("model", False, str(error))], ()
    if not (specs := sensors.SensorChoice(**glove).specs()):
        findings.append(Finding("glove", False, sensors.NO_GLOVE))
    gloves = (check_glove(spec, sensors.needed_from(spec, specs, channels), note) for spec in specs)
    faults = 0
    for finding in chain(
        findings,
        check_controls(load_settings(inputs.profile()).bindings),
        check_voice(voice or load_settings(inputs.profile()).preferences.voice),
        *gloves,
    ):
        faults += not finding.ok
        if as_json:
            emit(**asdict(finding))
        else:
            click.echo(f"{'ok' if finding.ok else 'FAULT':<6}{finding.part}: {finding.message}")
    if faults:
        raise DeviceError(f"{faults} of the checks found a fault")
