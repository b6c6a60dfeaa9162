"""From text in any script to lines of runs, each in its place. Lengths are in ems, so a layout suits any window."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ui.drawing.style import LINE_HEIGHT, SMALL, TYPE_SCALE
from ui.drawing.typefaces import PLAIN, Run, face_for, width

JOINERS = "\u200c\u200d"
WIDE = "\u3040-\u30ff\u4e00-\u9fff"  # a line may end after any of these, but not before their punctuation
WORD = re.compile(rf"(?:[{WIDE}][\u3001\u3002\uff01\uff0c\uff1f]?|[^ {WIDE}]+) *| +")
LAST_RESORTS = (13, 10, 8)  # sizes below the scale, so that no text is ever left out


class Piece(NamedTuple):
    start: int  # in the text
    run: Run
    level: int  # of Unicode's bidirectional algorithm: odd runs right to left


class Line(NamedTuple):
    start: int
    end: int
    placed: tuple[tuple[float, Piece], ...]  # from left to right
    width: float

    def place_of(self, index: int) -> float:
        """Where a cursor before that letter stands."""
        holding = [each for each in self.placed if each[1].start <= index]
        if not holding:
            return 0.0
        left, (start, run, _) = max(holding, key=lambda each: each[1].start)
        before = width(run._replace(text=run.text[: index - start]))
        return left + (width(run) - before if run.backwards else before)


@lru_cache(maxsize=512)
def set_lines(text: str, room: float, bold: bool = False) -> tuple[Line, ...]:
    lines, start, used, pending = [], 0, 0.0, list[Piece]()
    for paragraph in _paragraphs(text, bold):
        for word in (part for whole in paragraph for part in _within(whole, room)):
            if pending and used + _inked(word) > room:
                lines.append(_line(start, pending))
                start, used, pending = lines[-1].end, 0.0, []
            used += sum(width(piece.run) for piece in word)
            pending += word
        lines.append(_line(start, pending))
        start, used, pending = lines[-1].end + 1, 0.0, []
    return tuple(lines)


def text_width(text: str, size: int, bold: bool = False) -> float:
    return size * max(line.width for line in set_lines(text, 1e9, bold))


def text_height(text: str, room: float, size: int, bold: bool = False) -> float:
    return len(set_lines(text, room / size, bold)) * size * LINE_HEIGHT


@lru_cache(maxsize=512)
def fitting_size(text: str, room: tuple[int, int], size: int, bold: bool = False) -> int:
    """That size, or else the largest of the scale at which all of the text fits."""
    longest = max((_inked(word) for paragraph in _paragraphs(text, bold) for word in paragraph), default=0)
    for each in (size, *(step for step in (*TYPE_SCALE[::-1], *LAST_RESORTS) if step < size)):
        splits_a_word = each > SMALL and longest * each > room[0]
        if not splits_a_word and text_height(text, room[0], each, bold) - (LINE_HEIGHT - 1) * each <= room[1]:
            return each
    return LAST_RESORTS[-1]


@lru_cache(maxsize=512)
def _paragraphs(text: str, bold: bool) -> list[list[list[Piece]]]:
    """The words of each, with the spaces after them."""
    paragraphs, start = [], 0
    for written in text.split("\n"):
        clean = "".join(letter if letter.isprintable() or letter in JOINERS else " " for letter in written)
        levels = _levels(clean)
        words = WORD.finditer(clean)
        paragraphs.append([_pieces(each[0], start + each.start(), levels[slice(*each.span())], bold) for each in words])
        start += len(written) + 1
    return paragraphs


def _pieces(word: str, start: int, levels: list[int], bold: bool) -> list[Piece]:
    """A word keeps to one face if any has all of it."""
    shared, faces = face_for(word.rstrip(), bold), list[str]()
    for letter in word:
        inherited = faces[-1] if faces and _clings(letter) else shared
        faces.append(PLAIN if letter == " " else inherited or face_for(letter, bold) or PLAIN)
    pieces = []
    for (face, level, _), places in groupby(range(len(word)), lambda at: (faces[at], levels[at], word[at] == " ")):
        first, *others = places
        pieces.append(Piece(start + first, Run(word[first : first + 1 + len(others)], face, level % 2 == 1), level))
    return pieces


def _levels(text: str) -> list[int]:
    if text.isascii() or not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return [0] * len(text)
    from bidi import algorithm  # few conversations need it

    level = algorithm.get_base_level(text)
    storage = algorithm.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    # It would drop a joiner, but gives an accent the level of its letter.
    algorithm.get_embedding_levels(re.sub(f"[{JOINERS}]", "\u0301", text), storage)
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    return [each["level"] for each in storage["chars"]]


def _within(word: list[Piece], room: float) -> Iterator[list[Piece]]:
    """The word, in parts if it is longer than a line."""
    if _inked(word) <= room:
        yield word
        return
    for start, run, level in word:
        first = 0
        for at in range(1, len(run.text)):
            if not _clings(run.text[at]) and width(run._replace(text=run.text[first : at + 1])) > room:
                yield [Piece(start + first, run._replace(text=run.text[first:at]), level)]
                first = at
        yield [Piece(start + first, run._replace(text=run.text[first:]), level)]


def _line(start: int, pieces: list[Piece]) -> Line:
    order = list(pieces)
    for level in range(max((piece.level for piece in pieces), default=0), 0, -1):
        order = _turned_round(order, level)
    hangs_left = len(order) > 1 and order[0] is pieces[-1] and order[0].run.text.isspace()
    placed, left = [], -width(order[0].run) if hangs_left else 0.0
    for piece in order:
        placed.append((left, piece))
        left += width(piece.run)
    return Line(start, start + sum(len(piece.run.text) for piece in pieces), tuple(placed), _inked(pieces))


def _turned_round(pieces: list[Piece], level: int) -> list[Piece]:
    stretches = ((deep, list(each)) for deep, each in groupby(pieces, lambda piece: piece.level >= level))
    return [piece for deep, stretch in stretches for piece in (stretch[::-1] if deep else stretch)]


def _inked(pieces: list[Piece]) -> float:
    """Spaces at the end take no room."""
    return sum(width(piece.run) for piece in (pieces[:-1] if pieces and pieces[-1].run.text.isspace() else pieces))


def _clings(letter: str) -> bool:
    return letter in JOINERS or unicodedata.category(letter).startswith("M")
