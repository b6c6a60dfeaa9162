"""phrases, and book export, import and check."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from device.data.errors import HandsayError
from device.data.messages import counted, some
from handsay.cli import options
from handsay.cli.output import emit, note

if TYPE_CHECKING:
    from calibration.profile import Profile
    from phrasebook.book import Phrasebook

MAX_SIGNS_A_LINE = 500


@click.command()
@click.argument("signs", nargs=-1)
@click.option("--search", "text", metavar="TEXT", help="Find phrases by their English.")
@options.phrasebook_option
@options.json_option
@options.profile_option
def phrases(profile: Profile, signs: tuple[str, ...], text: str | None, book_path: Path | None, as_json: bool) -> None:
    """List the phrases, the closest to SIGNS first.

    With - for SIGNS, each line of standard input is a sequence of signs, and gets its best five.
    """
    from device.data.takes import glosses
    from phrasebook.ranking import closest

    if signs == ("-",):
        if text:
            raise HandsayError("--search cannot be used with -, which reads signs")
        _answer_lines(profile.phrasebook(book_path), as_json)
        return
    found = closest(profile.phrasebook(book_path), glosses(" ".join(signs)), text)
    if not found:
        note(f"No phrase is like {text!r}.")
    for phrase in found:
        ways = [" ".join(pattern) for pattern in phrase.patterns]
        if as_json:
            emit(text=phrase.text, signs=ways)
        else:
            click.echo(f"{phrase.text}\t{' | '.join(ways)}")


def _answer_lines(book: Phrasebook, as_json: bool) -> None:
    from device.data.takes import glosses
    from phrasebook.ranking import Ranker
    from phrasebook.translator import LISTED
    from recognizer.search.viterbi import Hypothesis

    ranker = Ranker(book)
    for number, line in enumerate(sys.stdin.buffer, start=1):
        if len(signs := glosses(line.decode("utf-8-sig", "replace"))) > MAX_SIGNS_A_LINE:
            raise HandsayError(f"line {number} has over {MAX_SIGNS_A_LINE} signs: give one sequence a line")
        texts = [match.phrase.text for match in ranker.rank([Hypothesis(signs, 0.0)], limit=LISTED)] if signs else []
        if as_json:
            emit(phrases=texts)
        else:
            click.echo("\t".join(texts))


@click.group()
def book() -> None:
    """Edit your phrases in a spreadsheet, and check them."""


@book.command("export")
@click.argument("file", type=options.FILE)
@options.profile_option
def export_book(profile: Profile, file: Path) -> None:
    """Write the book in use, with your changes, as a CSV file."""
    from calibration.books import export_book

    name = profile.load_settings().preferences.book
    count = export_book(profile, name, file, options.writer())
    note(f"Wrote the {count} phrases of the {name} book to {file}. `handsay book import` takes your changes back.")


@book.command("import")
@click.argument("file", type=options.FILE)
@options.profile_option
def import_book(profile: Profile, file: Path) -> None:
    """Keep how FILE differs from the shipped book in use.

    FILE is an edited export, or only some rows to add.
    """
    from calibration.books import import_book

    name = profile.load_settings().preferences.book
    result = import_book(profile, name, file)
    note(f"Read {file} as {'the whole book' if result.whole else 'rows to add'}. `handsay undo` takes it back.")
    click.echo(
        f"Against the shipped {name} book: {result.added} added, {result.changed} changed, {result.hidden} hidden."
    )
    if result.gone:
        click.echo(f"Removed {counted(len(result.gone), 'phrase')} that you had: {some(list(map(repr, result.gone)))}")
    if spared := list(dict.fromkeys(repr(row.phrase.text) for row in result.spared)):
        click.echo(f"Kept your changes that came after this file: {some(spared)}. To edit those, export again.")


@book.command("check")
@click.argument("file", type=options.FILE, required=False)
@options.json_option
@options.profile_option
def check_book(profile: Profile, file: Path | None, as_json: bool) -> None:
    """List the mistakes, untaught signs and phrases signed alike in FILE, or in the book in use."""
    from phrasebook.book import SHIPPED, Phrasebook, book_of, read_phrasebook
    from phrasebook.checking import checked_rows, false_slots, signed_alike, untaught
    from phrasebook.own import applied

    def report(kind: str, message: str, **fields: object) -> None:
        if as_json:
            emit(kind=kind, message=message, **fields)
        else:
            click.echo(message)

    path, shipped = file or profile.phrases, {name: read_phrasebook(each) for name, each in SHIPPED.items()}
    rows, mistakes = checked_rows(path, list(shipped.values()), is_own=not file) if file or path.exists() else ([], [])
    if file and not rows and not mistakes:
        raise HandsayError(f"{file} has no phrases")
    for mistake in mistakes:
        report("mistake", str(mistake), file=str(path), line=mistake.line)
    for row in rows:
        for braces in false_slots(row.phrase.text):
            message = f"{path}, line {row.line}: {braces} is not a slot, and will be read out"
            report("braces", message, file=str(path), line=row.line)
    checked = book_of(
        row.phrase
        for row in applied(Phrasebook(()) if file else shipped[profile.load_settings().preferences.book], rows)
    )
    lines = {row.phrase.text: f" ({path}, line {row.line})" for row in reversed(rows)}
    for texts, pattern in signed_alike(checked).items():
        named = " and ".join(f"{text!r}{lines.get(text, '')}" for text in texts)
        report("alike", f"Signed alike, as {' '.join(pattern)}: {named}", texts=texts, signs=pattern)
    if model := profile.load_model():
        signs, waiting = untaught(checked, model.signs)
        if signs:
            wait = "1 phrase waits" if waiting == 1 else f"{waiting} phrases wait"
            report("untaught", f"Not taught yet, and {wait} for them: {' '.join(signs)}", signs=signs)
    if mistakes:
        raise HandsayError(f"{path} has {counted(len(mistakes), 'mistake')}")
    note(f"No mistakes in {len(checked.phrases)} phrases.")
