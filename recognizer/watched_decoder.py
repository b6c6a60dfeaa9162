"""Puts a wearing's watch in front of any decoder of a glove's signs."""

from collections.abc import Sequence
from dataclasses import replace

from device.data.frames import Frames
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.decoding import Decoded, Decoder, Span
from recognizer.model import Model
from recognizer.search.viterbi import Hypothesis


class WatchedDecoder:
    def __init__(self, model: Model, decoder: Decoder) -> None:
        self._model, self._decoder = model, decoder

    def begin(self, session: SessionAdaptation | None) -> "WatchedDecoding":
        return WatchedDecoding(self._decoder, session or SessionAdaptation(self._model))


class WatchedDecoding:
    """A take that shows how to mend the glove is decoded again, mended."""

    def __init__(self, decoder: Decoder, session: SessionAdaptation) -> None:
        self._decoder, self._session = decoder, session
        if session.glove.catch_up():
            session.begin_afresh()
        self._decoding = decoder.begin(session)
        self._pieces: list[Frames] = []

    def push(self, frames: Frames) -> None:
        self._pieces.append(frames)
        self._decoding.push(frames)

    def so_far(self, grammar: str) -> Hypothesis | None:
        return self._decoding.so_far(grammar)

    def finish(self, wanted: int) -> Decoded:
        glove = self._session.glove
        if self._pieces and glove.see(Frames.joined(self._pieces)):
            self._session.begin_afresh()
            self._decoding = self._decoder.begin(self._session)
            for piece in self._pieces:
                self._decoding.push(piece)
        decoded = self._decoding.finish(wanted)
        glove.note_rejection(decoded.doubtful)
        return replace(decoded, doubtful=decoded.doubtful or glove.doubtful, trouble=glove.trouble)

    def spans(self, signs: Sequence[str]) -> list[Span]:
        return self._decoding.spans(signs)

    def confirm(self, ways: Sequence[Sequence[str]]) -> Evidence | None:
        return None if self._session.glove.doubtful else self._decoding.confirm(ways)
