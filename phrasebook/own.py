"""The wearer's own phrases, which lie over the shipped ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from phrasebook import PhrasebookError
from phrasebook.book import TAGS, Phrase, Phrasebook, Row, book_of, check_row, read_rows
from phrasebook.notation import Pattern, expand
from phrasebook.spreadsheet import write_sheet

COLUMNS = ("text", "signs", "topic", "tags", "replaces", "without")


def overlaid(shipped: Phrasebook, own: Path) -> Phrasebook:
    if not own.exists():
        return shipped
    book = book_of(row.phrase for row in applied(shipped, own_rows(own)))
    if not book.phrases:
        raise PhrasebookError(f"{own} hides every phrase")
    return book


def own_rows(path: Path) -> list[Row]:
    return read_rows(path, edits=True) if path.exists() else []


def applied(shipped: Phrasebook, rows: Sequence[Row]) -> list[Row]:
    """A row for each phrase, hidden ones too: the wearer's first, and then the shipped ones in their order.

    A row without signs whose phrase is not here is about another book, and does nothing.
    """
    originals = {phrase.text: phrase for phrase in shipped.phrases}
    # Each phrase is filed under its first wording, and is found by any that it has had.
    keys = {text: text for text in originals}
    changes: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.replaces not in originals):
        key = keys.get(row.replaces) or keys.get(row.phrase.text) or row.phrase.text
        keys.setdefault(row.phrase.text, key)
        changes.setdefault(key, []).append(row)
    found: dict[str, Row] = {}
    for key in [*(key for key in changes if key not in originals), *originals]:
        phrase = originals.get(key, Phrase(key, ()))
        phrase = _changed(phrase, changes[key]) if key in changes else phrase
        if phrase.text in found:  # reworded to the text of another
            found[phrase.text] = replace(found[phrase.text], phrase=found[phrase.text].phrase.joined(phrase))
        elif phrase.patterns:
            found[phrase.text] = Row(phrase, key if key in originals and key != phrase.text else "")
    return list(found.values())


def _changed(phrase: Phrase, rows: Sequence[Row]) -> Phrase:
    own = Phrase(phrase.text, ())
    for row in rows:
        text = row.phrase.text if row.replaces else own.text
        own = _without(replace(own.joined(row.phrase), text=text, topic=row.phrase.topic or own.topic), row.without)
        phrase = _without(phrase, row.without)
    return own.joined(phrase)


def _without(phrase: Phrase, unwanted: tuple[str, ...]) -> Phrase:
    if not unwanted:
        return phrase
    gone = set(expand(unwanted))
    ways: list[str] = []
    for way in phrase.ways:
        patterns = expand((way,))
        ways += [way] if gone.isdisjoint(patterns) else [" ".join(each) for each in patterns if each not in gone]
    patterns = tuple(pattern for pattern in phrase.patterns if pattern not in gone)
    return Phrase(phrase.text, patterns, phrase.topic, phrase.tags - set(map(str.lower, unwanted)), tuple(ways))


def check_keepable(text: str, pattern: Pattern) -> None:
    check_row(text, pattern)
    if any("|" in sign or expand((sign,)) != ((sign,),) for sign in pattern):  # it would be read back as shorthand
        raise PhrasebookError(f"cannot keep {' '.join(pattern)}: name its signs without |, [ ] or {{ }}")


def add_phrases(path: Path, rows: Iterable[tuple[str, Pattern]]) -> None:
    """Add ways of signing to a book, which is made if need be. Those already there are not repeated."""
    rows = list(rows)
    for text, pattern in rows:
        check_keepable(text, pattern)
    kept = own_rows(path)
    known = {(row.phrase.text, pattern) for row in kept for pattern in row.phrase.patterns}
    added = [
        Row(replace(phrase, patterns=(pattern,)))
        for phrase in Phrasebook.of(rows).phrases
        for pattern in phrase.patterns
        if (phrase.text, pattern) not in known
    ]
    write_rows(path, [*kept, *added])


def write_rows(path: Path, rows: Iterable[Row], always: Sequence[str] = COLUMNS[:2]) -> None:
    """Columns other than `always` are left out if they are empty."""
    table = [dict(zip(COLUMNS, _cells(row), strict=True)) for row in rows]
    columns = [name for name in COLUMNS if name in always or any(cells[name] for cells in table)]
    write_sheet(path, [columns, *([cells[name] for name in columns] for cells in table)])


def _cells(row: Row) -> tuple[str, ...]:
    phrase = row.phrase
    tags = " ".join(tag for tag in TAGS if tag in phrase.tags)
    without = " | ".join(each.lower() if each.lower() in TAGS else each for each in row.without)
    return phrase.text, " | ".join(phrase.ways), phrase.topic, tags, row.replaces, without
