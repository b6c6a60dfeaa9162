"""How like some signs are to each way of signing in a book."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from phrasebook.book import Phrasebook
from phrasebook.meanings import PRONOUNS, meanings
from phrasebook.notation import Pattern

ORDER_SHARE = 0.3  # so much of a match depends on the signs' order, and the rest only on which signs were made
INEXACT = 0.97  # so that nothing ties with the very pattern that was signed
PRONOUN_WEIGHT = 0.3
SAME_SIGN_WEIGHT = 0.15  # what the book's own sign earns over a synonym
COMMON_WEIGHT = 6.0  # added to a sign's rarity, lest one wrong rare sign outweigh several right ones

# A meaning with the count of its earlier occurrences in the pattern, or else a sign itself with AS_SIGNED.
Term = tuple[str, int]
AS_SIGNED = -1


class Likeness:
    def __init__(self, book: Phrasebook) -> None:
        phrase_of = np.repeat(np.arange(len(book.phrases)), [len(each.patterns) for each in book.phrases])
        patterns = [pattern for phrase in book.phrases for pattern in phrase.patterns]
        meant = [meanings(pattern) for pattern in patterns]
        self.rows: dict[Pattern, list[int]] = {}
        holding: defaultdict[Term, list[int]] = defaultdict(list)
        for row, pattern in enumerate(patterns):
            self.rows.setdefault(pattern, []).append(row)
            for term in _terms(pattern, meant[row]):
                holding[term].append(row)
        self._holding = {term: np.array(rows) for term, rows in holding.items()}
        users = {name: set(phrase_of[rows].tolist()) for (name, time), rows in holding.items() if time == 0}
        self._rarity = {name: log(len(book.phrases) / len(phrases)) for name, phrases in users.items()}
        self._weights = np.zeros(len(patterns))
        for term, rows in self._holding.items():
            self._weights[rows] += self._weight(term)
        # rapidfuzz is quickest on strings, so each meaning becomes one character.
        self._letters = {name: chr(0x10000 + number) for number, name in enumerate(users)}
        self._spelled = [self._spell(each) for each in meant]

    def of(self, sequences: Sequence[Pattern]) -> NDArray[np.float64]:
        """(sequences, patterns), from 0 to 1. Rare signs count most, and pronouns least."""
        terms = [_terms(signs, meanings(signs)) for signs in sequences]
        touched = np.zeros(len(self._weights), bool)  # the other patterns have nothing in common with any sequence
        for term in self._holding.keys() & set().union(*terms):
            touched[self._holding[term]] = True
        rows, spelled = np.flatnonzero(touched), [self._spell(meanings(signs)) for signs in sequences]
        listed = [self._spelled[row] for row in rows.tolist()]
        in_order = process.cdist(spelled, listed, scorer=Indel.normalized_similarity, dtype=np.float64)
        shared = np.array([self._shared(each, rows) for each in terms])
        likeness = np.zeros((len(sequences), len(touched)))
        likeness[:, rows] = INEXACT * (ORDER_SHARE * in_order + (1 - ORDER_SHARE) * shared)
        for row, signs in zip(likeness, sequences, strict=True):
            row[self.rows.get(signs, [])] = 1
        return likeness

    def unweighted(self, sequences: Sequence[Pattern], rows: Iterable[int], order_share: float) -> NDArray[np.float64]:
        """(sequences, rows): the share of signs in common, which does not depend on the rest of the book."""
        sides = [self._spell(meanings(signs)) for signs in sequences], [self._spelled[row] for row in rows]
        unordered = [["".join(sorted(letters)) for letters in side] for side in sides]
        in_order, in_any_order = (
            process.cdist(signed, listed, scorer=Indel.normalized_similarity) for signed, listed in (sides, unordered)
        )
        return np.asarray(order_share * in_order + (1 - order_share) * in_any_order, np.float64)

    def _shared(self, terms: Sequence[Term], rows: NDArray[np.intp]) -> NDArray[np.float64]:
        """The weight of what these terms and each of those patterns have in common, over the weight of both."""
        shared, total = np.zeros(len(self._weights)), 0.0
        for term in terms:
            total += (weight := self._weight(term))
            if term in self._holding:
                shared[self._holding[term]] += 2 * weight
        return shared[rows] / (total + self._weights[rows])

    def _weight(self, term: Term) -> float:
        name, time = term
        meaning = meanings((name,))[0] if time == AS_SIGNED else name
        weight = (COMMON_WEIGHT + self._rarity.get(meaning, 0)) * (PRONOUN_WEIGHT if meaning in PRONOUNS else 1)
        return weight * (SAME_SIGN_WEIGHT if time == AS_SIGNED else 1)

    def _spell(self, meant: Pattern) -> str:
        return "".join(self._letters.get(name, "?") for name in meant)


def _terms(signs: Pattern, meant: Pattern) -> list[Term]:
    occurrences = [(name, meant[:at].count(name)) for at, name in enumerate(meant)]
    return occurrences + [(sign, AS_SIGNED) for sign in dict.fromkeys(signs)]
