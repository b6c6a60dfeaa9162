"""Finds the book's phrases for a wizard."""

from dataclasses import dataclass

from device.data.takes import glosses
from phrasebook.book import Phrasebook
from phrasebook.ranking import Ranker, search
from phrasebook.slots import Draft
from recognizer.search.viterbi import Hypothesis

FOUND = 8
LEAST_CLOSENESS = 0.25  # the ranker orders the whole book, even by signs that have nothing to do with it


@dataclass(frozen=True)
class Offer:
    """A phrase that the wizard can send."""

    text: str
    shown: str  # with its slots as gaps
    signs: str = ""

    @classmethod
    def of(cls, text: str, signs: str = "") -> "Offer":
        return cls(text, Draft.of(text).shown, signs)


class Finder:
    def __init__(self, book: Phrasebook) -> None:
        self._phrases, self._ranker = book.phrases, Ranker(book)

    def find(self, query: str) -> list[Offer]:
        """Searches the English. A query in capitals is first tried as glosses."""
        signed = self._ranker.rank([Hypothesis(glosses(query), 0.0)], limit=FOUND) if query.isupper() else []
        phrases = [match.phrase for match in signed if match.closeness >= LEAST_CLOSENESS]
        phrases = list(dict.fromkeys(phrases + search(self._phrases, query)))
        return [Offer.of(phrase.text, " ".join(phrase.usual_way)) for phrase in phrases[:FOUND]]

    def neighbours(self, text: str, count: int) -> list[str]:
        """Phrases that a recognizer might have confused with this one: those signed most like it."""
        like = next((each for each in self._phrases if each.text == text), None)
        like = like or next(iter(search(self._phrases, text)), self._phrases[len(text) % len(self._phrases)])
        matches = self._ranker.rank([Hypothesis(like.usual_way or glosses(like.text), 0.0)], limit=count + 1)
        return [match.phrase.text for match in matches if match.phrase.text != text][:count]
