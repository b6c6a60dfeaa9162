"""From a take to its signs and its ranked phrases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf

from device.data.frames import Frames
from device.data.takes import Take
from phrasebook.book import Phrasebook
from phrasebook.notation import Pattern
from phrasebook.ranking import Match, Ranker
from phrasebook.reach import require_phrases, signable
from phrasebook.renamed import as_taught
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.base.model import BaseModel
from recognizer.decoding import Decoded, Decoding, Span
from recognizer.grammars.graph import SignGraph, favouring, free, listed
from recognizer.grammars.ngram import bigram
from recognizer.models import AnyModel, decoder_of, new_session, speller_of
from recognizer.spelling.letters import LETTERS
from recognizer.spelling.speller import SPELLED

LISTED = 5
SEARCHED = 8  # more than are listed: several ways of signing may be one phrase
MIN_CLOSENESS = 0.45  # under half of the signs in common
MIN_GIST = 0.65  # for signs that no pattern has
BOOK_SHARE = 0.9  # of what a wearer signs, against the base model's other signs
FREE, BOOK, GIVEN = "free", "book", "given"


@dataclass(frozen=True)
class Translation:
    alternatives: tuple[Pattern, ...]  # best first; none if the take was empty or too short
    phrases: tuple[str, ...]  # best first
    rejected: bool
    heard: Pattern = ()  # the best signs under no grammar, if there is a book: they may fill a slot
    scores: tuple[float, ...] = ()  # of the alternatives, in natural logarithms
    spans: tuple[Span, ...] = ()  # when each of the best signs was made
    glove: str = ""  # how it is not as it was taught, if it is not

    @property
    def score(self) -> float:
        return self.scores[0] if self.scores else -inf

    @property
    def signs(self) -> Pattern:
        return self.alternatives[0] if self.alternatives else ()


class Translator:
    """Signs follow `grammar`, else the book's grammar, else a bigram of the training labels.

    With `spelling`, or by default for a model of nothing but letters, they are any sequence of letters.
    """

    def __init__(
        self, model: AnyModel, book: Phrasebook | None, grammar: SignGraph | None = None, spelling: bool = False
    ) -> None:
        self.model = model
        self.spelling = spelling or (not book and not grammar and model.signs.issubset(LETTERS))
        book = as_taught(book, model) if book and not self.spelling else None
        self._ranker: Ranker | None = None
        self._ways: dict[str, tuple[Pattern, ...]] = {}
        grammars = {}
        if book:
            require_phrases(model, book)
            self._ranker, taught = Ranker(signable(book, model)), book.taught(model.signs)
            self._ways = {phrase.text: phrase.patterns for phrase in taught.phrases}
            grammars[FREE] = _any_signs(model, taught)
            if taught.phrases:
                grammars[BOOK] = listed(way for _, way in taught.rows())
        if not self.spelling and (grammar or not book):
            grammars[GIVEN] = grammar or bigram(model.trained_on.sentences, model.signs)
        self._decoder = speller_of(model) if self.spelling else decoder_of(model, grammars)
        self._listed = SPELLED if self.spelling else next(name for name in (GIVEN, BOOK, FREE) if name in grammars)

    def begin(self, session: SessionAdaptation | None) -> Decoding:
        """Push a take's frames into this as they come, then hand it to `finish`."""
        return self._decoder.begin(session)

    def so_far(self, decoding: Decoding) -> Pattern:
        return best.signs if (best := decoding.so_far(self._listed)) else ()

    def finish(self, decoding: Decoding) -> Translation:
        decoded = decoding.finish(SEARCHED if self._ranker else LISTED)
        best, listed = decoded.best, decoded.best[self._listed][:LISTED]
        signs = Translation(
            alternatives=tuple(each.signs for each in listed),
            phrases=(),
            rejected=decoded.doubtful or decoded.unexpected,
            scores=tuple(each.score for each in listed),
            spans=tuple(decoding.spans(listed[0].signs)) if listed else (),
            glove=decoded.trouble,
        )
        if not self._ranker or not best[FREE]:
            return signs
        matches = self._ranker.rank(best[FREE], best.get(BOOK, ()), LISTED, decoded.rivals)
        return replace(
            signs,
            phrases=tuple(match.phrase.text for match in matches),
            rejected=_is_unsure(decoded, matches[0]),
            heard=best[FREE][0].signs,
        )

    def confirm(self, decoding: Decoding, text: str) -> Evidence | None:
        """The wearer chose this phrase for that finished take."""
        return decoding.confirm(self._ways.get(text, ()))

    def translate(self, frames: Frames, session: SessionAdaptation | None = None) -> Translation:
        decoding = self.begin(session)
        decoding.push(frames)
        return self.finish(decoding)

    def translate_in_turn(self, takes: Iterable[Take]) -> Iterator[tuple[Take, Translation]]:
        """As the device would meet them: each profits from the earlier takes of its wearing, and from no others."""
        sessions = defaultdict[tuple[str, str], SessionAdaptation | None](lambda: new_session(self.model))
        for take in takes:
            yield take, self.translate(take.frames, session := sessions[take.wearing])
            if take.pose and session:
                session.add_poses([take])


def _is_unsure(decoded: Decoded, first: Match) -> bool:
    unlike_patterns = decoded.unexpected or first.closeness < MIN_CLOSENESS
    return decoded.doubtful or not first.safe or (unlike_patterns and first.gist < MIN_GIST)


def _any_signs(model: AnyModel, book: Phrasebook) -> SignGraph:
    """A wearer's own model has few signs that the book lacks. The base model has ten for each of the book's."""
    favours = isinstance(model, BaseModel) and book.phrases
    return favouring(model.signs, book.signs, BOOK_SHARE) if favours else free(model.signs)
