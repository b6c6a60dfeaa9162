"""Recognises the take being signed, on a thread beside the loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from device.frames import Frames
from phrasebook.translator import Translator
from recognizer import RecognizerError
from recognizer.decoder import Decoding
from ui.conversation.events import Ranked, TakeFailed


class Listener:
    def __init__(self, translator: Translator, post: Callable[[Ranked | TakeFailed], None]) -> None:
        self._translator, self._post = translator, post
        self._worker = ThreadPoolExecutor(1, "search")
        self._decoding: Decoding | None = None
        self._turn = 0

    def begin(self, turn: int) -> None:
        self._turn, self._decoding = turn, self._translator.begin()

    def hear(self, frames: Frames) -> None:
        """Frames outside a take are not kept."""
        if self._decoding:
            self._submit(self._push, self._decoding, frames)

    def finish(self) -> None:
        if decoding := self._decoding:
            turn = self._turn
            self._submit(lambda: self._post(Ranked(turn, self._translator.finish(decoding))))
        self.drop()

    def drop(self) -> None:
        self._decoding = None

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _push(self, decoding: Decoding, frames: Frames) -> None:
        self._translator.model.features.require(frames.channels, "The glove")
        decoding.push(frames)

    def _submit(self, job: Callable[..., None], *arguments: object) -> None:
        turn = self._turn

        def guarded() -> None:
            try:
                job(*arguments)
            except Exception as error:  # the wearer must never be left waiting for a list
                reason = str(error) if isinstance(error, RecognizerError) else f"Recognition failed: {error!r}"
                self._post(TakeFailed(turn, reason))

        self._worker.submit(guarded)
