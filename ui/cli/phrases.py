"""phrases."""

from pathlib import Path

import click

from ui.cli import options
from ui.cli.output import emit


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
    from recognizer.search import Hypothesis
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
