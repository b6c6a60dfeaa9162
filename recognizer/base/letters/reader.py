"""Reads a stretch of spelling: as letters, as a number, or as one of some given words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.handshapes import DIGITS
from recognizer.base.letters.own import OwnLetters
from recognizer.base.letters.search import LetterGraph, best_spellings, word_scores
from recognizer.base.letters.segments import segment_lengths, segment_scores
from recognizer.base.letters.timing import letter_edges
from recognizer.decoding import Span, Stretch
from recognizer.grammars.graph import free
from recognizer.spelling.grammar import letter_bigram
from recognizer.spelling.letters import LETTERS

READINGS = 5
SHORTEST_DIGIT = 5  # frames. Numbers are signed more slowly than words, and one stray digit makes ten times the amount
HUNDRED = "HUNDRED"  # after a digit, ASL signs it as a C


class Reader:
    def __init__(self, crf: Floats, own: OwnLetters) -> None:
        self.crf, self._own = crf, own

    def evidence(self, both_hands: Evidence) -> Evidence:
        return self._own.added_to(both_hands.of_spelling_hand())

    def stretch(self, both_hands: Evidence, span: Span) -> Stretch:
        segments = segment_scores(evidence := self.evidence(both_hands), self.crf)
        of_digits = np.where(segment_lengths(evidence)[..., None] < SHORTEST_DIGIT, IMPOSSIBLE, segments)
        letters = best_spellings(segments, self._letters, READINGS)
        numbers = [each for each in best_spellings(of_digits, self._digits, READINGS) if each.signs[0] != "C"]
        stretch = Stretch(span, letters, _BySegments(evidence, segments, self.crf, letters[0].signs, span))
        if not numbers:
            return stretch
        digits = tuple(HUNDRED if sign == "C" else sign for sign in numbers[0].signs)
        return replace(stretch, digits=digits, digits_lead=numbers[0].score - letters[0].score)

    @cached_property
    def _letters(self) -> LetterGraph:
        return LetterGraph(letter_bigram(LETTERS), self.crf)

    @cached_property
    def _digits(self) -> LetterGraph:
        return LetterGraph(free([*DIGITS, "C"]), self.crf)


@dataclass(frozen=True, eq=False)
class _BySegments:
    evidence: Evidence
    segments: Floats
    crf: Floats
    best: tuple[str, ...]
    span: Span

    def shortfalls(self, words: Sequence[Sequence[str]]) -> Floats:
        scores = word_scores(self.segments, [self.best, *words], self.crf)
        return scores[0] - scores[1:]

    def spans(self, signs: Sequence[str]) -> list[Span]:
        edges = letter_edges(self.evidence, ["C" if sign == HUNDRED else sign for sign in signs])
        return list(pairwise(np.minimum(self.span[0] + edges / LETTER_HZ, self.span[1]).tolist()))
