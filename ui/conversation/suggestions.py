"""Words to finish the one being typed, or to put in the place of a misspelled one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from phrasebook.book import Phrase
from phrasebook.lexicon import common_words
from ui.conversation.entry import Entry

WORD = re.compile(r"(?<![\w@.'{-])[A-Za-z]+(?:'[A-Za-z]+)?(?![\w@-]|\.\w)")  # not in an address or a slot's name
# They can be typed, but are not offered: one slip of the finger would put them in the wearer's mouth.
RUDE = re.compile(
    r".*(fuck|shit|bitch|nigg).*|(cunt|whore|slut|fag|faggot|retard|ass|asshole|dick|cock|bastard)(s|ed)?"
)
SUGGESTED, SHORTEST_CHECKED, LONG_WORD = 3, 3, 6
SHORT_FORMS = "i i'm i'll i've i'd don't can't won't isn't aren't doesn't didn't wasn't haven't couldn't wouldn't"


class Suggestion(NamedTuple):
    word: str
    start: int  # of the letters that it replaces
    end: int
    mends: bool = False

    def taken(self, entry: Entry) -> Entry:
        """A finished word gets its space. After mending an earlier one, the cursor is where it was."""
        if self.end >= entry.cursor:
            return entry.replaced(self.start, self.end, self.word if entry.text[self.end :] else f"{self.word} ")
        mended = entry.replaced(self.start, self.end, self.word)
        return Entry(mended.text, mended.cursor + entry.cursor - self.end)


class Vocabulary:
    """The wearer's own words come first, then the book's, then English by how common each word is."""

    def __init__(self, own: Sequence[str], phrases: Sequence[Phrase]) -> None:
        in_book = Counter(word.lower() for phrase in phrases for word in WORD.findall(phrase.text))
        self._own = {word.lower(): word for each in own for word in each.split()}
        in_order = chain(self._own, (word for word, _ in in_book.most_common()), SHORT_FORMS.split(), common_words())
        self._known = dict.fromkeys(in_order)
        self._words = [word for word in self._known if word in self._own or not RUDE.fullmatch(word)]

    def misspelled(self, entry: Entry) -> list[tuple[int, int]]:
        """The spans of unknown words. The word at the cursor is spared while some known word begins with it."""
        return [
            found.span()
            for found in WORD.finditer(entry.text)
            if len(word := found[0].lower()) >= SHORTEST_CHECKED
            and word not in self._known
            and re.sub(r"'(s|ll|re|ve|d)$", "", word) not in self._known
            and not (found.end() == entry.cursor and self._begun(word))
        ]

    def suggestions(self, entry: Entry) -> list[Suggestion]:
        typed, cursor = entry.word, entry.cursor
        if typed and not entry.text[cursor : cursor + 1].isalpha() and (begun := self._begun(typed.lower())):
            return [Suggestion(self._cased(word, typed), cursor - len(typed), cursor) for word in begun]
        for start, end in [span for span in self.misspelled(entry) if span[0] <= cursor][-1:]:
            typed = entry.text[start:end]
            return [Suggestion(self._cased(word, typed), start, end, True) for word in self._like(typed.lower())]
        return []

    def _begun(self, letters: str) -> list[str]:
        return list(islice((word for word in self._words if word.startswith(letters) and word != letters), SUGGESTED))

    def _like(self, letters: str) -> list[str]:
        slips = 2 if len(letters) >= LONG_WORD else 1
        near = process.extract(letters, self._words, scorer=OSA.distance, score_cutoff=slips, limit=SUGGESTED)
        return [word for word, _, _ in near]

    def _cased(self, word: str, typed: str) -> str:
        capital = typed[0].isupper() or word.startswith("i'")
        return self._own.get(word) or (word.capitalize() if capital else word)
