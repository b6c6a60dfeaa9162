"""setup, calibrate, lessons, record, teach and undo."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.output import emit, note

count_option = click.option("--count", type=click.IntRange(1, 200), help="Takes of each sign.")
prompt_options = options.together(
    options.phrasebook_option,
    click.option("--grammar", "grammar_path", type=options.FILE, help="Prompt from a JSGF file, not the phrasebook."),
    count_option,
    click.option("--sentences", type=click.IntRange(0, 20_000), default=0, help="With --grammar: how many in all."),
)


@click.command()
@options.sensor_options
@options.phrasebook_option
@options.voice_option
@options.display_options
@options.profile_option
def setup(book_path: Path | None, voice: str | None, headless: bool, fullscreen: bool, **glove: Any) -> None:
    """From a glove to a first spoken phrase. Leave at any time: it resumes."""
    from calibration.store import TakeStore
    from ui.binding import bind_controls
    from ui.cli import inputs, sensors, wiring
    from ui.cli.conversing import Occasion, converse
    from ui.settings import load_settings, save_settings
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
    from calibration.store import TakeStore
    from calibration.teaching.sensor_ranges import sensor_ranges
    from ui.cli import inputs, sensors, wiring
    from ui.teaching import calibrating

    stand = sensors.SensorChoice(**glove).stand(inputs.model_if_any())
    with wiring.dialogue(stand, headless, fullscreen) as dialogue:
        done = calibrating.calibrate(dialogue, TakeStore(inputs.profile().takes), wiring.wearer(stand.label), check)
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


@click.command()
@prompt_options
@options.json_option
@options.profile_option
def lessons(
    book_path: Path | None, grammar_path: Path | None, count: int | None, sentences: int, as_json: bool
) -> None:
    """Show what `record` will ask for, and what each lesson unlocks."""
    from calibration.store import TakeStore
    from calibration.teaching import lessons as plan
    from ui.cli import inputs

    if grammar_path:
        for prompt in _grammar_prompts(grammar_path, count, sentences):
            emit(signs=prompt) if as_json else click.echo(" ".join(prompt))
        return
    recorded = TakeStore(inputs.profile().takes).label_counts()
    for lesson in plan.lessons(inputs.book(book_path), recorded, count or plan.TAKES_PER_SIGN):
        unlocks = [phrase.text for phrase in lesson.unlocks]
        if as_json:
            emit(
                lesson=lesson.number,
                signs=lesson.signs,
                unlocks=unlocks,
                prompts=lesson.prompts,
                minutes=lesson.minutes,
            )
        else:
            left = f"{len(lesson.prompts)} takes to go, about {lesson.minutes:.0f} min" if lesson.prompts else "done"
            click.echo(f"Lesson {lesson.number}: {left}. Unlocks {len(unlocks)} phrases.\n  {' '.join(lesson.signs)}")


@click.command()
@prompt_options
@click.option("--top-up", is_flag=True, help="More takes of the signs that are recognised worst.")
@options.sensor_options
@options.display_options
@options.profile_option
def record(
    book_path: Path | None,
    grammar_path: Path | None,
    count: int | None,
    sentences: int,
    top_up: bool,
    headless: bool,
    fullscreen: bool,
    **glove: Any,
) -> None:
    """Record the next lessons, or a grammar's sentences, and learn from them."""
    from calibration import CalibrationError
    from calibration.review import Review
    from calibration.teaching.lessons import TAKES_PER_SIGN
    from ui.cli import inputs, sensors, wiring
    from ui.cli.output import progress
    from ui.teaching.sitting import TOP_UP_SIGNS, Sitting

    book = inputs.book(book_path)
    prompts = _grammar_prompts(grammar_path, count, sentences) if grammar_path else []
    weakest = list(Review.of(inputs.takes([]), progress("Reviewing")).missed_shares())[:TOP_UP_SIGNS] if top_up else []
    if top_up and not weakest:
        raise CalibrationError("there are too few takes to tell which signs are weak")
    stand = sensors.SensorChoice(**glove).stand(inputs.model_if_any(), teaching=True)
    with wiring.dialogue(stand, headless, fullscreen) as dialogue:
        sitting = Sitting(dialogue, inputs.profile(), wiring.wearer(stand.label), book)
        sitting.fit()
        if top_up or grammar_path:
            sitting.record("TOP-UP" if top_up else "TAKE", sitting.top_up_prompts(weakest) if top_up else prompts)
        else:
            sitting.lessons(count or TAKES_PER_SIGN)
    note("`handsay lessons` shows what is left, and `handsay undo` takes the last lesson back.")


