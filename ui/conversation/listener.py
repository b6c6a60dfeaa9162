"""Recognises the take being signed, on a thread beside the loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf

from device.frames import LONGEST_GAP_SECONDS, Frames
from phrasebook.translator import Translator
from recognizer import RecognizerError
from recognizer.confirmed import Confirmed
from recognizer.decoder import Decoding
from recognizer.wearing import Wearing
from ui.conversation.events import Ranked, TakeFailed


class Listener:
    def __init__(self, translator: Translator, post: Callable[[Ranked | TakeFailed], None]) -> None:
        self._translator, self._post = translator, post
        self._worker = ThreadPoolExecutor(1, "search")
        self._decoding: Decoding | None = None
        self._finished: Decoding | None = None
        self._turn = 0
        self._heard_until = inf
        self._longest_gap = max(LONGEST_GAP_SECONDS, 4 / translator.model.features.sensor_hz)

    def begin(self, turn: int, wearing: Wearing) -> None:
        self._turn, self._decoding = turn, self._translator.begin(wearing)
        self._heard_until = inf

    def hear(self, frames: Frames) -> None:
        """Frames outside a take are not kept."""
        if not self._decoding:
            return
        gap, self._heard_until = frames.times[0] - self._heard_until, frames.times[-1]
        if gap > self._longest_gap:
            self._post(TakeFailed(self._turn, f"the glove fell silent for {gap:.1f} seconds"))
            self.drop()
        else:
            self._submit(self._push, self._decoding, frames)

    def finish(self) -> None:
        if decoding := self._decoding:
            turn = self._turn
            self._submit(lambda: self._post(Ranked(turn, self._translator.finish(decoding))))
        self._decoding, self._finished = None, self._decoding

    def confirm(self, text: str, memory: Confirmed | None) -> None:
        """Learn from the last take, now that the wearer has said what it meant, and then let it go."""
        if decoding := self._finished:
            self._submit(self._learn, decoding, text, memory)
        self._finished = None

    def drop(self) -> None:
        self._decoding = self._finished = None

    def close(self) -> None:
        self._worker.shutdown()

    def _push(self, decoding: Decoding, frames: Frames) -> None:
        self._translator.model.features.require(frames.channels, "The glove")
        decoding.push(frames)

    def _learn(self, decoding: Decoding, text: str, memory: Confirmed | None) -> None:
        if (evidence := self._translator.confirm(decoding, text)) and memory:
            memory.add(evidence)

    def _submit(self, job: Callable[..., None], *arguments: object) -> None:
        turn = self._turn

        def guarded() -> None:
            try:
                job(*arguments)
            except Exception as error:  # the wearer must never be left waiting for a list
                reason = str(error) if isinstance(error, RecognizerError) else f"Recognition failed: {error!r}"
                self._post(TakeFailed(turn, reason))

        self._worker.submit(guarded)
