"""From a take to its signs and its ranked phrases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from device.frames import Frames
from device.takes import Take
from phrasebook import PhrasebookError
from phrasebook.book import Phrasebook
from phrasebook.notation import Pattern
from phrasebook.ranking import Ranker
from recognizer.decoder import Decoder, Decoding
from recognizer.grammars.graph import SignGraph, free, listed
from recognizer.grammars.ngram import bigram
from recognizer.model import Model
from recognizer.spelling.letters import only_spells
from recognizer.spelling.speller import SPELLED, Speller
from recognizer.wearer.wearing import Evidence, Wearing

LISTED = 5
SEARCHED = 8  # more than are listed: several ways of signing may be one phrase
MIN_CLOSENESS = 0.45  # under half of the signs in common
FREE, BOOK, GIVEN = "free", "book", "given"


@dataclass(frozen=True)
class Translation:
    alternatives: tuple[Pattern, ...]  # best first; none if the take was empty or too short
    phrases: tuple[str, ...]  # best first
    rejected: bool
    heard: Pattern = ()  # the best signs under no grammar, if there is a book: they may fill a slot

    @property
    def signs(self) -> Pattern:
        return self.alternatives[0] if self.alternatives else ()


def require_phrases(model: Model, book: Phrasebook) -> None:
    if not any(model.signs.issuperset(pattern) for _, pattern in book.rows()):
        untaught = ", ".join(sorted(book.signs - model.signs)[:5])
        raise PhrasebookError(f"every phrase in the phrasebook needs a sign that has not been taught ({untaught}, ...)")


class Translator:
    """Signs follow `grammar`, else the book's grammar, else a bigram of the training labels.

    With `spelling`, or by default for a model of nothing but letters, they are any sequence of letters.
    """

    def __init__(
        self, model: Model, book: Phrasebook | None, grammar: SignGraph | None = None, spelling: bool = False
    ) -> None:
        self.model = model
        self.spelling = spelling or (not book and not grammar and only_spells(model))
        book = None if self.spelling else book
        self.book = book.taught(model.signs) if book else None
        self._ranker = Ranker(self.book) if self.book else None
        grammars = {}
        if book and self._ranker:
            require_phrases(model, book)
            grammars = {FREE: free(model.signs), BOOK: listed(self._ranker.patterns)}
        if not self.spelling and (grammar or not book):
            grammars[GIVEN] = grammar or bigram(model.trained_on.sentences, model.signs)
        self._decoder = Speller(model) if self.spelling else Decoder(model, grammars)
        self._listed = SPELLED if self.spelling else GIVEN if GIVEN in grammars else BOOK

    def begin(self, wearing: Wearing) -> Decoding:
        """Push a take's frames into this as they come, then hand it to `finish`."""
        return self._decoder.begin(wearing)

    def finish(self, decoding: Decoding) -> Translation:
        decoded = decoding.finish(SEARCHED if self._ranker else LISTED)
        best = decoded.best
        alternatives = tuple(hypothesis.signs for hypothesis in best[self._listed][:LISTED])
        if not self._ranker or not best[FREE]:
            return Translation(alternatives, (), decoded.doubtful)
        matches = self._ranker.rank(best[FREE], best[BOOK], LISTED)
        rejected = decoded.doubtful or matches[0].closeness < MIN_CLOSENESS
        return Translation(alternatives, tuple(match.phrase.text for match in matches), rejected, best[FREE][0].signs)

    def confirm(self, decoding: Decoding, text: str) -> Evidence | None:
        """The wearer chose this phrase for that finished take."""
        phrases = self.book.phrases if self.book else ()
        return decoding.confirm([way for phrase in phrases if phrase.text == text for way in phrase.patterns])

    def translate(self, frames: Frames, wearing: Wearing | None = None) -> Translation:
        decoding = self.begin(wearing or Wearing(self.model))
        decoding.push(frames)
        return self.finish(decoding)

    def translate_in_turn(self, takes: Iterable[Take]) -> Iterator[tuple[Take, Translation]]:
        """As the device would meet them: each profits from the earlier takes of its wearing, and from no others."""
        wearings: defaultdict[tuple[str, str], Wearing] = defaultdict(lambda: Wearing(self.model))
        for take in takes:
            yield take, self.translate(take.frames, wearings[take.wearing])
            if take.pose:
                wearings[take.wearing].add_poses([take])
