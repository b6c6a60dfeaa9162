"""Reads a stretch of spelling: as letters, as a number, or as one of some given words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.own import OwnLetters
from recognizer.base.letters.search import LetterGraph, best_spellings, word_scores
from recognizer.base.letters.segments import Segments, scored_segments
from recognizer.base.letters.timing import letter_edges
from recognizer.decoding import Span, Stretch
from recognizer.grammars.graph import BEGINNING, SignGraph
from recognizer.spelling.grammar import letter_bigram
from recognizer.spelling.letters import DIGITS, LETTERS

READINGS = 5
SHORTEST_DIGIT = 5  # frames. Numbers are signed more slowly than words, and one stray digit makes ten times the amount
HUNDRED = "HUNDRED"  # after a digit, ASL signs it as a C


class Reader:
    def __init__(self, crf: Floats, own: OwnLetters) -> None:
        self._crf, self._own = crf, own
        self._letters, self._numbers = LetterGraph(letter_bigram(LETTERS), crf), LetterGraph(_numbers(), crf)

    def segments(self, both_hands: Evidence) -> Segments:
        return scored_segments(self._own.added_to(both_hands.of_spelling_hand()), self._crf)

    def stretch(self, segments: Segments, span: Span) -> Stretch:
        letters = best_spellings(segments.scores, self._letters, READINGS)
        stretch = Stretch(span, letters, _BySegments(segments, self._crf, letters[0].signs, span))
        of_digits = np.where(segments.lengths[..., None] < SHORTEST_DIGIT, IMPOSSIBLE, segments.scores)
        if not (numbers := best_spellings(of_digits, self._numbers, 1)):
            return stretch
        digits = tuple(HUNDRED if sign == "C" else sign for sign in numbers[0].signs)
        return replace(stretch, digits=digits, digits_lead=numbers[0].score - letters[0].score)


def _numbers() -> SignGraph:
    """A digit, and then any digits and Cs."""
    graph = SignGraph()
    after, weight = graph.add_junction(), -log(len(DIGITS) + 2)
    nodes = [graph.add_node(sign, leads_to=after) for sign in (*DIGITS, "C")]
    graph.entries = [(BEGINNING, node, weight) for node in nodes[:-1]] + [(after, node, weight) for node in nodes]
    graph.endings[after] = 0.0
    return graph


@dataclass(frozen=True, eq=False)
class _BySegments:
    segments: Segments
    crf: Floats
    best: tuple[str, ...]
    span: Span

    def shortfalls(self, words: Sequence[Sequence[str]]) -> Floats:
        scores = word_scores(self.segments.scores, [self.best, *words], self.crf)
        return scores[0] - scores[1:]

    def spans(self, signs: Sequence[str]) -> list[Span]:
        edges = letter_edges(self.segments.evidence, ["C" if sign == HUNDRED else sign for sign in signs])
        return list(pairwise(np.minimum(self.span[0] + edges / LETTER_HZ, self.span[1]).tolist()))
