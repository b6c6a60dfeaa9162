"""Orders a book's phrases by how well they match what was signed, or typed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from phrasebook.book import Phrase, Phrasebook, form_of
from phrasebook.first_place import FirstPlace
from phrasebook.gist import Floats, Gist, Place, certain
from phrasebook.glossing import joined_letters
from phrasebook.likeness import INEXACT, Likeness
from phrasebook.notation import Pattern
from phrasebook.slots import SLOT
from phrasebook.words import WordIndex
from recognizer.search.viterbi import Hypothesis

# The gist's share of a phrase's merit. The rest is the likeness of its patterns, which matters more to a wearer who
# taught their own model, since they keep close to those patterns.
GIST_SHARE, TAUGHT_GIST_SHARE = 0.65, 0.2
WIDEST_RIVAL = 0.3  # in cosine: a sign that fits so much worse than the best is no evidence
# A way that fits the whole take earns at least this merit, less this cost for each unit of its shortfall.
WHOLE_MERIT, WHOLE_SHORTFALL_COST = 0.8, 0.05
FILLED_MERIT = 0.15  # for a phrase with a slot that the take fills
CLOSENESS_ORDER_SHARE = 0.35
# A shortfall is how far an HMM score lies behind the best. It costs its logarithm times this, so it decides between
# close matches, and yet a phrase with one sign missed, whose score is hopeless, stays within reach.
SHORTFALL_COST = 0.08
LIKELY_SHORTFALL = 20.0  # in HMM score: a reading further behind the best makes no phrase close
LATER_WAY_COST = 1e-6  # of two phrases that share a pattern, the one whose usual way it is comes first


@dataclass(frozen=True)
class Match:
    phrase: Phrase
    closeness: float  # 1 if the signs are just as the book has them, or synonyms; 0 if they have nothing in common
    gist: float  # how much of their meaning the signs and the phrase share, from 0 to 1
    safe: bool  # it may come first: it does not affirm what was denied, or commit the wearer on a guess


class Ranker:
    def __init__(self, book: Phrasebook) -> None:
        self._phrases = book.phrases
        self.patterns = [pattern for phrase in book.phrases for pattern in phrase.patterns]
        self._counts = np.array([len(phrase.patterns) for phrase in book.phrases], np.intp)
        self._firsts = np.cumsum(self._counts) - self._counts
        self._phrase_of = np.repeat(np.arange(len(book.phrases)), self._counts)
        self._way_cost = LATER_WAY_COST * (np.arange(len(self.patterns)) - self._firsts[self._phrase_of])
        self._likeness, self._gist = Likeness(book), Gist(book.phrases)
        self._with_slot: defaultdict[str, list[int]] = defaultdict(list)
        for number, phrase in enumerate(book.phrases):
            for slot in SLOT.findall(phrase.text):
                self._with_slot[slot].append(number)

    def rank(
        self,
        free: Sequence[Hypothesis],
        in_book: Sequence[Hypothesis] = (),
        limit: int | None = None,
        rivals: Sequence[Mapping[str, float]] = (),
        fillable: Mapping[str, float] | None = None,
    ) -> list[Match]:
        """Best first. `free` is the N best under no grammar, and `in_book` the N best among the book's patterns.

        `rivals` are those of `Decoded`, from a model that gives them. `fillable` says how plainly, from 0 to 1, the
        take holds a value for each kind of slot.
        """
        signs = joined_letters(free[0].signs)
        if len(rivals) == 1:  # the book's search must find some whole way, so it overrates a lone sign's lookalike
            in_book = [way for way in in_book if len(way.signs) > 1 or way.signs == free[0].signs]
        evidence = self._gist.evidence(list(map(_place, rivals)) or certain(signs))
        gist = self._gist.of(evidence)
        likeness, hmm_cost, unlisted_cost = self._of_ways(free, in_book)
        taught = bool(in_book) and not rivals
        share = TAUGHT_GIST_SHARE if taught else GIST_SHARE
        of_ways = (1 - share) * likeness + share * gist[self._phrase_of]
        for way in in_book if rivals else ():  # a way can fit the whole take although no rival has its signs
            rows, shortfall = self._likeness.rows[way.signs], max(free[0].score - way.score, 0)
            of_ways[rows] = np.maximum(of_ways[rows], WHOLE_MERIT - WHOLE_SHORTFALL_COST * shortfall)
        of_ways -= hmm_cost + self._way_cost
        merit = INEXACT * gist - unlisted_cost
        glossed = self._counts > 0
        merit[glossed] = np.maximum.reduceat(of_ways, self._firsts[glossed])
        merit += FILLED_MERIT * self._filled(fillable or {})
        by_merit = np.argsort(-merit, kind="stable")
        best = int(by_merit[0])
        first_place = FirstPlace(self._phrases, self._gist, signs, evidence)
        stand_in = None if first_place.allows(best) else first_place.among(map(int, by_merit))
        first = best if stand_in is None else stand_in
        order = list(dict.fromkeys([first, best, *self._forms(best, of_ways), *by_merit[:limit].tolist()]))[:limit]
        closeness = np.maximum(self._closeness(free, order), gist[order] * ~(taught & glossed[order])).tolist()
        return [
            Match(self._phrases[number], close, float(gist[number]), first_place.allows(number))
            for number, close in zip(order, closeness, strict=True)
        ]

    def _of_ways(self, free: Sequence[Hypothesis], in_book: Sequence[Hypothesis]) -> tuple[Floats, Floats, float]:
        """Each pattern's likeness to the free sequences and its HMM cost, and the cost of one not in `in_book`."""
        hmm_cost = np.zeros(len(self.patterns))
        if not self.patterns:
            return hmm_cost, hmm_cost, 0.0
        of_sequences = self._likeness.of([each.signs for each in free])
        of_sequences -= _cost(free, free[0].score)[:, None]
        likeness = of_sequences.max(axis=0)
        if not in_book:
            return likeness, hmm_cost, 0.0
        costs = _cost(in_book, max(free[0].score, in_book[0].score))
        hmm_cost[:] = costs[-1]  # the unlisted did no better than the last
        for hypothesis, cost in zip(in_book, costs, strict=True):
            hmm_cost[self._likeness.rows[hypothesis.signs]] = cost
        return likeness, hmm_cost, float(costs[-1])

    def _filled(self, fillable: Mapping[str, float]) -> Floats:
        """For each phrase, how plainly the take fills one of its slots."""
        filled = np.zeros(len(self._phrases))
        for slot, plainly in fillable.items():
            filled[self._with_slot[slot]] = np.maximum(filled[self._with_slot[slot]], plainly)
        return filled

    def _forms(self, number: int, of_ways: Floats) -> list[int]:
        """The phrases that share this one's best pattern, and then its other forms."""
        phrase, first = self._phrases[number], self._firsts[number]
        if not phrase.patterns:
            return []
        best = phrase.patterns[of_ways[first : first + len(phrase.patterns)].argmax()]
        sharing = self._phrase_of[self._likeness.rows[best]].tolist()
        others = self._phrase_of[[each for way in phrase.patterns for each in self._likeness.rows[way]]].tolist()
        return [*sharing, *(each for each in others if form_of(self._phrases[each].text) != form_of(phrase.text))]

    def _closeness(self, free: Sequence[Hypothesis], order: list[int]) -> Floats:
        """How close each phrase in `order` is to the likely readings, by its patterns alone."""
        counts, closeness = self._counts[order], np.zeros(len(order))
        starts = np.cumsum(counts) - counts
        rows = np.repeat(self._firsts[order] - starts, counts) + np.arange(counts.sum())
        if len(rows):
            likely = [each.signs for each in free if free[0].score - each.score <= LIKELY_SHORTFALL]
            of_rows = self._likeness.unweighted(likely, rows.tolist(), CLOSENESS_ORDER_SHARE).max(axis=0)
            closeness[counts > 0] = np.maximum.reduceat(of_rows, starts[counts > 0])
        return closeness


