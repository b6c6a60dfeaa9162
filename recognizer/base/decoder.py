"""Frames in, sign sequences out, for the base model: the usual HMM search, over the encoder's steps."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from device.data.frames import Frames
from recognizer.arrays import Floats, Indices
from recognizer.base.doubt import LEAST_TRAVEL, is_doubtful, is_unexpected
from recognizer.base.encoder import SIGN_PHASES, STEP_SECONDS
from recognizer.base.letters.spotting import NOT_SPELLING, Spotter
from recognizer.base.lookalikes import unless_a_sign
from recognizer.base.model import BaseModel
from recognizer.base.passes import BOOK, StepPass
from recognizer.base.states import topology_of
from recognizer.base.stream import Steps, StepStream
from recognizer.base.windows import Linked, LinkStream
from recognizer.decoding import SPELLED_WORD, Decoded, Span, Stretch
from recognizer.grammars.graph import SignGraph
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis

RIVALS = 30
IDLE, IDLE_STEPS = 0.02, 12  # after so many steps that are so unlikely to be signing, more of them are passed over


class BaseDecoder:
    """A model with any number of named grammars. Steps are scored once for all of them.

    A grammar may hold SPELLED_WORD. The book's grammar then passes over a spelled word as it does over a pause.
    """

    def __init__(self, model: BaseModel, grammars: Mapping[str, SignGraph]) -> None:
        self.model, signs = model, model.states.topology
        self.spotting = [name for name, graph in grammars.items() if SPELLED_WORD in graph.signs]
        self.reader = model.reader if self.spotting else None
        self.topology = topology_of((*signs.signs, SPELLED_WORD), np.append(signs.lengths, SIGN_PHASES))
        self.networks = {name: Network(graph, self.topology) for name, graph in grammars.items()}
        self.expected = np.isin(
            model.states.glosses, grammars[BOOK].signs if BOOK in grammars else model.states.glosses
        )

    def begin(self, session: object = None) -> "BaseDecoding":
        """A camera does not drift as a glove does, so there is nothing for a session to learn."""
        return BaseDecoding(self)


class BaseDecoding:
    """One take. The search runs about two seconds behind the frames, and only those are left to do at the finish."""

    def __init__(self, decoder: BaseDecoder) -> None:
        model = decoder.model
        self._decoder, self._states = decoder, model.states
        self._links, self._stream = LinkStream(model.weights.gauge), StepStream(model.weights)
        self._spotter = Spotter(model.letters.network) if decoder.spotting else None
        self._pass = StepPass(self._states, decoder.topology, decoder.networks)
        self._numbers = [0]  # in the take, of each step that was searched
        self._count = self._idle = 0
        # Every sentence starts and ends in a gap, which a take that is cut close does not have.
        self._edge = Steps.of_rest(1, model.weights), np.full(1, NOT_SPELLING)
        self._pass.advance(*self._edge)

    def push(self, frames: Frames) -> None:
        if (linked := self._links.push(frames)) and len((searched := self._next_steps(linked))[0]):
            self._pass.advance(*searched)

    def so_far(self, grammar: str) -> Hypothesis | None:
        best = self._pass.best(grammar, 1)
        return best[0] if best and best[0].score > self._pass.resting_score else None

    def finish(self, wanted: int) -> Decoded:
        steps, spelling = self._next_steps(self._links.finish())
        self._pass.advance(Steps.joined([steps, self._edge[0]]), np.append(spelling, self._edge[1]))
        self._numbers.append(self._count)
        wanted = wanted if self._count > 1 else 0
        stretches = self._read_stretches()
        best = {name: self._pass.best(name, wanted) for name in self._decoder.networks}
        best = {name: _with_words_read(readings, len(stretches)) for name, readings in best.items()}
        if not (top := _top(readings[0] for readings in best.values() if readings)):
            return Decoded(best, doubtful=True)
        steps, reading = self._pass.steps, self._pass.reading(top.signs)
        rivals, still = list(map(self._rivals, reading.fits)), self._links.travel.palms < LEAST_TRAVEL
        if stretches:  # the signs' encoder cannot judge spelling, so only the phrases can judge this take
            return Decoded(best, still, rivals=rivals, stretches=stretches)
        in_book = next(iter(best.get(BOOK, [top])), None)
        phrase = self._pass.reading(in_book.signs) if in_book else None
        unexpected = is_unexpected(steps, reading, phrase, self._states, self._decoder.expected)
        return Decoded(best, still or is_doubtful(steps, reading), unexpected, rivals)

    def spans(self, signs: Sequence[str]) -> list[Span]:
        steps = (self._steps_in_take(rows) for rows in self._pass.reading(tuple(signs)).rows)
        return [self._links.span_of(first * STEP_SECONDS, end * STEP_SECONDS) for first, end in steps]

    def confirm(self, ways: Sequence[Sequence[str]]) -> None:
        """Signs are learned only by teaching."""

    def _next_steps(self, linked: Linked) -> tuple[Steps, Floats]:
        """Those that are worth searching, and how much each looks like spelling."""
        steps = self._stream.push(linked)
        spelling = self._spotter.push(linked, len(steps)) if self._spotter else np.full(len(steps), NOT_SPELLING)
        kept = np.zeros(len(steps), bool)
        for row, idle in enumerate(((steps.signing < IDLE) & (spelling < 0)).tolist()):
            self._idle = self._idle + 1 if idle else 0
            kept[row] = self._idle <= IDLE_STEPS
        self._numbers += (self._count + np.flatnonzero(kept)).tolist()
        self._count += len(steps)
        return steps[kept], spelling[kept]

    def _read_stretches(self) -> list[Stretch]:
        """The spelled words of the best reading.

        Where one turns out to be a sign, the take is searched again with no spelling there, under every grammar.
        """
        while self._count > 1:
            top = _top(each for name in self._decoder.spotting for each in self._pass.best(name, 1))
            if not top or SPELLED_WORD not in top.signs:
                break
            reading = self._pass.reading(top.signs)
            places = (at for at, sign in enumerate(top.signs) if sign == SPELLED_WORD)
            stretches = {at: self._stretch(reading.rows[at], reading.fits[at]) for at in places}
            signed = [reading.rows[at] for at, stretch in stretches.items() if not stretch]
            if not signed:
                return list(filter(None, stretches.values()))
            if not self._pass.rule_out_spelling(np.concatenate(signed)):
                break
        return []

    def _stretch(self, rows: Indices, fits: Floats) -> Stretch | None:
        assert self._spotter and self._decoder.reader
        evidence, seconds = self._spotter.around(*self._steps_in_take(rows))
        stretch = self._decoder.reader.stretch(self._decoder.reader.segments(evidence), self._links.span_of(*seconds))
        return unless_a_sign(stretch, self._states.topology.signs[fits.argmax()], fits.max())

    def _steps_in_take(self, rows: Indices) -> tuple[int, int]:
        return self._numbers[rows[0]], self._numbers[rows[-1]] + 1

    def _rivals(self, fits: Floats) -> dict[str, float]:
        nearest = np.argpartition(fits, -RIVALS)[-RIVALS:]
        order = nearest[np.argsort(fits[nearest])]  # the best last, so that a gloss keeps the better of its two chains
        return dict(zip(self._states.glosses[order].tolist(), (fits.max() - fits[order]).tolist(), strict=True))


def _top(readings: Iterable[Hypothesis]) -> Hypothesis | None:
    return max(readings, key=lambda each: (SPELLED_WORD in each.signs, each.score), default=None)


def _with_words_read(readings: list[Hypothesis], words: int) -> list[Hypothesis]:
    """Only the best reading's spelled words were read, so a reading with another number of them is left out."""
    return [each for each in readings if each.signs.count(SPELLED_WORD) in (0, words)]
