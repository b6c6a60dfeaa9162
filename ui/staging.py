"""What the simulated signer signs, and a model that knows its signs."""

from collections.abc import Sequence

from calibration.teaching.lessons import lessons
from device.simulation.signer import SimulatedSigner, simulated_takes
from device.takes import Take
from phrasebook.book import Pattern, Phrase, Phrasebook
from phrasebook.slots import shown
from recognizer.model import Model
from recognizer.training.embedded import train_gaussians
from ui.cli.output import progress

OPENING = "How much is the rent?"


class PhrasePicker:
    """The phrase that is signed next. With `advancing`, each take moves on to another."""

    def __init__(self, phrases: Sequence[Phrase], advancing: bool) -> None:
        self._phrases, self._advancing = phrases, advancing
        self._last: Pattern = ()
        self._index = next((index for index, phrase in enumerate(phrases) if phrase.text == OPENING), 0)

    @property
    def phrase(self) -> Phrase:
        return self._phrases[self._index]

    @property
    def shown(self) -> str:
        return shown(self.phrase.text)

    def move(self, steps: int) -> None:
        self._index = (self._index + steps) % len(self._phrases)

    def take_signs(self, again: bool) -> Pattern:
        if not (again and self._last):
            self._last = self.phrase.patterns[0]
            self.move(self._advancing)
        return self._last


def simulated_corpus(book: Phrasebook, wearers: int, repeats: int = 1, seed: int = 0) -> list[Take]:
    """What the book's lessons would record."""
    return simulated_takes(_prompts(book), wearers, repeats, seed)


def simulated_model(book: Phrasebook) -> Model:
    """Gaussians alone, which are ready in a moment and are enough for the simulated signer that taught them."""
    signer = SimulatedSigner()
    return train_gaussians(
        [signer.take(signs) for signs in _prompts(book)], progress=progress("Teaching the simulated signs")
    )


def _prompts(book: Phrasebook) -> list[Pattern]:
    return [prompt for lesson in lessons(book, {}) for prompt in lesson.prompts]
