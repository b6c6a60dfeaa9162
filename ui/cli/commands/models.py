"""train, adapt and recognize."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from device.messages import counted, some
from ui.cli import options
from ui.cli.output import emit, note, progress

if TYPE_CHECKING:
    from device.takes import Take
    from recognizer.model import Model


@click.command()
@options.data_argument
@options.model_option
@options.source_option
@options.json_option
@options.profile_option
def train(data: tuple[Path, ...], model_path: Path | None, source: str | None, as_json: bool) -> None:
    """Train a model on labelled takes."""
    from recognizer.training import recipe
    from ui.cli import inputs, overwriting

    overwriting.check_output(model_path, overwriting.MODEL, data)
    takes = inputs.takes(data)
    model = recipe.train(takes, source, progress("Training"))
    _summarise(takes, model, inputs.keep_model(model, model_path, own_takes_only=not data), as_json)
    if not model_path and (unused := [sign for sign in sorted(model.signs - inputs.book(None).signs) if len(sign) > 1]):
        note(f'No phrase has {some(unused)}. To add one: handsay teach --text "What to say" SIGN')


@click.command()
@options.data_argument
@options.model_option
@click.option("--out", type=options.FILE, help="Where the fitted model goes. By default, the profile.")
@options.json_option
@options.profile_option
def adapt(data: tuple[Path, ...], model_path: Path | None, out: Path | None, as_json: bool) -> None:
    """Fit a model to a wearer's takes, and add the signs that it lacks."""
    from recognizer.spelling.letters import can_spell
    from recognizer.training import adaptation
    from recognizer.training.alphabet import swapped_letters
    from ui.cli import inputs, overwriting

    overwriting.check_output(out, overwriting.MODEL, data)
    base, takes = inputs.model(model_path), inputs.takes(data)
    for shown, meant in swapped_letters(base, takes).items() if can_spell(base) else ():
        note(f"The take labelled {shown} looks like {meant}, and the other way round, so it is learned as {meant}.")
    model = adaptation.adapt(base, takes, progress("Adapting"))
    _summarise(takes, model, inputs.keep_model(model, out, own_takes_only=False), as_json)


@click.command()
@options.data_argument
@options.model_option
@options.grammar_option
@options.phrasebook_option
@options.json_option
@options.profile_option
def recognize(
    data: tuple[Path, ...], model_path: Path | None, grammar: str | None, book_path: Path | None, as_json: bool
) -> None:
    """Recognise each take's signs, and rank its phrases."""
    from phrasebook.translator import Translator
    from ui.cli import inputs

    model = inputs.model(model_path)
    book = inputs.book(book_path) if grammar != "letters" and (book_path or not model_path) else None
    translator = Translator(model, book, inputs.grammar(grammar, model.signs)(model), spelling=grammar == "letters")
    takes = inputs.takes(data)
    model.features.require_of(takes)
    if model.trained_on.simulated:
        note("This model was trained on simulated signing.")
    for take, result in translator.translate_in_turn(takes if sys.stdout.isatty() else progress("Recognising")(takes)):
        if not result.signs:
            note(f"Take {take.name} is empty, or too short for any sentence of the grammar.")
        if as_json:
            emit(
                take=take.name,
                signs=result.signs,
                alternatives=result.alternatives,
                phrases=result.phrases,
                rejected=result.rejected,
            )
        else:
            verdict = ["(not sure)"] * result.rejected
            click.echo("\t".join([take.name, " ".join(result.signs), *result.phrases[:1], *verdict]))


@click.command()
@options.profile_option
def forget() -> None:
    """Forget what was learned from the phrases that you chose. Lessons are kept."""
    from ui.cli import inputs

    inputs.profile().habits.unlink(missing_ok=True)
    click.echo("Forgotten.")


def _summarise(takes: "list[Take]", model: "Model", path: Path, as_json: bool) -> None:
    from recognizer.training.sentences import trainable

    used = len(trainable(takes))
    if empty := [take.name for take in takes if take.labelled and not trainable([take])]:
        note(f"Left out {len(empty)} empty takes: {', '.join(empty[:10])}")
    if unlabelled := sum(not take.signs for take in takes):
        note(f"Left out {unlabelled} takes without signs.")
    if as_json:
        emit(model=str(path), takes=used, signs=len(model.signs), simulated=model.trained_on.simulated)
    else:
        simulated = " (simulated signing included)" * model.trained_on.simulated
        click.echo(f"{path} knows {counted(len(model.signs), 'sign')}, after learning from {counted(used)}{simulated}.")
