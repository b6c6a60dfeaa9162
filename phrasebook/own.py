"""The wearer's own phrases, which lie over the shipped ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from device.data.errors import HandsayError
from device.data.spreadsheet import sheet_bytes
from device.data.text_files import lines_in
from phrasebook.book import TAGS, Mistake, Phrase, Phrasebook, Row, book_of, check_row, joined, parse_rows, read_rows
from phrasebook.notation import Pattern, expand

COLUMNS = ("text", "signs", "topic", "tags", "replaces", "without")


def overlaid(shipped: Phrasebook, own: Sequence[Row]) -> Phrasebook:
    book = book_of(row.phrase for row in applied(shipped, own)) if own else shipped
    if not book.phrases:
        raise HandsayError("your own phrases hide every phrase of this book")
    return book


def own_rows(path: Path, mistakes: list[Mistake] | None = None) -> list[Row]:
    return read_rows(path, mistakes=mistakes) if path.exists() else []


def rows_in(path: Path, content: bytes | None) -> list[Row]:
    """The rows in another version of that file, leaving out any with mistakes."""
    return parse_rows(path, lines_in(path, content), mistakes=[]) if content else []


def rebased(rows: Sequence[Row], old: Sequence[Row], new: Sequence[Row]) -> list[Row]:
    """Makes the same change to `rows` that turned `old` into `new`."""
    removed, had = set(old) - set(new), {*old, *rows}
    return [*(row for row in rows if row not in removed), *(row for row in new if row not in had)]


def applied(shipped: Phrasebook, rows: Sequence[Row]) -> list[Row]:
    """A row for each phrase, hidden ones too: the wearer's first, and then the shipped ones in their order.

    A row that edits, has no signs and whose phrase is not here is about another book, and does nothing.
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
        elif key in originals or any(row.adds for row in changes[key]):
            found[phrase.text] = Row(phrase, key if key in originals and key != phrase.text else "")
    return list(found.values())


def adding(phrase: Phrase) -> list[Row]:
    """The own rows that add a phrase. Without signs, a row with its topic or tags would only edit."""
    row = Row(phrase)
    return [row] if row.adds else [Row(Phrase(phrase.text, ())), row]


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
    former = tuple(" ".join(each) for each in expand(phrase.former) if each not in gone)
    return Phrase(phrase.text, patterns, phrase.topic, phrase.tags - set(map(str.lower, unwanted)), tuple(ways), former)


def check_keepable(text: str, pattern: Pattern) -> None:
    check_row(text, pattern)
    if any("|" in sign or expand((sign,)) != ((sign,),) for sign in pattern):  # it would be read back as shorthand
        raise HandsayError(f"cannot keep {' '.join(pattern)}: name its signs without |, [ ] or {{ }}")


def with_phrases(rows: Sequence[Row], ways: Iterable[tuple[str, Pattern]]) -> list[Row]:
    """A row is added for each way of signing that is not there already."""
    known = {(row.phrase.text, pattern) for row in rows for pattern in row.phrase.patterns}
    new = [way for way in Phrasebook.of(ways).rows() if way not in known]
    for text, pattern in new:
        check_keepable(text, pattern)
    return [*rows, *(Row(Phrase(text, (pattern,))) for text, pattern in new)]


def with_texts(book: Phrasebook, texts: Iterable[str]) -> Phrasebook:
    """With a phrase of only its English for each text that the book lacks."""
    return Phrasebook(tuple(joined([*book.phrases, *(Phrase(text, ()) for text in texts)])))


def book_bytes(rows: Iterable[Row], always: Sequence[str] = COLUMNS[:2]) -> bytes:
    """Columns other than `always` are left out if they are empty."""
    table = [dict(zip(COLUMNS, cells_of(row), strict=True)) for row in rows]
    columns = [name for name in COLUMNS if name in always or any(cells[name] for cells in table)]
    return sheet_bytes([columns, *([cells[name] for name in columns] for cells in table)])


def cells_of(row: Row) -> tuple[str, ...]:
    phrase = row.phrase
    tags = " ".join(tag for tag in TAGS if tag in phrase.tags)
    without = " | ".join(each.lower() if each.lower() in TAGS else each for each in row.without)
    return phrase.text, " | ".join(phrase.ways), phrase.topic, tags, row.replaces, without
