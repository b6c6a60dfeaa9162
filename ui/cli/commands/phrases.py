"""phrases, and book export, import and check."""

from pathlib import Path

import click

from device.messages import counted
from phrasebook import PhrasebookError
from ui.cli import options
from ui.cli.output import emit, note


@click.command()
@click.argument("signs", nargs=-1)
@click.option("--search", "text", metavar="TEXT", help="Find phrases by their English.")
@options.phrasebook_option
@options.json_option
@options.profile_option
def phrases(signs: tuple[str, ...], text: str | None, book_path: Path | None, as_json: bool) -> None:
    """List the phrases, the closest to SIGNS first."""
    from device.takes import glosses
    from phrasebook.ranking import Ranker, search
    from recognizer.search.viterbi import Hypothesis
    from ui.cli import inputs

    book = inputs.book(book_path)
    found = search(book.phrases, text) if text else list(book.phrases)
    if signed := glosses(" ".join(signs)):
        wanted = set(found)
        found = [match.phrase for match in Ranker(book).rank([Hypothesis(signed, 0.0)]) if match.phrase in wanted]
    for phrase in found:
        ways = [" ".join(pattern) for pattern in phrase.patterns]
        if as_json:
            emit(text=phrase.text, signs=ways)
        else:
            click.echo(f"{phrase.text}\t{' | '.join(ways)}")


@click.group()
def book() -> None:
    """Edit your phrases in a spreadsheet, and check them."""


@book.command("export")
@click.argument("file", type=options.FILE)
@options.profile_option
def export_book(file: Path) -> None:
    """Write the book in use, with your changes, as a CSV file."""
    from phrasebook.book import SHIPPED, read_phrasebook
    from phrasebook.own import COLUMNS, applied, own_rows, write_rows
    from ui.cli import inputs, overwriting

    name, own = inputs.book_name(), inputs.profile().phrases
    overwriting.check_output(file, overwriting.BOOK, [own, *SHIPPED.values()])
    rows = applied(read_phrasebook(SHIPPED[name]), own_rows(own))
    write_rows(file, rows, always=COLUMNS[:-1])
    note(f"Wrote the {len(rows)} phrases of the {name} book to {file}. `handsay book import` takes your changes back.")


@book.command("import")
@click.argument("file", type=options.FILE)
@options.profile_option
def import_book(file: Path) -> None:
    """Keep how FILE differs from the shipped book in use.

    FILE is an edited export, or only some rows to add.
    """
    from calibration.teaching.learning import remember
    from phrasebook.book import SHIPPED, read_phrasebook
    from phrasebook.checking import checked_rows
    from phrasebook.exchange import imported
    from phrasebook.own import own_rows, write_rows
    from ui.cli import inputs

    name, profile = inputs.book_name(), inputs.profile()
    shipped, own = read_phrasebook(SHIPPED[name]), own_rows(profile.phrases)
    rows, mistakes = checked_rows(file, [shipped], own)
    if mistakes:
        more = f" (`handsay book check` lists all {len(mistakes)} mistakes)" if mistakes[1:] else ""
        raise PhrasebookError(f"{mistakes[0]}{more}")
    if not rows:
        raise PhrasebookError(f"{file} has no phrases")
    result = imported(shipped, own, rows)
    profile.create()
    remember(profile)
    write_rows(profile.phrases, result.rows)
    note(f"Read {file} as {'the whole book' if result.whole else 'rows to add'}. `handsay undo` takes it back.")
    click.echo(
        f"Against the shipped {name} book: {result.added} added, {result.changed} changed, {result.hidden} hidden."
    )


@book.command("check")
@click.argument("file", type=options.FILE, required=False)
@options.json_option
@options.profile_option
def check_book(file: Path | None, as_json: bool) -> None:
    """List the mistakes, untaught signs and phrases signed alike in FILE, or in the book in use."""
    from phrasebook.book import SHIPPED, Phrasebook, book_of, read_phrasebook
    from phrasebook.checking import checked_rows, false_slots, signed_alike, untaught
    from phrasebook.own import applied
    from ui.cli import inputs

    def report(kind: str, message: str, **fields: object) -> None:
        if as_json:
            emit(kind=kind, message=message, **fields)
        else:
            click.echo(message)

    path, shipped = file or inputs.profile().phrases, {name: read_phrasebook(each) for name, each in SHIPPED.items()}
    rows, mistakes = checked_rows(path, list(shipped.values())) if file or path.exists() else ([], [])
    if file and not rows and not mistakes:
        raise PhrasebookError(f"{file} has no phrases")
    for mistake in mistakes:
        report("mistake", str(mistake), file=str(path), line=mistake.line)
    for row in rows:
        for braces in false_slots(row.phrase.text):
            message = f"{path}, line {row.line}: {braces} is not a slot, and will be read out"
            report("braces", message, file=str(path), line=row.line)
    checked = book_of(row.phrase for row in applied(Phrasebook(()) if file else shipped[inputs.book_name()], rows))
    lines = {row.phrase.text: f" ({path}, line {row.line})" for row in reversed(rows)}
    for texts, pattern in signed_alike(checked).items():
        named = " and ".join(f"{text!r}{lines.get(text, '')}" for text in texts)
        report("alike", f"Signed alike, as {' '.join(pattern)}: {named}", texts=texts, signs=pattern)
    if model := inputs.model_if_any():
        signs, waiting = untaught(checked, model.signs)
        if signs:
            wait = "1 phrase waits" if waiting == 1 else f"{waiting} phrases wait"
            report("untaught", f"Not taught yet, and {wait} for them: {' '.join(signs)}", signs=signs)
    if mistakes:
        raise PhrasebookError(f"{path} has {counted(len(mistakes), 'mistake')}")
    note(f"No mistakes in {len(checked.phrases)} phrases.")
