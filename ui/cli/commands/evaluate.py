"""evaluate."""

from pathlib import Path

import click

from ui.cli import options
from ui.cli.output import emit, progress


@click.command()
@options.data_argument
@click.option("--split", "by", type=click.Choice(["signer", "session", "random"]), default="random", show_default=True)
@click.option("--repeats", type=click.IntRange(1, 1000), default=21, show_default=True, help="Random 90/10 splits.")
@click.option(
    "--folds", "most_folds", type=click.IntRange(2), help="Leave out signers or sessions in this many groups."
)
@click.option("--seed", default=0, help="Picks the random splits, and the order of the test takes.")
@click.option("--html", "page", type=options.FILE, help="Also write a report with a confusion matrix.")
@options.grammar_option
@options.phrasebook_option
@options.source_option
@options.json_option
@options.profile_option
def evaluate(
    data: tuple[Path, ...],
    by: str,
    repeats: int,
    most_folds: int | None,
    seed: int,
    page: Path | None,
    grammar: str | None,
    book_path: Path | None,
    source: str | None,
    as_json: bool,
) -> None:
    """Cross-validate: train on some takes and recognise the others."""
    from calibration import CalibrationError
    from calibration.evaluation.report import Report
    from calibration.evaluation.splits import split
    from calibration.evaluation.trials import book_of_labels, run_fold
    from recognizer.training.sentences import trainable
    from ui.cli import inputs, overwriting

    overwriting.check_output(page, overwriting.OTHER, data)
    everything = inputs.takes(data)
    takes, poses = trainable(everything), [take for take in everything if take.pose]
    folds = split(takes, by, repeats, seed, most_folds)
    book = inputs.book(book_path) if book_path else book_of_labels(takes)
    if grammar == "letters":
        raise CalibrationError("evaluate takes no letters grammar: use ngram or free")
    grammar = grammar or (None if book_path else "ngram")
    grammar_for = inputs.grammar(grammar, {sign for take in takes for sign in take.signs})
    trials = {fold.name: run_fold(fold, book, grammar_for, source, poses) for fold in progress("Folds")(folds)}
    report = Report(by, grammar or "phrasebook", str(book_path or "the takes' own labels"), trials)
    if page:
        page.write_text(report.html(), encoding="utf-8")
    if as_json:
        emit(**report.summary)
    else:
        click.echo(report.text())
