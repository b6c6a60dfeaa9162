"""Finds phrases by their English words, whole, begun or mistyped."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from phrasebook.book import Phrase
from phrasebook.meanings import meanings

# What a match is worth, by where the word is found and by how well it fits.
IN_TEXT, IN_SIGNS, IN_TOPIC = 1.0, 0.6, 0.4
SAME_STEM, BEGUN, MISTYPED, SYNONYM, INSIDE = 0.95, 0.85, 0.7, 0.6, 0.3
LETTERS_A_SLIP = 4
MAX_WORDS = 20
SHARE_OF_BEST = 0.35  # below this a phrase has only the query's small words


def words_of(text: str) -> list[str]:
    plain = re.sub(r"\{s\}|['\N{RIGHT SINGLE QUOTATION MARK}\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", plain.casefold())


def stem(word: str) -> str:
    """Rough, but the same for include, includes, included and including."""
    return re.sub(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$", "", word)


class WordIndex:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        found: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for number, phrase in enumerate(phrases):
            signs = " ".join(phrase.patterns[0]) if phrase.patterns else ""
            for worth, text in ((IN_TOPIC, phrase.topic), (IN_SIGNS, signs), (IN_TEXT, phrase.text)):
                for word in words_of(text):
                    found[word][number] = worth
        self._words = list(found)
        self._stems = [stem(word) for word in self._words]
        self._meanings = [meanings((word.upper(),)) for word in self._words]
        self._places = [(np.array(list(each)), np.array(list(each.values()))) for each in found.values()]
        self._lengths = np.array([len(phrase.text) for phrase in phrases])

    def find(self, text: str) -> list[int]:
        """The phrases' numbers, best first. Rare words count most, and between equals the shorter phrase wins."""
        total = np.zeros(len(self._lengths))
        for word in list(dict.fromkeys(words_of(text)))[:MAX_WORDS]:
            worths = self._worths(word)
            total += worths * np.log1p(len(total) / (1 + worths.sum()))
        found = np.flatnonzero(total > SHARE_OF_BEST * total.max(initial=0))
        return found[np.lexsort((self._lengths[found], -total[found]))].tolist()

    def _worths(self, typed: str) -> NDArray[np.float64]:
        typed_stem, meaning, slips = stem(typed), meanings((typed.upper(),)), min(len(typed) // LETTERS_A_SLIP, 2)
        fits = {number: SYNONYM for number, each in enumerate(self._meanings) if each == meaning}
        holding = [number for number, word in enumerate(self._words) if typed in word]
        if len(typed) >= 3 or not typed.isascii():
            fits |= dict.fromkeys(holding, INSIDE)
        begun = [number for number in holding if self._words[number].startswith(typed)]
        if not begun:  # otherwise "rent" would find "went"
            for word, choices in ((typed, self._words), (typed_stem, self._stems)):
                near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=None)
                fits |= {number: MISTYPED ** max(distance, 1) for _, distance, number in near}
        fits |= dict.fromkeys(begun, BEGUN)
        for number, each in enumerate(self._stems):
            if each == typed_stem:
                fits[number] = 1 if self._words[number] == typed else SAME_STEM
        worths = np.zeros(len(self._lengths))
        for number, fit in fits.items():
            phrases, places = self._places[number]
            worths[phrases] = np.maximum(worths[phrases], fit * places)
        return worths
