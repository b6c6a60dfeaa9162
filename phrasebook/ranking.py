"""Orders a book's phrases by how well they match what was signed, or typed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import Indel

from phrasebook.book import Pattern, Phrase, Phrasebook
from recognizer.search import Hypothesis

ORDER_SHARE = 0.35  # of a match that depends on the signs' order; the rest asks only which signs were made
# A shortfall in HMM score costs its logarithm times this. It decides between near matches, but a phrase with one sign
# missed, whose score is hopeless, stays within reach.
SHORTFALL_COST = 0.08
MIN_SEARCH_SCORE = 60


@dataclass(frozen=True)
class Match:
    phrase: Phrase
    closeness: float  # 1 if the signs are just as the book has them, 0 if they have nothing in common


class Ranker:
    def __init__(self, book: Phrasebook) -> None:
        self._phrases = book.phrases
        self.patterns = [pattern for phrase in book.phrases for pattern in phrase.patterns]
        self._firsts = np.cumsum([0, *(len(phrase.patterns) for phrase in book.phrases)])[:-1]
        self._rows: dict[Pattern, list[int]] = {}
        for row, pattern in enumerate(self.patterns):
            self._rows.setdefault(pattern, []).append(row)
        # rapidfuzz is quickest on strings, so each sign becomes one character.
        self._letters = {sign: chr(0x10000 + number) for number, sign in enumerate(sorted(book.signs))}
        self._in_order = [self._spell(pattern) for pattern in self.patterns]
        self._in_any_order = ["".join(sorted(letters)) for letters in self._in_order]

    def rank(
        self, free: Sequence[Hypothesis], in_book: Sequence[Hypothesis] = (), limit: int | None = None
    ) -> list[Match]:
        """Best first. `free` is the N best under no grammar, and `in_book` the N best among the book's patterns."""
        closeness = self._closeness([hypothesis.signs for hypothesis in free])
        merit = (closeness - _cost(free, free[0].score)[:, None]).max(axis=0)
        if in_book:
            costs = _cost(in_book, max(free[0].score, in_book[0].score))
            hmm_cost = np.full(len(self.patterns), costs[-1])  # the unlisted did no better than the last
            for hypothesis, cost in zip(in_book, costs, strict=True):
                hmm_cost[self._rows[hypothesis.signs]] = cost
            merit -= hmm_cost
        order = np.argsort(-np.maximum.reduceat(merit, self._firsts), kind="stable")[:limit]
        best_closeness = np.maximum.reduceat(closeness.max(axis=0), self._firsts)
        return [Match(self._phrases[index], float(best_closeness[index])) for index in order]

    def _closeness(self, sequences: Sequence[Pattern]) -> NDArray[np.floating]:
        spelled = [self._spell(signs) for signs in sequences]
        unordered = ["".join(sorted(letters)) for letters in spelled]
        in_order = process.cdist(spelled, self._in_order, scorer=Indel.normalized_similarity)
        in_any_order = process.cdist(unordered, self._in_any_order, scorer=Indel.normalized_similarity)
        return np.asarray(ORDER_SHARE * in_order + (1 - ORDER_SHARE) * in_any_order)

    def _spell(self, signs: Pattern) -> str:
        return "".join(self._letters.get(sign, "?") for sign in signs)


def search(phrases: Sequence[Phrase], text: str) -> list[Phrase]:
    """The phrases whose English is like `text`, best first. Slips of spelling are forgiven."""
    texts = [phrase.text for phrase in phrases]
    found = process.extract(
        text,
        texts,
        scorer=fuzz.partial_ratio,
        processor=utils.default_process,
        score_cutoff=MIN_SEARCH_SCORE,
        limit=None,
    )
    return [phrases[index] for _, _, index in found]


def _cost(hypotheses: Sequence[Hypothesis], best: float) -> NDArray[np.floating]:
    scores = np.array([hypothesis.score for hypothesis in hypotheses])
    return np.asarray(SHORTFALL_COST * np.log1p(best - scores))