def closest(book: Phrasebook, signs: Pattern = (), text: str | None = None) -> list[Phrase]:
    """The phrases whose English is like `text`, or all of them, with the closest to `signs` first."""
    found = search(book.phrases, text) if text else list(book.phrases)
    if not signs:
        return found
    wanted = {phrase: phrase for phrase in found}  # the ranker may hold those of an equal book
    return [wanted[match.phrase] for match in _ranker(book).rank([Hypothesis(signs, 0.0)]) if match.phrase in wanted]


@lru_cache(maxsize=2)  # a script ranks the same book many times
def _ranker(book: Phrasebook) -> Ranker:
    return Ranker(book)


def search(phrases: Sequence[Phrase], text: str) -> list[Phrase]:
    """The phrases whose English is like `text`, best first. Words may be in any order, unfinished or mistyped."""
    return [phrases[index] for index in _index(tuple(phrases)).find(text)]


@lru_cache(maxsize=2)  # the same book is searched at every key
def _index(phrases: tuple[Phrase, ...]) -> WordIndex:
    return WordIndex(phrases)


def _cost(hypotheses: Sequence[Hypothesis], best: float) -> NDArray[np.floating]:
    scores = np.array([hypothesis.score for hypothesis in hypotheses])
    return np.asarray(SHORTFALL_COST * np.log1p(best - scores))


def _place(shortfalls: Mapping[str, float]) -> Place:
    return {sign: 1 - shortfall / WIDEST_RIVAL for sign, shortfall in shortfalls.items() if shortfall < WIDEST_RIVAL}
