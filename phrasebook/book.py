"""Phrases, and the CSV files that hold them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from device.takes import glosses
from phrasebook import PhrasebookError
from phrasebook.spreadsheet import find_sheet, read_lines

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parent / "books").glob("*.csv"))}
APARTMENT = SHIPPED["apartment"]
QUICK, COMMITS, MUST_ASK, HIDDEN = TAGS = "quick", "commits", "must-ask", "hidden"
NEGATION = re.compile(r"\b(no|not|never|cannot|nothing|none)\b|n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", re.IGNORECASE)
MAX_BYTES = 20_000_000
MAX_TEXT_LENGTH = 300
MAX_SIGNS = 40

Pattern = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    text: str
    patterns: tuple[Pattern, ...]  # the ways of signing it, the usual one first
    topic: str = ""
    tags: frozenset[str] = frozenset()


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

    def rows(self) -> list[tuple[str, Pattern]]:
        return [(phrase.text, pattern) for phrase in self.phrases for pattern in phrase.patterns]

    @property
    def signs(self) -> set[str]:
        return {sign for phrase in self.phrases for pattern in phrase.patterns for sign in pattern}

    def taught(self, signs: Collection[str]) -> "Phrasebook":
        """The phrases, and the ways of signing them, that need no other sign."""
        known = set(signs)
        phrases = (replace(each, patterns=tuple(filter(known.issuperset, each.patterns))) for each in self.phrases)
        return Phrasebook(tuple(phrase for phrase in phrases if phrase.patterns))


def check_row(text: str, pattern: Pattern) -> None:
    if not text or not pattern:
        raise PhrasebookError(f"{text!r} has no signs" if text else f"{' '.join(pattern)} has no text")
    if len(text) > MAX_TEXT_LENGTH or len(pattern) > MAX_SIGNS:
        raise PhrasebookError(f"a phrase may have up to {MAX_TEXT_LENGTH} characters and {MAX_SIGNS} signs")


def read_phrasebook(path: Path) -> Phrasebook:
    sheet = find_sheet(path, read_lines(path, MAX_BYTES), required=("text", "signs"))
    rows = []
    for line, row in sheet.rows():
        text, pattern = row["text"], glosses(row["signs"])
        try:
            check_row(text, pattern)
        except PhrasebookError as error:
            raise sheet.error(line, str(error)) from None
        rows.append((text, pattern))
    if not rows:
        raise PhrasebookError(f"{path} has no phrases")
    return Phrasebook.of(rows)
