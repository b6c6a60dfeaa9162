"""train, adapt and recognize."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from device.data.errors import HandsayError
from device.data.messages import counted, some
from handsay.cli import options
from handsay.cli.output import emit, note, progress

if TYPE_CHECKING:
    from calibration.profile import Profile
    from handsay.app.models import Made
    from phrasebook.lookup import Spelled
    from recognizer.recipe import Recipe


@click.command()
@options.data_argument
@options.model_option
@options.source_option
@click.option("--afresh", is_flag=True, help="Leave out the signs that the model has from elsewhere than these takes.")
@options.json_option
@options.recipe_option
@options.profile_option
def train(
    profile: Profile,
    recipe: Recipe,
    data: tuple[Path, ...],
    model_path: Path | None,
    source: str | None,
    afresh: bool,
    as_json: bool,
) -> None:
    """Train a model on labelled takes."""
    from calibration.outputs.kinds import Kind
    from handsay.app import models
    from handsay.app.inputs import names_base_model

    if model_path and names_base_model(model_path):
        raise HandsayError(f"{model_path} names the shipped model: give a file to write, or use `handsay adapt`")
    out = options.writer().output(model_path, Kind.MODEL, data) if model_path else None
    _summarise(made := models.train(profile, data, out, source, afresh, recipe, progress("Training")), as_json)
    if not out:
        in_book = profile.phrasebook().signs
        if unused := sorted(
            {sign for take in made.takes for sign in take.signs if len(sign) > 1} & made.model.signs - in_book
        ):
            note(f'No phrase has {some(unused)}. To add one: handsay teach --text "What to say" SIGN')


@click.command()
@options.data_argument
@options.model_option
@click.option("--out", type=options.FILE, help="Where the fitted model goes. By default, the profile.")
@options.json_option
@options.recipe_option
@options.profile_option
def adapt(
    profile: Profile, recipe: Recipe, data: tuple[Path, ...], model_path: Path | None, out: Path | None, as_json: bool
) -> None:
    """Fit a model to a wearer's takes, and add the signs that it lacks."""
    from calibration.outputs.kinds import Kind
    from handsay.app import models
    from handsay.app.inputs import names_base_model
    from recognizer.model import Model

    output = options.writer().output(out, Kind.MODEL, [*data, model_path or profile.model]) if out else None
    made, swapped = models.adapt(profile, data, model_path, output, recipe, progress("Adapting"))
    for shown, meant in swapped.items():
        note(f"The take labelled {shown} looks like {meant}, and the other way round, so it is learned as {meant}.")
    if model_path and names_base_model(model_path) and isinstance(made.model, Model) and not made.model.borrowed:
        note("No other signs can be predicted: that needs six or more ASL signs, made as the base model knows them.")
    _summarise(made, as_json)


@click.command()
@options.data_argument
@options.model_option
@options.grammar_option
@options.phrasebook_option
@options.json_option
@options.profile_option
def recognize(
    profile: Profile,
    data: tuple[Path, ...],
    model_path: Path | None,
    grammar: str | None,
    book_path: Path | None,
    as_json: bool,
) -> None:
    """Recognise each take's signs, and rank its phrases."""
    from handsay.app.inputs import grammar_named, model_at, takes_in
    from phrasebook.translator import Translator
    from recognizer.models import for_grammars, have_landmarks

    takes = takes_in(profile, data)
    model = model_at(profile, model_path, have_landmarks(takes))
    book = profile.phrasebook(book_path) if grammar != "letters" and (book_path or not model_path) else None
    translator = Translator(
        model, book, grammar_named(grammar, for_grammars(model))(model), spelling=grammar == "letters"
    )
    model.inputs.require_of(takes)
    if model.trained_on.simulated:
        note("This model was trained on simulated signing.")
    told: dict[tuple[str, str], str] = {}
    for take, result in translator.translate_in_turn(takes if sys.stdout.isatty() else progress("Recognising")(takes)):
        if not result.signs:
            note(f"Take {take.name} is empty, or too short for any sentence of the grammar.")
        if result.glove and result.glove != told.get(take.wearing):
            note(f"From take {take.name}: {result.glove}.")
        told[take.wearing] = result.glove
        if as_json:
            emit(
                take=take.name,
                signs=result.signs,
                alternatives=result.alternatives,
                scores=[round(score, 3) for score in result.scores],
                spans=[(round(start, 3), round(end, 3)) for start, end in result.spans],
                spelled=[_described(word) for word in result.spelled],
                phrases=result.phrases,
                rejected=result.rejected,
                glove=result.glove,
            )
        else:
            verdict = ["(not sure)"] * result.rejected
            click.echo("\t".join([take.name, " ".join(result.signs), *result.phrases[:1], *verdict]))


@click.command()
@options.profile_option
def forget(profile: Profile) -> None:
    """Forget what was learned from the phrases that you chose. Lessons are kept."""
    from calibration.erasing import forget

    click.echo("\n".join(["Forgotten.", *forget(profile)]))


def _described(word: Spelled) -> dict[str, object]:
    span = [round(time, 3) for time in word.span]
    return {"letters": word.letters, "words": word.glosses, "number": word.number * word.is_number, "span": span}


def _summarise(made: Made, as_json: bool) -> None:
    from recognizer.models import without_predicted
    from recognizer.training.sentences import trainable
    from recognizer.training.stills import with_stills_held

    takes, model, path = with_stills_held(made.takes), made.model, made.path
    used = len(trainable(takes))
    if made.lost_signs:
        note(f"The model no longer knows {some(made.lost_signs)}. `handsay undo` brings the earlier one back.")
    if empty := [take.name for take in takes if take.labelled and not trainable([take])]:
        note(f"Left out {len(empty)} empty takes: {', '.join(empty[:10])}")
    if unlabelled := sum(not take.signs for take in takes):
        note(f"Left out {unlabelled} takes without signs.")
    if as_json:
        emit(model=str(path), takes=used, signs=len(model.signs), simulated=model.trained_on.simulated)
    else:
        simulated = " (simulated signing included)" * model.trained_on.simulated
        known = len(without_predicted(model))
        click.echo(f"{path} knows {counted(known, 'sign')}, after learning from {counted(used)}{simulated}.")
        if predicted := len(model.signs) - known:
            click.echo(f"It predicts {predicted:,} more from the base model.")
