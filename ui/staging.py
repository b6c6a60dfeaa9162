"""What the simulated signer signs, and a model that knows its signs."""

from collections.abc import Sequence

from device.simulation.signer import simulated_takes
from device.takes import Take
from phrasebook.book import Pattern, Phrase, Phrasebook

OPENING = "How much is the rent?"


class PhrasePicker:
    """The phrase that is signed next. With `advancing`, each take moves on to another."""

    def __init__(self, phrases: Sequence[Phrase], advancing: bool) -> None:
        self._phrases, self._advancing = phrases, advancing
        self._index = next((index for index, phrase in enumerate(phrases) if phrase.text == OPENING), 0)

    @property
    def phrase(self) -> Phrase:
        return self._phrases[self._index]

    def move(self, steps: int) -> None:
        self._index = (self._index + steps) % len(self._phrases)

    def take_signs(self, again: bool) -> Pattern:
        signs = self.phrase.patterns[0]
        self.move(self._advancing and not again)
        return signs


def simulated_corpus(book: Phrasebook, wearers: int, repeats: int = 1, seed: int = 0) -> list[Take]:
    """Every way of signing every phrase, and a little rest."""
    sentences = [pattern for phrase in book.phrases for pattern in phrase.patterns]
    return simulated_takes([*sentences, (), ()], wearers, repeats, seed)
