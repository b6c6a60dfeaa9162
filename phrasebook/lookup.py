"""Which known word a spelled stretch may be: one of the book's, a month, a medicine, or one of the wearer's own."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from rapidfuzz import fuzz, process

from phrasebook.book import Phrasebook
from phrasebook.english import SMALL_WORDS
from phrasebook.glossing import joined_letters
from phrasebook.notation import Pattern
from phrasebook.slots import MEDICINES, MONTHS, SLOT
from recognizer.decoding import Span, Stretch
from recognizer.search.viterbi import Hypothesis

SHORT_FORMS = {
    **{month[:3].upper(): month.upper() for month in MONTHS},
    "SEPT": "SEPTEMBER",
    "APT": "APARTMENT",
    "AVE": "AVENUE",
    "REF": "REFRIGERATOR",
    "DR": "DOCTOR",
}
WEIGHED, OFFERED = 200, 3  # the words nearest to the best letters, whose evidence is weighed; and those kept
# A word may fit worse than the best letters do by so much a letter, less a cost for the length of its list.
LETTER_SLACK, LIST_COST = 2.2, 0.6
NUMBER_SLACK = 4.0  # by which digits may fit worse than letters, or letters than digits, and still be offered


class WordList:
    def __init__(self, words: Iterable[str], short_forms: Mapping[str, str] | None = None) -> None:
        """A hand spells no accent, space or mark, so Nguyễn is NGUYEN."""
        plain = ((re.sub("[^A-Z]", "", unicodedata.normalize("NFKD", word.upper())), word) for word in words)
        self._words = {**(short_forms or {}), **{letters: word for letters, word in plain if len(letters) > 1}}
        self._spellings = list(self._words)

    def by_fit(self, stretch: Stretch) -> list[tuple[str, bool]]:
        """The nearest words, best first, and whether each fits well enough to be what was spelled."""
        if not self._spellings:
            return []
        readings = ["".join(each.signs) for each in stretch.letters]
        likeness = process.cdist(readings, self._spellings, scorer=fuzz.ratio).max(axis=0)
        near = [self._spellings[number] for number in np.argsort(-likeness, kind="stable")[:WEIGHED]]
        shortfalls = stretch.fit.shortfalls(near)
        slack = max(LETTER_SLACK * len(readings[0]) - LIST_COST * np.log(len(self._spellings)), 0)
        return [(self._words[near[at]], shortfalls[at] <= slack) for at in np.argsort(shortfalls, kind="stable")]

    def fitting(self, stretch: Stretch) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for word, fits in self.by_fit(stretch) if fits))[:OFFERED]


MEDICINE_NAMES = WordList(chain.from_iterable(MEDICINES.values()))


@dataclass(frozen=True)
class Spelled:
    """One stretch of spelling in a take."""

    stretch: Stretch = field(repr=False)
    glosses: tuple[str, ...] = ()  # of the book's words and the months that it may be, best first

    @classmethod
    def of(cls, stretch: Stretch, book_words: WordList) -> "Spelled":
        spelled = cls(stretch)
        if spelled.is_number:
            return spelled
        return cls(stretch, tuple(dict.fromkeys(filter(None, [*book_words.fitting(stretch), stretch.looks_like]))))

    @classmethod
    def reading(cls, *spellings: str) -> "Spelled":
        """From letters alone, the likeliest first."""
        return cls(Stretch.of_letters([Hypothesis(tuple(letters), 0.0) for letters in spellings]))

    @property
    def letters(self) -> tuple[str, ...]:
        """As they were read, with no dictionary, best first."""
        return tuple("".join(each.signs) for each in self.stretch.letters)

    @property
    def span(self) -> Span:
        return self.stretch.span

    @property
    def is_number(self) -> bool:
        return self.stretch.is_number

    @property
    def may_be_word(self) -> bool:
        return self.stretch.digits_lead < NUMBER_SLACK

    @property
    def number(self) -> Pattern:
        """Its number signs, if it may be a number."""
        return self.stretch.digits if self.stretch.digits_lead > -NUMBER_SLACK else ()

    @property
    def signs(self) -> Pattern:
        return self.stretch.signs

    @property
    def meant(self) -> Pattern:
        """As signs that a phrase may have. A name is none."""
        return self.number if self.is_number else self.glosses[:1]

    def among(self, words: Iterable[str]) -> tuple[str, ...]:
        """Those of the words that it may be, best first."""
        return WordList(words).fitting(self.stretch)


def words_of(book: Phrasebook | None) -> WordList:
    """As glosses: the words of its English and of its signs, and the months."""
    phrases = book.phrases if book else ()
    english = (word for each in phrases for word in re.findall(r"[^\W\d]{3,}", SLOT.sub("", each.text)))
    signs = (sign for each in phrases for way in each.patterns for sign in joined_letters(way))
    words = chain((word for word in english if word.lower() not in SMALL_WORDS), signs, MONTHS)
    return WordList(dict.fromkeys(word.upper().removeprefix("FS-") for word in words), SHORT_FORMS)
