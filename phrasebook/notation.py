"""The shorthand of a book's `signs` column: `|` between ways, `[ME]` for optional signs, `{room}` for a slot.

A pattern is one plain sequence of signs. A way, as it is written, may stand for several patterns.
"""

import re
from itertools import chain, product
from math import prod

from device.data.errors import HandsayError
from device.data.takes import glosses
from phrasebook.slots import KINDS, SIGNED_AS

MAX_PATTERNS = 200  # of one cell: each is a path that the recognizer must search
# Brackets count only at the edge of a word, so that a gloss such as BANK[2] stays a gloss.
PART = re.compile(r"\[(?P<optional>[^\[\]]*)\]|\{(?P<slot>[^{}]*)\}|(?P<unclosed>[\[{])|(?P<sign>\S+)")
SHORTHAND = re.compile(r"[\[\]{}]")
BRACES = re.compile(r"\{[^{}]*\}")
UNOPENED = re.compile(r"[^\[{]*[\]}]")

Pattern = tuple[str, ...]


def ways_in(cell: str) -> tuple[str, ...]:
    """The cell's ways, still in shorthand, with their letter case and spacing made regular."""
    ways = (BRACES.sub(lambda slot: slot[0].lower(), " ".join(glosses(way))) for way in cell.split("|"))
    return tuple(dict.fromkeys(filter(None, ways)))


def expand(ways: tuple[str, ...]) -> tuple[Pattern, ...]:
    """Every plain pattern that these ways stand for. Within a way, the fullest comes first."""
    patterns: dict[Pattern, None] = {}
    for way in ways:
        patterns.update(dict.fromkeys(filter(None, _patterns(way))))
        _check_count(len(patterns), way)
    return tuple(patterns)


def _patterns(way: str) -> list[Pattern]:
    if not SHORTHAND.search(way):  # most ways have none, and every start reads all the books
        return [tuple(way.split())]
    choices = [_choices(part) for part in PART.finditer(way)]
    _check_count(prod(map(len, choices)), way)
    return [tuple(chain.from_iterable(parts)) for parts in product(*choices)]


def _choices(part: re.Match[str]) -> list[Pattern]:
    if part["optional"] is not None:
        return list(dict.fromkeys([*_patterns(part["optional"]), ()]))
    if part["slot"] is not None:
        if (kind := part["slot"].strip()) not in KINDS:
            raise HandsayError(f"{part[0]} is not a slot; there are {', '.join(KINDS)}")
        return [*SIGNED_AS.get(kind, ()), ()]
    if part["unclosed"] or UNOPENED.match(part[0]):
        raise HandsayError(f"the brackets in {part.string[:100]} do not pair up")
    return [(part[0],)]


def _check_count(count: int, way: str) -> None:
    if count > MAX_PATTERNS:
        raise HandsayError(
            f"with {way[:100]}, one row has over {MAX_PATTERNS} ways of signing: use fewer [ ] and slots"
        )
