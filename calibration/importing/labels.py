"""From a label as its author wrote it to signs, and perhaps a phrase."""

import re
import unicodedata
from dataclasses import dataclass

from device.data.takes import NOT_SIGNING, POSE_PREFIX, gloss_of, glosses

REST = re.compile(
    r"(AT-)?REST(ING)?(-(POSE|POSITION))?|IDLE|NEUTRAL|NONE|NOTHING|BACKGROUND|NOT?-?(SIGN(ING)?|GESTURE)"
)


@dataclass(frozen=True)
class Label:
    signs: tuple[str, ...]
    phrase: str = ""


def spelled(word: str) -> Label:
    return Label(tuple(letter for letter in "".join(glosses(word)) if letter.isalpha()))


def label_of(written: str) -> Label:
    """Glosses are written in capitals or as one word. Anything else is English, and was signed as a whole."""
    text = " ".join(unicodedata.normalize("NFKC", written).split())
    if REST.fullmatch(gloss_of(text.replace("_", " "))):
        return Label((NOT_SIGNING,))
    english = (" " in text and text != text.upper()) or text.endswith((".", "?", "!"))
    if english and gloss_of(text) and not text.upper().startswith(POSE_PREFIX):
        return Label((gloss_of(text),), text[0].upper() + text[1:])
    return Label(glosses(text))
