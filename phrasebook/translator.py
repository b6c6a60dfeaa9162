"""From a take to its signs and its ranked phrases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, log

from device.data.frames import Frames
from device.data.takes import Take
from phrasebook.book import Phrasebook
from phrasebook.glossing import letter_runs
from phrasebook.lookup import Spelled, words_of
from phrasebook.notation import Pattern
from phrasebook.ranking import Match, Ranker
from phrasebook.reach import require_phrases, signable
from phrasebook.renamed import as_taught
from phrasebook.signed_values import FILLING_SIGNS, fillable
from phrasebook.slots import SLOT
from phrasebook.spelled_phrases import as_meant, as_signed, rivals_as_meant, spans_as_signed, with_words
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.base.model import BaseModel
from recognizer.decoding import SPELLED_WORD, Decoded, Decoding, Span, Stretch
from recognizer.grammars.graph import BEGINNING, SignGraph, favouring, free, listed
from recognizer.models import AnyModel, bigram_of, decoder_of, in_any_order, new_session, speller_of
from recognizer.search.viterbi import Hypothesis
from recognizer.spelling.letters import LETTERS, letters_among
from recognizer.spelling.speller import SPELLED

LISTED = 5
SEARCHED = 8  # more than are listed: several ways of signing may be one phrase
MIN_CLOSENESS = 0.45  # under half of the signs in common
MIN_GIST = 0.65  # for signs that no pattern has
BOOK_SHARE = 0.9  # of what a wearer signs, against the base model's other signs
SPELLED_SHARE = 0.002
FREE, BOOK, GIVEN = "free", "book", "given"


@dataclass(frozen=True)
class Translation:
    alternatives: tuple[Pattern, ...]  # best first; none if the take was empty or too short
    phrases: tuple[str, ...]  # best first
    rejected: bool
    heard: Pattern = ()  # the best signs under no grammar, if there is a book: they may fill a slot
    scores: tuple[float, ...] = ()  # of the alternatives, in natural logarithms
    spans: tuple[Span, ...] = ()  # when each of the best signs was made
    spelled: tuple[Spelled, ...] = ()  # the stretches of fingerspelling among them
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
        self._words = words_of(book if letters_among(model.signs) else None)
        self._ranker: Ranker | None = None
        self._ways: dict[str, tuple[Pattern, ...]] = {}
        grammars = {}
        if book:
            require_phrases(model, book)
            within_reach = signable(book, model)
            self._ranker, taught = Ranker(within_reach if within_reach.phrases else book), book.taught(model.signs)
            # Any word can be spelled, so in a take that has one, every phrase is within reach.
            reaches_all = len(within_reach.phrases) in (0, len(book.phrases))
            self._whole_ranker = Ranker(book) if SPELLED_WORD in in_any_order(model) and not reaches_all else None
            self._ways = {phrase.text: phrase.patterns for phrase in taught.phrases}
            grammars[FREE] = _any_signs(model, taught)
            if taught.phrases:
                grammars[BOOK] = listed(way for _, way in taught.rows())
        if not self.spelling and (grammar or not book):
            grammars[GIVEN] = grammar or bigram_of(model)
        self._decoder = speller_of(model) if self.spelling else decoder_of(model, grammars)
        self._listed = SPELLED if self.spelling else next(name for name in (GIVEN, BOOK, FREE) if name in grammars)

    def begin(self, session: SessionAdaptation | None) -> Decoding:
        """Push a take's frames into this as they come, then hand it to `finish`."""
        return self._decoder.begin(session)

    def so_far(self, decoding: Decoding) -> Pattern:
        return with_words(best.signs, ()) if (best := decoding.so_far(self._listed)) else ()

    def finish(self, decoding: Decoding) -> Translation:
        decoded = decoding.finish(SEARCHED if self._ranker else LISTED)
        spelled = tuple(Spelled.of(each, self._words) for each in decoded.stretches or self._runs(decoded))
        listed, spans = self._listed_with_spans(decoding, decoded, spelled)
        signs = Translation(
            alternatives=tuple(each.signs for each in listed),
            phrases=(),
            rejected=decoded.doubtful or decoded.unexpected,
            scores=tuple(each.score for each in listed),
            spans=tuple(spans),
            spelled=spelled,
            glove=decoded.trouble,
        )
        if not self._ranker or not decoded.best[FREE]:
            return signs
        heard = with_words(decoded.best[FREE][0].signs, (word.meant for word in spelled))
        matches = self._matches(self._ranker, decoded, spelled, fillable(heard, spelled))
        return replace(
            signs,
            phrases=tuple(match.phrase.text for match in matches),
            rejected=_is_unsure(decoded, matches[0]),
            heard=heard,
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

    def _runs(self, decoded: Decoded) -> list[Stretch]:
        """To a glove, letters are signs like any other, and several in a row are a spelled word."""
        readings = decoded.best.get(FREE) if not isinstance(self.model, BaseModel) else None
        runs = [run for run in letter_runs(readings[0].signs) if len(run) > 1] if readings else []
        return [Stretch.of_letters([Hypothesis(run, 0.0)]) for run in runs]

    def _listed_with_spans(
        self, decoding: Decoding, decoded: Decoded, spelled: Sequence[Spelled]
    ) -> tuple[list[Hypothesis], list[Span]]:
        """No pattern of a book has a spelled word, so the free reading is listed when there is one."""
        readings = decoded.best[FREE if spelled and self._listed == BOOK else self._listed]
        if not readings:
            return [], []
        best, spans = readings[0].signs, decoding.spans(readings[0].signs)
        if SPELLED_WORD not in best:
            return readings[:LISTED], spans
        return as_signed(readings, spelled)[:LISTED], spans_as_signed(best, spans, spelled)

    def _matches(
        self, ranker: Ranker, decoded: Decoded, spelled: Sequence[Spelled], slots: Mapping[str, float]
    ) -> list[Match]:
        readings, in_book, rivals = decoded.best[FREE], decoded.best.get(BOOK, []), decoded.rivals
        if spelled and SPELLED_WORD in readings[0].signs:
            ranker = self._whole_ranker or ranker
            in_book = [] if any(word.meant for word in spelled) else in_book  # it was read as if with a pause there
            readings, rivals = as_meant(readings, spelled), rivals_as_meant(readings[0].signs, rivals, spelled)
        return ranker.rank(readings, in_book, LISTED, rivals, slots)


def _is_unsure(decoded: Decoded, first: Match) -> bool:
    unlike_patterns = decoded.unexpected or first.closeness < MIN_CLOSENESS
    return decoded.doubtful or not first.safe or (unlike_patterns and first.gist < MIN_GIST)


def _any_signs(model: AnyModel, book: Phrasebook) -> SignGraph:
    """A wearer's own model has few signs that the book lacks. The base model has ten for each of the book's."""
    signs = in_any_order(model)
    if not book.phrases:
        return free(signs)
    slots = {slot for phrase in book.phrases for slot in SLOT.findall(phrase.text)}
    favoured = book.signs.union(*(FILLING_SIGNS.get(slot, ()) for slot in slots))
    if not isinstance(model, BaseModel):  # a glove cannot tell all of the signs that it predicts apart
        return free(model.taught_signs | (favoured & signs))
    graph = favouring(model.signs, favoured & model.signs, BOOK_SHARE)
    if SPELLED_WORD in signs:  # no likelier for a small book, as a favoured sign would be
        graph.entries.append((BEGINNING, graph.add_node(SPELLED_WORD, leads_to=BEGINNING), log(SPELLED_SHARE)))
    return graph