@click.command()
@click.argument("signs", nargs=-1)
@click.option("--text", help="The English to speak for these signs. With no signs, it gets one new sign of its own.")
@click.option("--variant", is_flag=True, help="Add your own way of making these signs, beside the one already known.")
@click.option("--alphabet", is_flag=True, help="Show each letter once and spell a few words, for fingerspelling.")
@count_option
@options.sensor_options
@options.display_options
@options.profile_option
def teach(
    signs: tuple[str, ...],
    text: str | None,
    variant: bool,
    alphabet: bool,
    count: int | None,
    headless: bool,
    fullscreen: bool,
    **glove: Any,
) -> None:
    """Add a phrase, a sign, or your own variant of a sign. With nothing named: the next one saved for later."""
    from calibration.teaching.learning import remember
    from calibration.teaching.own_signs import plan_alphabet, plan_teaching
    from phrasebook.own import add_phrases
    from ui.cli import inputs, sensors, wiring
    from ui.settings import load_settings, save_settings
    from ui.teaching.sitting import Sitting

    profile, model, book = inputs.profile(), inputs.model_if_any(), inputs.book(None)
    settings = load_settings(profile)
    text = text or (None if signs or alphabet else next(iter(settings.preferences.to_teach), None))
    plan = plan_alphabet(count) if alphabet else plan_teaching(" ".join(signs), text, variant, count, model, book)
    if plan.prompts:
        stand, learned = sensors.SensorChoice(**glove).stand(model, teaching=True), False
        with wiring.dialogue(stand, headless, fullscreen) as dialogue:
            sitting = Sitting(dialogue, profile, wiring.wearer(stand.label), book)
            sitting.fit()
            sitting.record("TEACH", plan.prompts, quickly=not alphabet)
            learned = sitting.has_learned
        if not learned:
            note("Nothing was taught.")
            return
    else:
        remember(profile)
    if plan.text:
        add_phrases(profile.phrases, [(plan.text, plan.signs)])
        waiting = [each for each in settings.preferences.to_teach if each != plan.text]
        save_settings(profile, replace(settings, preferences=replace(settings.preferences, to_teach=waiting)))
    note(f"Taught {' '.join(plan.signs)}{f': {plan.text}' if plan.text else ''}. `handsay undo` takes it back.")


@click.command()
@options.profile_option
def undo() -> None:
    """Take back the last lesson: the model and the phrases before it return."""
    from calibration.teaching import learning
    from ui.cli import inputs

    ids = learning.undo(inputs.profile())
    click.echo(f"Undone. {len(ids)} takes are marked as deleted; `handsay takes undelete` brings them back.")


def _grammar_prompts(path: Path, count: int | None, sentences: int) -> list[tuple[str, ...]]:
    from calibration.store import TakeStore
    from calibration.teaching.lessons import TAKES_PER_SIGN
    from calibration.teaching.prompts import grammar_prompts
    from recognizer.grammars.jsgf import read_jsgf
    from ui.cli import inputs

    graph = read_jsgf(path)
    signs = set(graph.signs)
    recorded = {
        label: times
        for label, times in TakeStore(inputs.profile().takes).label_counts().items()
        if signs.issuperset(label)
    }
    return grammar_prompts(graph, recorded, count or TAKES_PER_SIGN, sentences)
