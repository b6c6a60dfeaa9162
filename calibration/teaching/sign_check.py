"""A short check of whether the base model reads this wearer."""

from collections import Counter

from device.data.frames import Frames
from phrasebook.book import Phrasebook
from phrasebook.slots import Draft
from phrasebook.translator import Translator
from recognizer.grammars.graph import single
from recognizer.models import AnyModel

CHECKED_SIGNS = 5


class SignCheck:
    """The signs that the most phrases need, each with a phrase that has it."""

    def __init__(self, model: AnyModel, book: Phrasebook) -> None:
        book = book.taught(model.signs)
        uses = Counter(sign for phrase in book.phrases for sign in dict.fromkeys(phrase.patterns[0]))
        known = examples(book)
        self.examples = {sign: known.get(sign, "") for sign, _ in uses.most_common(CHECKED_SIGNS)}
        self._translator = Translator(model, None, single(book.signs))

    def read(self, frames: Frames) -> str:
        """Which of the book's signs this is, or nothing if it is too short to be any."""
        return "".join(self._translator.translate(frames).signs)


def examples(book: Phrasebook) -> dict[str, str]:
    """For each sign, the first phrase that has it among other signs. A book lists its everyday phrases first."""
    first = {sign: text for text, pattern in reversed(book.rows()) if len(pattern) > 1 for sign in pattern}
    return {sign: f"Example: {Draft.of(text).shown}" for sign, text in first.items()}
