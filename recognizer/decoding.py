"""What every decoder does: frames in, as they come, and scored sign sequences out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein

from device.data.frames import Frames
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.arrays import Floats
from recognizer.search.viterbi import Hypothesis

Span = tuple[float, float]  # a start and an end, in seconds on the frames' own clock


EDIT_COST = 3.5
SPELLED_WORD = "(spelled)"  # in a grammar and in its readings, a stretch of letters or digits


@dataclass(frozen=True)
class Stretch:
    """Something that was fingerspelled, or counted digit by digit."""

    span: Span
    letters: list[Hypothesis]  # best first
    fit: "SpellingFit" = field(compare=False, repr=False)
    digits: tuple[str, ...] = ()  # its best reading as a number
    digits_lead: float = -inf  # how much better that fits than the best letters do
    looks_like: str = ""  # a sign that it may be instead, as some signs began as spelled words

    @property
    def is_number(self) -> bool:
        return self.digits_lead > 0

    @property
    def signs(self) -> tuple[str, ...]:
        return self.digits if self.is_number else self.letters[0].signs

    @classmethod
    def of_letters(cls, letters: list[Hypothesis], span: Span = (0.0, 0.0)) -> "Stretch":
        return cls(span, letters, _ByLetters(letters[0].signs, span))


class SpellingFit(Protocol):
    def shortfalls(self, words: Sequence[Sequence[str]]) -> Floats:
        """How much worse than the best letters each word fits."""

    def spans(self, signs: Sequence[str]) -> list[Span]:
        """Of the letters or digits of one reading."""


@dataclass(frozen=True)
class _ByLetters:
    """Where the letters are all that is known of a stretch, a word fits by how few of them it changes."""

    best: tuple[str, ...]
    span: Span

    def shortfalls(self, words: Sequence[Sequence[str]]) -> Floats:
        return EDIT_COST * np.array([Levenshtein.distance(tuple(word), self.best) for word in words], float)

    def spans(self, signs: Sequence[str]) -> list[Span]:
        return [self.span] * len(signs)


@dataclass(frozen=True)
class Decoded:
    best: dict[str, list[Hypothesis]]  # by grammar, best first; empty lists if the take was too short
    doubtful: bool  # the take looks like rest, or like no sign that was taught
    unexpected: bool = False  # it is signing, but not in the signs of the book's patterns
    # For each sign of the best reading, the signs that it may be, and how much worse each fits, in cosine.
    rivals: Sequence[Mapping[str, float]] = ()
    trouble: str = ""  # how the glove is not as it was taught
    stretches: Sequence[Stretch] = ()  # one for each SPELLED_WORD of that reading, or the whole of a spelled take


class Decoding(Protocol):
    """One take."""

    def push(self, frames: Frames) -> None: ...

    def so_far(self, grammar: str) -> Hypothesis | None:
        """The best reading if the take ended here, where the decoder has one. It changes nothing."""

    def finish(self, wanted: int) -> Decoded:
        """The session learns from the take, for the sake of later ones."""

    def spans(self, signs: Sequence[str]) -> list[Span]:
        """When each sign of one of the finished take's readings was made."""

    def confirm(self, ways: Sequence[Sequence[str]]) -> Evidence | None:
        """The wearer chose a phrase that has these ways of signing it. If the take holds one of them, learn from it."""


class Decoder(Protocol):
    def begin(self, session: SessionAdaptation | None) -> Decoding:
        """With no session, it is the first take of a new one."""
