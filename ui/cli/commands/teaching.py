"""lessons and record."""

from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.output import emit, note

prompt_options = options.together(
    options.phrasebook_option,
    click.option("--grammar", "grammar_path", type=options.FILE, help="Prompt from a JSGF file, not the phrasebook."),
    options.count_option,
    click.option("--sentences", type=click.IntRange(0, 20_000), default=0, help="With --grammar: how many in all."),
)


@click.command()
@prompt_options
@options.json_option
@options.profile_option
def lessons(
    book_path: Path | None, grammar_path: Path | None, count: int | None, sentences: int, as_json: bool
) -> None:
    """Show what `record` will ask for, and what each lesson unlocks."""
    from calibration.corpus.store import TakeStore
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
    from calibration.corpus.review import Review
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


def _grammar_prompts(path: Path, count: int | None, sentences: int) -> list[tuple[str, ...]]:
    from calibration.corpus.store import TakeStore
    from calibration.teaching.lessons import TAKES_PER_SIGN
    from calibration.teaching.prompts import grammar_prompts
    from phrasebook.grammar_file import read_jsgf
    from ui.cli import inputs

    graph = read_jsgf(path)
    signs = set(graph.signs)
    recorded = {
        label: times
        for label, times in TakeStore(inputs.profile().takes).label_counts().items()
        if signs.issuperset(label)
    }
    return grammar_prompts(graph, recorded, count or TAKES_PER_SIGN, sentences)
