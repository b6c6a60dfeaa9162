"""Which phrases may head the list, where one press speaks them."""

from collections.abc import Iterable, Sequence

from phrasebook.book import COMMITS, Phrase
from phrasebook.gist import Evidence, Gist
from phrasebook.notation import Pattern
from phrasebook.polarity import signs_say_no, text_says_no


class FirstPlace:
    """It judges the phrases for one take.

    A wrong word costs the wearer little, but a yes for a no, or a promise, may cost a lot.
    """

    def __init__(self, phrases: Sequence[Phrase], gist: Gist, signs: Pattern, evidence: Evidence) -> None:
        self._phrases, self._gist, self._signs, self._evidence = phrases, gist, signs, evidence
        # The best reading favours the book's signs, and so may pass over a negative that fits better.
        self._overlooked_no = signs_say_no(evidence.likeliest) and not signs_say_no(signs)
        self._says_no = self._overlooked_no or signs_say_no(signs)

    def allows(self, number: int) -> bool:
        phrase, evidence = self._phrases[number], self._evidence
        if self._signs in phrase.patterns and not self._overlooked_no:
            return True
        if COMMITS in phrase.tags and not self._gist.is_plain(evidence, number):
            return False
        return not self._says_no or text_says_no(phrase.text) or not self._gist.affirms(evidence, number)

    def among(self, numbers: Iterable[int]) -> int | None:
        """The first that is allowed. A yes that is in doubt must not turn into a no."""
        allowed = filter(self.allows, numbers)
        return next((each for each in allowed if self._says_no or not text_says_no(self._phrases[each].text)), None)
