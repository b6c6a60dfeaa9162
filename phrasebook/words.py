"""Finds phrases by their English words, whole, begun, mistyped or alike in meaning."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from phrasebook.book import Phrase
from phrasebook.english import SMALL_WORDS, words_of
from phrasebook.kinship import CLOSED, Kinship
from phrasebook.lexicon import is_word, stem

# What a match is worth, by where the word is found and by how well it fits.
IN_TEXT, IN_SIGNS, IN_TOPIC = 1.0, 0.6, 0.4
SAME_STEM, BEGUN, MISTYPED, AKIN, INSIDE = 0.95, 0.85, 0.7, 0.7, 0.3
LEAST_KINSHIP = 0.6  # weaker kin would be nonsense to someone who typed a word
LETTERS_A_SLIP = 4  # one typing mistake is allowed for so many letters, and two at most
MAX_WORDS = 20
SHARE_OF_BEST = 0.35  # below this a phrase has only the query's small words


class WordIndex:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        found: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for number, phrase in enumerate(phrases):
            signs = " ".join(phrase.usual_way)
            for worth, text in ((IN_TOPIC, phrase.topic), (IN_SIGNS, signs), (IN_TEXT, phrase.text)):
                for word in words_of(text):
                    found[word][number] = worth
        self._words = list(found)
        self._stems = [stem(word) for word in self._words]
        self._kinship = Kinship(self._words)
        self._places = [(np.array(list(each)), np.array(list(each.values()))) for each in found.values()]
        self._lengths = np.array([len(phrase.text) for phrase in phrases])

    def find(self, text: str) -> list[int]:
        """The phrases' numbers, best first. Rare words count most, and between equals the shorter phrase wins."""
        words = list(dict.fromkeys(words_of(text)))[:MAX_WORDS]
        telling = set(words).difference(SMALL_WORDS) or set(words)
        total, relevant = np.zeros(len(self._lengths)), np.zeros(len(self._lengths), bool)
        for word in words:
            worths = self._worths(word)
            total += worths * np.log1p(len(total) / (1 + worths.sum()))
            relevant |= (worths > 0) & (word in telling)
        total *= relevant
        found = np.flatnonzero(total > SHARE_OF_BEST * total.max(initial=0))
        return found[np.lexsort((self._lengths[found], -total[found]))].tolist()

    def _worths(self, typed: str) -> NDArray[np.float64]:
        typed_stem, slips = stem(typed), min(len(typed) // LETTERS_A_SLIP, 2)
        holding = [number for number, word in enumerate(self._words) if typed in word]
        fits = {number: INSIDE for number in holding if _is_part(typed, self._words[number])}
        for number, strength in self._kinship.of((typed,)).items():
            if strength >= LEAST_KINSHIP and (typed in CLOSED or self._words[number] not in CLOSED):
                fits[number] = AKIN * strength
        begun = [number for number in holding if self._words[number].startswith(typed)]
        if not begun and not is_word(typed) and not typed.isdigit():  # otherwise "rent" would find "went"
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


def _is_part(typed: str, word: str) -> bool:
    """A bedbug has a bug in it, but no rent is in "different"."""
    if not is_word(typed):
        return len(typed) >= 3 or not typed.isascii()
    before, _, after = word.partition(typed)
    return len(typed) >= 3 and len(before) >= 3 and is_word(before) and after in ("", "s", "er")
