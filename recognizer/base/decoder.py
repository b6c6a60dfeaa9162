"""Frames in, sign sequences out, for the base model: the usual HMM search, over the encoder's steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from device.data.frames import Frames
from recognizer.arrays import Floats, Indices
from recognizer.base.doubt import LEAST_TRAVEL, Reading, is_doubtful, is_unexpected
from recognizer.base.encoder import SIGN_PHASES, STEP_SECONDS
from recognizer.base.letters.spotting import NOT_SPELLING, Spotter
from recognizer.base.model import BaseModel
from recognizer.base.states import OWN_MARK, topology_of
from recognizer.base.stream import Steps, StepStream
from recognizer.base.windows import Linked, LinkStream
from recognizer.decoding import SPELLED_WORD, Decoded, Span, Stretch
from recognizer.grammars.graph import SignGraph
from recognizer.search.alignment import Path, columns_of
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search
from recognizer.topology import END, SHARED_STATES, START

BOOK = "book"  # a grammar of this name says which signs belong to some phrase
RIVALS = 30
SHAKEN_LETTERS = 3  # the most different letters that one shaken hand shape is read as
PLAIN_FIT = 0.6  # the cosine from which a stretch that looks like spelling may well be a sign
IDLE, IDLE_STEPS = 0.02, 12  # after so many steps that are so unlikely to be signing, more of them are passed over


class BaseDecoder:
    """A model with any number of named grammars. Steps are scored once for all of them.

    A grammar may hold SPELLED_WORD. The book's then passes over a spelled word as it does over a pause.
    """

    def __init__(self, model: BaseModel, grammars: Mapping[str, SignGraph]) -> None:
        self.model, signs = model, model.states.topology
        self.spots = any(SPELLED_WORD in graph.signs for graph in grammars.values())
        self.reader = model.reader
        self.topology = topology_of((*signs.signs, SPELLED_WORD), np.append(signs.lengths, SIGN_PHASES))
        self.networks = {name: Network(graph, self.topology) for name, graph in grammars.items()}
        self.expected = np.isin(
            model.states.glosses, grammars[BOOK].signs if BOOK in grammars else model.states.glosses
        )

    def begin(self, session: object = None) -> "BaseDecoding":
        """A camera does not drift as a glove does, so there is nothing for a session to learn."""
        return BaseDecoding(self)


class BaseDecoding:
    """One take. The search is about two seconds behind the frames, which is all that is left to do at the finish."""

    def __init__(self, decoder: BaseDecoder) -> None:
        model = decoder.model
        self._decoder, self._states = decoder, model.states
        self._links, self._stream = LinkStream(model.weights.gauge), StepStream(model.weights)
        self._spotter = Spotter(model.letters.network) if decoder.spots else None
        self._searches = {name: Search(network) for name, network in decoder.networks.items()}
        self._steps: list[Steps] = []  # those that were searched
        self._scores: list[Floats] = []
        self._numbers: list[int] = []  # of those steps, in the take
        self._count = self._idle = 0
        # Every sentence starts and ends in a gap, which a take that is cut close does not have.
        self._edge = Steps.of_rest(1, model.weights)
        self._search(self._edge, np.full(1, NOT_SPELLING), [0])

    def push(self, frames: Frames) -> None:
        if linked := self._links.push(frames):
            self._add(linked)

    def so_far(self, grammar: str) -> Hypothesis | None:
        best = self._searches[grammar].best(1)
        return best[0] if best and best[0].score > self._resting_score() else None

    def finish(self, wanted: int) -> Decoded:
        self._add(self._links.finish())
        self._search(self._edge, np.full(1, NOT_SPELLING), [self._count])
        best = {name: search.best(wanted if self._count > 1 else 0) for name, search in self._searches.items()}
        firsts = (each[0] for each in best.values() if each)
        if not (top := max(firsts, key=lambda each: (SPELLED_WORD in each.signs, each.score), default=None)):
            return Decoded(best, doubtful=True)
        places = self._signs_in(top.signs)
        steps = Steps.joined(self._steps)
        fits = np.array([self._states.fits(steps[rows]) for rows in places])
        found = [self._read(places[at], fits[at]) for at, sign in enumerate(top.signs) if sign == SPELLED_WORD]
        stretches = [each for each in found if isinstance(each, Stretch)]
        stand_ins = [SPELLED_WORD if isinstance(each, Stretch) else each for each in found]
        best = {name: _with_stand_ins(each, stand_ins) for name, each in best.items()}
        top = _with_stand_ins([top], stand_ins)[0]
        rivals, still = list(map(self._rivals, fits)), self._links.travel.palms < LEAST_TRAVEL
        if stretches:  # what the signs' encoder made of them tells nothing, so the phrases must judge the take
            return Decoded(best, still, rivals=rivals, stretches=stretches)
        in_book = next(iter(best.get(BOOK, [top])), None)
        phrase = Reading(in_book.signs, self._signs_in(in_book.signs)) if in_book else None
        unexpected = is_unexpected(steps, fits, phrase, self._states, self._decoder.expected)
        return Decoded(best, still or is_doubtful(steps, Reading(top.signs, places), fits), unexpected, rivals)

    def spans(self, signs: Sequence[str]) -> list[Span]:
        return [self._span(rows) for rows in self._signs_in(signs)]

    def confirm(self, ways: Sequence[Sequence[str]]) -> None:
        """Signs are learned only by teaching."""

    def _add(self, linked: Linked) -> None:
        steps = self._stream.push(linked)
        spelling = self._spotter.push(linked, len(steps)) if self._spotter else np.full(len(steps), NOT_SPELLING)
        kept = []
        for row, idle in enumerate(((steps.signing < IDLE) & (spelling < 0)).tolist()):
            self._idle = self._idle + 1 if idle else 0
            if self._idle <= IDLE_STEPS:
                kept.append(row)
        if kept:
            self._search(steps[np.array(kept)], spelling[kept], [self._count + row for row in kept])
        self._count += len(steps)

    def _search(self, steps: Steps, spelling: Floats, numbers: list[int]) -> None:
        of_signs = self._states.scores(steps)
        spelled = of_signs.max(axis=1, keepdims=True) + spelling[:, None].astype(of_signs.dtype)
        scores = np.hstack([of_signs, spelled.repeat(SIGN_PHASES, axis=1)])
        for name, search in self._searches.items():
            if name == BOOK and (spelling > 0).any():
                gaps = np.where(spelling[:, None] > 0, spelled, scores[:, :SHARED_STATES])
                search.advance(np.hstack([gaps, scores[:, SHARED_STATES:]]))
            else:
                search.advance(scores)
        self._steps.append(steps)
        self._scores.append(scores)
        self._numbers += numbers

    def _span(self, rows: Indices) -> Span:
        return self._links.span_of(self._numbers[rows[0]] * STEP_SECONDS, (self._numbers[rows[-1]] + 1) * STEP_SECONDS)

    def _read(self, rows: Indices, fits: Floats) -> Stretch | str:
        """What looked like spelling is a sign after all if it is one letter or digit, one that the wearer taught, or a
        shaken hand shape, as in BATHROOM, which reads as a few letters over and over.
        """
        assert self._spotter
        evidence, seconds = self._spotter.around(self._numbers[rows[0]], self._numbers[rows[-1]] + 1)
        stretch = self._decoder.reader.stretch(evidence, self._links.span_of(*seconds))
        sign = str(self._states.glosses[nearest := fits.argmax()])
        is_plain = fits[nearest] > PLAIN_FIT and len(sign) > 1
        is_own = self._states.topology.signs[nearest].endswith(OWN_MARK)
        repeats = len(set(stretch.signs)) < min(len(stretch.signs), SHAKEN_LETTERS + 1)
        is_shaken = repeats and not stretch.is_number and "".join(stretch.signs[:2]) != sign[:2]
        if len(stretch.signs) < 2 or (is_plain and (is_own or is_shaken)):
            return sign
        return replace(stretch, looks_like=sign) if is_plain else stretch

    def _rivals(self, fits: Floats) -> dict[str, float]:
        order = np.argsort(fits)[-RIVALS:]  # the best last, so that a gloss keeps the better of its two chains
        return dict(zip(self._states.glosses[order].tolist(), (fits.max() - fits[order]).tolist(), strict=True))

    def _resting_score(self) -> float:
        return float(sum(scores[:, 0].sum() for scores in self._scores))

    def _signs_in(self, signs: Sequence[str]) -> list[Indices]:
        """The steps of each sign. A state scores as the best of its variants' at that place, to spare trying each."""
        topology = self._decoder.topology
        chain, scores = next(topology.sentences(signs)), []
        for sign in signs:
            ways = topology.variants[sign]
            alike = [
                np.append(way[np.linspace(0, len(way) - 2, len(ways[0]) - 1).round().astype(int)], way[-1])
                for way in ways
            ]
            scores.append(np.max([columns_of(self._scores, way) for way in alike], axis=0))
        start, end = columns_of(self._scores, START), columns_of(self._scores, END)
        return Path.through(chain, np.hstack([start, *scores, end]), topology).signs


def _with_stand_ins(readings: Sequence[Hypothesis], stand_ins: Sequence[str]) -> list[Hypothesis]:
    """One for each SPELLED_WORD. A reading with some other number of them is left out, as they were not read."""
    kept: dict[tuple[str, ...], Hypothesis] = {}
    for reading in readings:
        if reading.signs.count(SPELLED_WORD) in (0, len(stand_ins)):
            following = iter(stand_ins)
            signs = tuple(next(following) if sign == SPELLED_WORD else sign for sign in reading.signs)
            kept.setdefault(signs, Hypothesis(signs, reading.score))
    return list(kept.values())
