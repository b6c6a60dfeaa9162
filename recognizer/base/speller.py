"""The decoder for takes that hold nothing but letters or digits."""

from collections.abc import Mapping, Sequence

from device.data.frames import Frames
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.search import LetterGraph, best_spellings
from recognizer.base.letters.stream import LetterStream
from recognizer.base.model import BaseModel
from recognizer.base.windows import LinkStream
from recognizer.decoding import Decoded, Span, Stretch
from recognizer.grammars.graph import SignGraph
from recognizer.spelling.speller import SPELLED

LEAST_BUSY = 0.5  # the probability that a hand spells, in the frame where it is highest


class BaseSpeller:
    """With no grammars, it reads any letters, as the grammar SPELLED."""

    def __init__(self, model: BaseModel, grammars: Mapping[str, SignGraph] | None = None) -> None:
        self.model, self.reader = model, model.reader
        self.graphs = {name: LetterGraph(graph, model.letters.crf) for name, graph in (grammars or {}).items()}

    def begin(self, session: object = None) -> "BaseSpelling":
        return BaseSpelling(self)


class BaseSpelling:
    def __init__(self, speller: BaseSpeller) -> None:
        self._speller, self._reader = speller, speller.reader
        self._links = LinkStream(speller.model.weights.gauge)
        self._letters = LetterStream(speller.model.letters.network)
        self._stretch: Stretch | None = None

    def push(self, frames: Frames) -> None:
        if linked := self._links.push(frames):
            self._letters.push(linked)

    def so_far(self, grammar: str) -> None:
        """Nothing is shown before the end."""

    def finish(self, wanted: int) -> Decoded:
        self._letters.push(self._links.finish())
        evidence, graphs = self._letters.so_far, self._speller.graphs
        if len(evidence) < 2 or not self._links.travel.saw_a_hand:
            return Decoded({name: [] for name in graphs or [SPELLED]}, doubtful=True)
        segments = self._reader.segments(evidence)
        self._stretch = self._reader.stretch(segments, self._links.span_of(0, len(evidence) / LETTER_HZ))
        best = {name: best_spellings(segments.scores, graph, wanted) for name, graph in graphs.items()}
        is_idle = bool(evidence.busy.max() < LEAST_BUSY)
        return Decoded(best or {SPELLED: self._stretch.letters[:wanted]}, is_idle, stretches=[self._stretch])

    def spans(self, signs: Sequence[str]) -> list[Span]:
        return self._stretch.fit.spans(signs) if self._stretch else []

    def confirm(self, ways: Sequence[Sequence[str]]) -> None:
        """Nothing is learned from a spelled word."""
