"""Phrases, and the CSV files that hold them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from device.data.errors import HandsayError
from device.data.spreadsheet import Sheet, find_sheet
from device.data.text_files import read_lines
from phrasebook.notation import Pattern, expand, ways_in
from phrasebook.renamed_ways import former_ways

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parent / "books").glob("*.csv"))}
QUICK, COMMITS, MUST_ASK, HIDDEN = TAGS = "quick", "commits", "must-ask", "hidden"
NEGATION = re.compile(r"\b(no|not|never|cannot|nothing|none)\b|n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", re.IGNORECASE)
USUAL_COLUMNS = ("text", "signs")
MAX_BYTES = 20_000_000
MAX_LINES = 2_000_000  # Excel may save all of its million rows, blank
MAX_WAYS, MAX_WAYS_OF_PHRASE = 100_000, 1000  # once the shorthand is expanded
MAX_MISTAKES = 200
MAX_TEXT_LENGTH = 300
MAX_SIGNS = 40


@dataclass(frozen=True)
class Phrase:
    text: str
    patterns: tuple[Pattern, ...]  # the ways of signing it, the usual one first; with none, its English finds it
    topic: str = ""
    tags: frozenset[str] = frozenset()
    written: tuple[str, ...] = field(default=(), compare=False, repr=False)  # the ways in their file's shorthand
    former: tuple[str, ...] = field(default=(), compare=False, repr=False)  # its ways in an earlier shipped book

    @property
    def usual_way(self) -> Pattern:
        return self.patterns[0] if self.patterns else ()

    @property
    def ways(self) -> tuple[str, ...]:
        return self.written or tuple(" ".join(pattern) for pattern in self.patterns)

    def joined(self, other: "Phrase") -> "Phrase":
        """With the other's ways after its own, the other's tags too, and the other's topic if it has none."""
        patterns, ways = dict.fromkeys(self.patterns + other.patterns), dict.fromkeys(self.ways + other.ways)
        topic, tags = self.topic or other.topic, self.tags | other.tags
        return Phrase(self.text, tuple(patterns), topic, tags, tuple(ways), self.former + other.former)


def form_of(text: str) -> str:
    """What the face would have marked, and a glove cannot see: question, negative or statement."""
    return "question" if text.endswith("?") else "negative" if NEGATION.search(text) else "statement"


@dataclass(frozen=True)
class Phrasebook:
    phrases: tuple[Phrase, ...]

    @classmethod
    def of(cls, rows: Iterable[tuple[str, Pattern]]) -> "Phrasebook":
        patterns: dict[str, dict[Pattern, None]] = {}
        for text, pattern in rows:
            patterns.setdefault(text, {})[pattern] = None
        return cls(tuple(Phrase(text, tuple(ways)) for text, ways in patterns.items()))

    def __repr__(self) -> str:
        return f"<Phrasebook of {len(self.phrases)} phrases>"

    def rows(self) -> list[tuple[str, Pattern]]:
        return [(phrase.text, pattern) for phrase in self.phrases for pattern in phrase.patterns]

    @property
    def signs(self) -> set[str]:
        return {sign for phrase in self.phrases for pattern in phrase.patterns for sign in pattern}

    def taught(self, signs: Collection[str]) -> "Phrasebook":
        """The phrases, and the ways of signing them, that need no other sign."""
        known = set(signs).issuperset
        left = ((each, tuple(filter(known, each.patterns))) for each in self.phrases)
        return Phrasebook(tuple(Phrase(each.text, ways, each.topic, each.tags) for each, ways in left if ways))


def check_row(text: str, pattern: Pattern) -> None:
    """Refuses a text and one way of signing it, unless a book can hold them."""
    if text and not pattern:
        raise HandsayError(f"{text!r} has no signs")
    _check_phrase(text, pattern)


def _check_phrase(text: str, pattern: Pattern) -> None:
    if not text:
        raise HandsayError(f"{' '.join(pattern)} has no text" if pattern else "the row has no text and no signs")
    if not pattern and not any(map(str.isalnum, text)):
        raise HandsayError(f"{text!r} has no words and no signs")
    if len(text) > MAX_TEXT_LENGTH or len(pattern) > MAX_SIGNS:
        raise HandsayError(f"a phrase may have up to {MAX_TEXT_LENGTH} characters and {MAX_SIGNS} signs")


