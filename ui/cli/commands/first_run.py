"""setup and calibrate."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.output import emit, note


@click.command()
@options.sensor_options
@options.phrasebook_option
@options.voice_option
@options.display_options
@options.profile_option
def setup(book_path: Path | None, voice: str | None, headless: bool, fullscreen: bool, **glove: Any) -> None:
    """From a glove to a first spoken phrase. Leave at any time: it resumes."""
    from calibration.corpus.store import TakeStore
    from ui.cli import inputs, sensors, wiring
    from ui.cli.conversing import Occasion, converse
    from ui.equipment.binding import bind_controls
    from ui.settings.stored import load_settings, save_settings
    from ui.teaching import first_run
    from ui.teaching.sitting import Sitting, next_lesson

    profile, book, choice = inputs.profile(), inputs.book(book_path), sensors.SensorChoice(**glove)
    settings = load_settings(profile)
    with wiring.dialogue(sensors.Stand(), headless, fullscreen) as dialogue:
        if not settings.hand:
            save_settings(profile, settings := replace(settings, hand=first_run.choose_hand(dialogue)))
        if not choice.stands_in and (choice.sources or not (settings.gloves or choice.camera_spec().source)):
            gloves = first_run.choose_glove(dialogue, choice.specs(afresh=True))
            save_settings(profile, settings := replace(settings, gloves=gloves))
            choice = choice if gloves else replace(choice, sources=(), camera=choice.camera or "0")
        mounted = choice.camera_spec().source in ("", settings.camera.source)
        stand = choice.stand(inputs.model_if_any(), teaching=True, tracking=mounted)
        dialogue.rig.attach(stand.source, stand.label)
        if stand.camera and not mounted:
            from ui.teaching.mounting import mount_camera

            camera = mount_camera(dialogue, stand.camera, choice.camera_spec())
            save_settings(profile, settings := replace(settings, camera=camera))
        if not settings.controls_chosen:
            bindings = bind_controls(dialogue.rig) if first_run.wants_own_controls(dialogue) else settings.bindings
            if bindings is None:
                return
            save_settings(profile, settings := replace(settings, bindings=bindings, controls_chosen=True))
        sitting = Sitting(dialogue, profile, wiring.wearer(stand.label), book)
        sitting.fit()
        lesson = next_lesson(book, TakeStore(profile.takes))
        if lesson and lesson.number == 1:
            sitting.lessons(only_one=True)
        if model := inputs.model_if_any() or (sitting.learn() if lesson is None or lesson.number > 1 else None):
            converse(dialogue.rig, model, Occasion(book_path, voice, headless, choice.simulated, trying_out=True))


@click.command()
@click.option("--check", is_flag=True, help="Only the five-second check, for a glove that was put on again.")
@options.glove_options
@options.display_options
@options.profile_option
def calibrate(check: bool, headless: bool, fullscreen: bool, **glove: Any) -> None:
    """Find each sensor's range, direction and offset, from a few poses."""
    from calibration.corpus.store import TakeStore
    from calibration.sensors.ranges import sensor_ranges
    from ui.cli import inputs, sensors, wiring
    from ui.teaching import calibrating

    stand = sensors.SensorChoice(**glove).stand(inputs.model_if_any())
    with wiring.dialogue(stand, headless, fullscreen) as dialogue:
        store = TakeStore(inputs.profile().takes)
        done = calibrating.calibrate(dialogue, store.add, wiring.wearer(stand.label), check)
        for sensor in sensor_ranges(done.poses) if done else ():
            if headless:
                emit(event="sensor", **asdict(sensor))
            else:
                closing = ("", "rises as the hand closes", "falls as the hand closes")[sensor.direction]
                click.echo(
                    f"{sensor.channel:<16}{sensor.low:>9.5g} to {sensor.high:<9.5g}flat {sensor.offset:<9.5g}{closing}"
                )
        for fault in done.faults if done else ():
            note(str(fault))
