"""Text that is being typed, and its cursor."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import Enum, auto

WORD_BEFORE = re.compile(r"(?:[^\W\d_]|(?<=\w)')+$")


class Edit(Enum):
    LEFT = auto()
    RIGHT = auto()
    WORD_LEFT = auto()
    WORD_RIGHT = auto()
    HOME = auto()
    END = auto()
    DELETE = auto()  # the letter after the cursor
    DELETE_WORD = auto()  # the word before it
    SHIFT = auto()  # the keys on the screen give a capital next
    COMPLETE = auto()  # take the first word that is suggested


@dataclass(frozen=True)
class PutCursor:
    at: int


@dataclass(frozen=True)
class Entry:
    text: str = ""
    cursor: int = 0
    shifted: bool = False

    @classmethod
    def of(cls, text: str) -> "Entry":
        return cls(text, len(text))

    @property
    def word(self) -> str:
        """The letters just before the cursor."""
        found = WORD_BEFORE.search(self.text[: self.cursor])
        return found[0] if found else ""

    def typed(self, keys: str, limit: int) -> "Entry":
        """A backspace among the keys deletes. Letters past the limit are dropped."""
        entry = self
        for key in keys:
            if key == "\b":
                entry = entry.replaced(entry._beside(-1), entry.cursor)
            elif (key.isprintable() or key in "\u200c\u200d") and len(entry.text) < limit:
                entry = entry.replaced(entry.cursor, entry.cursor, key.upper() if entry.shifted else key)
        return entry

    def edited(self, edit: Edit | PutCursor) -> "Entry":
        word_start = len(re.sub(r"\S*\s*$", "", self.text[: self.cursor], count=1))
        word_end = len(self.text) - len(re.sub(r"^\s*\S*", "", self.text[self.cursor :]))
        match edit:
            case PutCursor(at):
                return Entry(self.text, min(max(at, 0), len(self.text)))
            case Edit.DELETE:
                return self.replaced(self.cursor, self._beside(1))
            case Edit.DELETE_WORD:
                return self.replaced(word_start, self.cursor)
            case Edit.SHIFT:
                return replace(self, shifted=not self.shifted)
        places = {
            Edit.LEFT: self._beside(-1),
            Edit.RIGHT: self._beside(1),
            Edit.WORD_LEFT: word_start,
            Edit.WORD_RIGHT: word_end,
            Edit.HOME: 0,
            Edit.END: len(self.text),
        }
        return Entry(self.text, places.get(edit, self.cursor))

    def replaced(self, start: int, end: int, new: str = "") -> "Entry":
        return Entry(self.text[:start] + new + self.text[end:], start + len(new))

    def _beside(self, step: int) -> int:
        """The place one letter from the cursor, in that direction. A letter's accents go with it."""
        at = self.cursor + step
        while 0 < at < len(self.text) and unicodedata.category(self.text[at]).startswith("M"):
            at += step
        return min(max(at, 0), len(self.text))
