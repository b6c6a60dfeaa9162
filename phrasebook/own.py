"""The wearer's own phrases, which lie over the shipped ones."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from boltons.fileutils import atomic_save

from phrasebook.book import Pattern, Phrasebook, check_row, read_phrasebook
from phrasebook.spreadsheet import as_text


def overlaid(shipped: Phrasebook, own: Path) -> Phrasebook:
    return Phrasebook.of([*read_phrasebook(own).rows(), *shipped.rows()]) if own.exists() else shipped


def add_phrases(path: Path, rows: Iterable[tuple[str, Pattern]]) -> None:
    """Add ways of signing to a book, which is made if need be. Those already there are not repeated."""
    rows = list(rows)
    for row in rows:
        check_row(*row)
    book = Phrasebook.of([*(read_phrasebook(path).rows() if path.exists() else ()), *rows])
    text = io.StringIO()
    csv.writer(text).writerows(
        [("text", "signs"), *((as_text(text), as_text(" ".join(signs))) for text, signs in book.rows())]
    )
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # without the mark, Excel misreads accents
