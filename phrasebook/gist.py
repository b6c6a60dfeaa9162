"""The gist score: how much of each phrase's meaning some signs carry, in whatever words and order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasebook.book import Phrase
from phrasebook.english import ASKING, SMALL_WORDS, full_words
from phrasebook.glossing import CLASSIFIERS, POINTING, is_spelled, joined_letters, words_in
from phrasebook.kinship import Kinship, Words
from phrasebook.notation import Pattern
from phrasebook.polarity import WITHOUT, is_negative, signs_say_no

COMMON_WEIGHT = 7.0  # added to a word's rarity, lest one rare word outweigh several common ones
UNSIGNED_SHARE = 0.7  # signers leave out more words than they add, so a word with no sign costs less
FEW_WORDS = 3  # beyond about so many, each further word with no sign costs less and less
CUT_SHORT, SHORTEST_CUT = 0.6, 3  # the strength of a spelled word that only begins a book's, and its least letters
VAGUE_SHARES = {POINTING: 0.1} | dict.fromkeys(CLASSIFIERS, 0.5)
PLAIN = 0.75  # a match as strong as this leaves no doubt of the word
CONTENT = 0.6  # a word with a smaller share of its weight is a small word
REMEMBERED_SIGNS = 5000

Place = Mapping[str, float]  # the signs that one stretch of a take may be, each with its fit from 0 to 1
Floats = NDArray[np.float64]


class _Bags:
    """Many sets of word numbers in one array, so that a value can be summed over all of them at once."""

    def __init__(self, bags: Sequence[Collection[int]]) -> None:
        self.words = np.fromiter(chain.from_iterable(bags), np.intp)
        self._ends = np.cumsum([len(bag) for bag in bags], dtype=np.intp)
        self._starts = np.append(0, self._ends[:-1])

    def __getitem__(self, number: int) -> NDArray[np.intp]:
        return self.words[self._starts[number] : self._ends[number]]

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values[self.words], self._starts)

    def greatest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values[self.words], self._starts)


class _Kin(NamedTuple):
    words: NDArray[np.intp]  # the book's words that a sign may stand for
    strengths: Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a take says about the book's words. A part is a sign, or one word of a compound sign."""

    strengths: Floats  # (parts, the book's words), from 0 to 1
    weights: Floats  # of each part
    telling: NDArray[np.bool_]  # the parts that a phrase must account for, to have been plainly signed
    likeliest: Pattern  # the best fit at each place