@dataclass(frozen=True)
class Row:
    """One line of a book. A wearer's own row that `edits` and has no signs changes a phrase, and never adds one."""

    phrase: Phrase
    replaces: str = ""  # the text that it rewords
    without: tuple[str, ...] = ()  # the tags and ways that it takes away
    line: int = field(default=0, compare=False)

    @property
    def edits(self) -> bool:
        return bool(self.replaces or self.without or self.phrase.tags or self.phrase.topic)

    @property
    def adds(self) -> bool:
        return bool(self.phrase.patterns) or not self.edits


class Mistake(HandsayError):
    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class _BookSheet(Sheet):
    def error(self, line: int, problem: str) -> Mistake:
        return Mistake(str(super().error(line, problem)), line)


def read_phrasebook(path: Path) -> Phrasebook:
    former = former_ways(path.stem) if path in SHIPPED.values() else {}
    phrases = joined(row.phrase for row in read_rows(path))
    book = book_of(replace(each, former=former[each.text]) if each.text in former else each for each in phrases)
    if not book.phrases:
        raise HandsayError(f"{path} has no phrases")
    return book


def book_of(phrases: Iterable[Phrase]) -> Phrasebook:
    """Leaves out hidden phrases. A topic that was typed in several letter cases gets its commonest spelling."""
    shown = [phrase for phrase in phrases if HIDDEN not in phrase.tags]
    topics = {topic.casefold(): topic for topic, _ in reversed(Counter(each.topic for each in shown).most_common())}
    return Phrasebook(tuple(replace(phrase, topic=topics[phrase.topic.casefold()]) for phrase in shown))


def joined(phrases: Iterable[Phrase]) -> list[Phrase]:
    """One phrase for each text."""
    found: dict[str, Phrase] = {}
    for phrase in phrases:
        found[phrase.text] = found[phrase.text].joined(phrase) if phrase.text in found else phrase
    return list(found.values())


def read_rows(path: Path, mistakes: list[Mistake] | None = None) -> list[Row]:
    """Given a list of `mistakes`, it adds to that instead of raising."""
    return parse_rows(path, read_lines(path, MAX_BYTES, MAX_LINES), mistakes)


def parse_rows(path: Path, lines: list[str], mistakes: list[Mistake] | None) -> list[Row]:
    sheet = _BookSheet(**vars(_sheet(path, lines)))
    if len(lines) > MAX_WAYS and sheet.filled_rows() > MAX_WAYS:  # known at once, where parsing them takes seconds
        raise HandsayError(f"{path} is too large: a book may have up to {MAX_WAYS:,} ways of signing")
    rows, total = [], 0
    ways: defaultdict[str, set[Pattern]] = defaultdict(set)
    while True:  # a mistake ends the sheet's iterator, so reading starts again on the line after it
        try:
            for line, cells in sheet.rows():
                try:
                    row = _row(cells, line)
                    total += max(1, len(row.phrase.patterns) + len(expand(row.without)))
                except HandsayError as error:
                    raise sheet.error(line, str(error)) from None
                rows.append(row)
                (own := ways[row.replaces or row.phrase.text]).update(row.phrase.patterns)
                if total > MAX_WAYS or len(own) > MAX_WAYS_OF_PHRASE:
                    limit = f"{MAX_WAYS:,} ways of signing, and a phrase up to {MAX_WAYS_OF_PHRASE:,}"
                    raise HandsayError(f"{path} is too large by line {line}: a book may have up to {limit}")
            return rows
        except Mistake as mistake:
            if mistakes is None:
                raise
            mistakes.append(mistake)
            if len(mistakes) > MAX_MISTAKES:
                raise HandsayError(f"{mistakes[0]}; at least {MAX_MISTAKES} more rows have mistakes") from None
            after = mistake.line + 1
            sheet = replace(sheet, lines=sheet.lines[after - sheet.first_line :], first_line=after)


def _sheet(path: Path, lines: list[str]) -> Sheet:
    with suppress(HandsayError):
        return find_sheet(path, lines, USUAL_COLUMNS)
    sheet = find_sheet(path, lines, ["text"])
    return sheet if sheet.columns[1:] else replace(sheet, separator="\t")  # in a plain list, a comma is only a comma


def _row(cells: dict[str, str], line: int) -> Row:
    tags = frozenset(re.findall(r"[^\s,;]+", cells.get("tags", "").lower()))
    if unknown := sorted(tags.difference(TAGS)):
        raise HandsayError(f"{unknown[0]!r} is not a tag; there are {', '.join(TAGS)}")
    ways, without = ways_in(cells.get("signs", "")), ways_in(cells.get("without", ""))
    phrase = Phrase(cells["text"], expand(ways), cells.get("topic", ""), tags, ways)
    _check_phrase(phrase.text, max(phrase.patterns, key=len, default=()))
    return Row(phrase, cells.get("replaces", ""), without, line)
