"""lessons, record and teach."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from handsay.cli import options
from handsay.cli.output import emit, note, progress

if TYPE_CHECKING:
    from calibration.profile import Profile
    from recognizer.recipe import Recipe

prompt_options = options.together(
    options.phrasebook_option,
    click.option("--grammar", "grammar_path", type=options.FILE, help="Prompt from a JSGF file, not the phrasebook."),
    options.count_option,
    click.option("--sentences", type=click.IntRange(0, 20_000), default=0, help="With --grammar: how many in all."),
)


@click.command()
@prompt_options
@click.option("--all", "further", is_flag=True, help="Also the optional lessons, for rarer phrases and other ways.")
@options.json_option
@options.profile_option
def lessons(
    profile: Profile,
    book_path: Path | None,
    grammar_path: Path | None,
    count: int | None,
    sentences: int,
    further: bool,
    as_json: bool,
) -> None:
    """Show what `record` will ask for, and what each lesson unlocks."""
    from calibration.teaching import lessons as plan
    from calibration.teaching.quick_start import quick_start

    if grammar_path:
        for prompt in _grammar_prompts(profile, grammar_path, count, sentences):
            emit(signs=prompt) if as_json else click.echo(" ".join(prompt))
        return
    recorded, book, settings = profile.store.label_counts(), profile.phrasebook(book_path), profile.load_settings()
    first = [lesson] if not settings.camera.source and (lesson := quick_start(book, recorded)) else []
    recorded.update(prompt for lesson in first for prompt in lesson.prompts)
    for lesson in chain(first, plan.lessons(book, recorded, count or plan.TAKES_PER_SIGN, further)):
        unlocks = [phrase.text for phrase in lesson.unlocks]
        if as_json:
            emit(
                lesson=lesson.number,
                signs=lesson.signs,
                unlocks=unlocks,
                prompts=lesson.prompts,
                minutes=lesson.minutes,
                optional=lesson.optional,
            )
        else:
            left = f"{len(lesson.prompts)} takes to go, about {lesson.minutes:.0f} min" if lesson.prompts else "done"
            name = f"Optional lesson {lesson.number}" if lesson.optional else lesson.title
            click.echo(f"{name}: {left}. Unlocks {len(unlocks)} phrases.\n  {' '.join(lesson.signs)}")


@click.command()
@prompt_options
@click.option("--top-up", is_flag=True, help="More takes of the signs that are recognised worst.")
@options.sensor_options
@options.display_options
@options.recipe_option
@options.profile_option
def record(
    profile: Profile,
    recipe: Recipe,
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
    from calibration.teaching.lessons import TAKES_PER_SIGN
    from handsay.app import teaching
    from handsay.app.sensors import SensorOptions
    from handsay.app.wiring import Display

    book = profile.phrasebook(book_path)
    prompts = _grammar_prompts(profile, grammar_path, count, sentences) if grammar_path else None
    weak = teaching.weakest_signs(profile, progress("Reviewing")) if top_up else []
    wanted, display = SensorOptions(**glove), Display(headless, fullscreen)
    if teaching.record(profile, wanted, display, recipe, book, count or TAKES_PER_SIGN, prompts, weak):
        note("`handsay lessons` shows what is left, and `handsay undo` takes the last lesson back.")
    else:
        note("No signs were recorded. `handsay lessons` shows what is left.")


def _grammar_prompts(profile: Profile, path: Path, count: int | None, sentences: int) -> list[tuple[str, ...]]:
    from calibration.teaching.lessons import TAKES_PER_SIGN
    from calibration.teaching.prompts import grammar_prompts
    from phrasebook.grammar_file import read_jsgf

    return grammar_prompts(read_jsgf(path), profile.store.label_counts(), count or TAKES_PER_SIGN, sentences)


@click.command()
@click.argument("signs", nargs=-1)
@click.option("--text", help="The English to speak for these signs. With no signs, it gets one new sign of its own.")
@click.option("--variant", is_flag=True, help="Add your own way of making these signs, beside the one already known.")
@click.option("--alphabet", is_flag=True, help="Show your own way of making each letter, for fingerspelling.")
@click.option("--numbers", is_flag=True, help="Show the numbers, weekdays and months that are not known yet.")
@options.count_option
@options.sensor_options
@options.display_options
@options.recipe_option
@options.profile_option
def teach(
    profile: Profile,
    recipe: Recipe,
    signs: tuple[str, ...],
    text: str | None,
    variant: bool,
    alphabet: bool,
    numbers: bool,
    count: int | None,
    headless: bool,
    fullscreen: bool,
    **glove: Any,
) -> None:
    """Add a phrase, a sign, or your own variant of a sign. With nothing named: the next one saved for later."""
    from calibration.teaching.own_signs import plan_alphabet, plan_numbers, plan_teaching
    from handsay.app.sensors import SensorOptions
    from handsay.app.teaching import teach
    from handsay.app.wiring import Display

    wanted = SensorOptions(**glove)
    if alphabet and numbers:
        raise click.UsageError("give --alphabet or --numbers, one lesson at a time")
    if alphabet or numbers:
        plan = (plan_alphabet if alphabet else plan_numbers)(count, wanted.model_to_teach(profile))
        if not plan.prompts:
            note("Every number, weekday and month is known already.")
            return
    else:
        text = text or (None if signs else next(iter(profile.load_settings().preferences.to_teach), None))
        plan = plan_teaching(
            " ".join(signs), text, variant, count, wanted.model_to_teach(profile), profile.phrasebook()
        )
    if teach(profile, wanted, Display(headless, fullscreen), recipe, plan):
        note(f"Taught {' '.join(plan.signs)}{f': {plan.text}' if plan.text else ''}. `handsay undo` takes it back.")
    else:
        note("Nothing was taught.")