class Gist:
    """A phrase has several wordings: its English, and the words of each way of signing it."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        numbers: dict[str, int] = {}

        def bag(words: Iterable[str]) -> frozenset[int]:
            return frozenset([numbers.setdefault(word, len(numbers)) for word in words]) or bag([""])

        wordings = [list({bag(_english(each.text)), *map(bag, map(_words_of, each.patterns))}) for each in phrases]
        self._wordings = _Bags(list(chain.from_iterable(wordings)))
        self._firsts = np.cumsum([0, *map(len, wordings)])
        self._phrases = _Bags([frozenset().union(*each) for each in wordings])
        self._words = list(numbers)
        self._shares = np.array([_share(word) for word in self._words])
        rarity = np.log(len(phrases) / np.bincount(self._phrases.words))
        self._weights = self._shares * (COMMON_WEIGHT + rarity)
        self._usual_weight = COMMON_WEIGHT + float(np.median(rarity[self._phrases.words]))
        self._totals = self._wordings.sums(self._weights)
        self._kinship = Kinship(self._words)
        self._known_kin: dict[tuple[str, Words], _Kin] = {}

    def evidence(self, places: Sequence[Place]) -> Evidence:
        likeliest = tuple(max(place, key=place.__getitem__) for place in places)
        parts = [(place, best, part) for place, best in zip(places, likeliest, strict=True) for part in _parts(best)]
        strengths = np.zeros((len(parts), len(self._words)))
        for row, (place, best, part) in zip(strengths, parts, strict=True):
            for sign, fit in place.items():
                words, kinship = self._kin(sign, part if sign == best else words_in(sign))
                row[words] = np.maximum(row[words], fit * kinship)
        weights = np.array([self._weight(best, part) * _part_share(best) for _, best, part in parts])
        return Evidence(strengths, weights, np.array([_is_telling(part) for *_, part in parts], bool), likeliest)

    def of(self, evidence: Evidence) -> Floats:
        """For each phrase, from 0 to 1: the weight that the signs and its best wording share, over that of both."""
        explained = np.zeros(len(self._firsts) - 1)
        for strengths, weight in zip(evidence.strengths, evidence.weights, strict=True):
            explained += self._phrases.greatest(strengths * np.minimum(self._weights, weight))
        covered = self._wordings.sums(evidence.strengths.max(axis=0, initial=0) * self._weights)
        shared = explained.repeat(np.diff(self._firsts)) + UNSIGNED_SHARE * covered
        few = FEW_WORDS * self._usual_weight
        missed = few * np.log1p(UNSIGNED_SHARE * (self._totals - covered) / few)
        return self._best(shared / (evidence.weights.sum() + UNSIGNED_SHARE * covered + missed))

    def is_plain(self, evidence: Evidence, phrase: int) -> bool:
        """Whether the signs say all of that phrase, in one of its wordings, and nothing else."""
        clear = evidence.strengths >= PLAIN
        said = clear.any(axis=0) | (self._shares < CONTENT)
        wordings = self._wordings_of(phrase)
        nothing_else = clear[evidence.telling][:, self._phrases[phrase]].any(axis=1).all()
        return bool(nothing_else and any(said[words].all() and clear[:, words].any() for words in wordings))

    def affirms(self, evidence: Evidence, phrase: int) -> bool:
        """Whether the signs bear on that phrase, and its wording that they fit best has no negative.

        "This is broken." may be signed NEED FIX or NOT WORK. So NOT NEED FIX affirms it, and NEVER WORK does not.
        """
        said = evidence.strengths.max(axis=0, initial=0)
        words = max(self._wordings_of(phrase), key=lambda words: (2 * said[words] - 1) @ self._weights[words])
        denies = (is_negative(self._words[each]) or (self._words[each], said[each]) == (WITHOUT, 1) for each in words)
        return bool(said[self._phrases[phrase]].any()) and not any(denies)

    def sayable(self, signs: Iterable[str]) -> Floats:
        """For each phrase, the share of its best wording that these signs can carry."""
        strengths = np.zeros(len(self._words))
        for words, kinship in (self._kin(sign, words_in(sign)) for sign in signs):
            strengths[words] = np.maximum(strengths[words], kinship)
        weights = self._weights * np.where(self._shares < CONTENT, 0.01, 1)
        return self._best(self._wordings.sums(strengths * weights) / self._wordings.sums(weights))

    def _wordings_of(self, phrase: int) -> list[NDArray[np.intp]]:
        return [self._wordings[row] for row in range(*self._firsts[phrase : phrase + 2])]

    def _best(self, of_wordings: Floats) -> Floats:
        return np.maximum.reduceat(of_wordings, self._firsts[:-1])

    def _kin(self, sign: str, own: Words) -> _Kin:
        if (sign, own) not in self._known_kin:
            if len(self._known_kin) >= REMEMBERED_SIGNS:
                self._known_kin.clear()
            self._known_kin[sign, own] = self._kin_of(sign, own)
        return self._known_kin[sign, own]

    def _kin_of(self, sign: str, own: Words) -> _Kin:
        """`own` are the sign's words, or one of them."""
        kin = self._kinship.of(own, words_in(sign))
        if is_spelled(sign) and own and len(own[0]) >= SHORTEST_CUT:
            kin = {number: CUT_SHORT for number, word in enumerate(self._words) if word.startswith(own[0])} | kin
        return _Kin(np.fromiter(kin, np.intp), np.fromiter(kin.values(), np.float64))

    def _weight(self, sign: str, own: Words) -> float:
        """That of the book's word which the sign plainly stands for, or else a usual word's."""
        words, strengths = self._kin(sign, own)
        if len(words) and strengths.max() >= PLAIN:
            return float(self._weights[words[strengths == strengths.max()]].max())
        return max(map(_share, own), default=0) * self._usual_weight


def certain(signs: Pattern) -> list[Place]:
    return [{sign: 1.0} for sign in dict.fromkeys(signs)]


def _english(text: str) -> list[str]:
    return [*full_words(text), *([ASKING] if text.endswith("?") else [])]


def _words_of(way: Pattern) -> Iterable[str]:
    return chain.from_iterable(map(words_in, joined_letters(way)))


def _share(word: str) -> float:
    return VAGUE_SHARES.get(word) or SMALL_WORDS.get(word, 1.0)


def _is_telling(words: Words) -> bool:
    """A small word can matter too: YOU WANT APARTMENT must not pass for "I'll take it"."""
    return any(_share(word) >= CONTENT or word in ("you", "your", ASKING) for word in words)


def _parts(sign: str) -> list[Words]:
    """DON'T-WANT says two things, and a phrase should have both. HEAR/LISTEN says one, in either word."""
    words = words_in(sign)
    return [words] if "/" in sign or len(words) < 2 else [(word,) for word in words]


def _part_share(sign: str) -> float:
    """A compound counts as one sign, but a negative and what it denies count as two."""
    return 1 if signs_say_no([sign]) else 1 / len(_parts(sign))
