"""Recognises the take being signed, on a thread beside the loop."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from math import inf
from typing import Protocol

import numpy as np

from calibration.teaching.grading import MIN_FRAMES
from device.data.channels import GLOVE, Source, source_of
from device.data.errors import HandsayError
from device.data.frames import LONGEST_GAP_SECONDS, Frames
from device.gloves.advising import TOO_SLOW
from device.source import AS_TAUGHT, Advice
from phrasebook.book import Phrasebook
from phrasebook.reach import can_sign
from phrasebook.translator import Translation, Translator
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.decoding import Decoding
from recognizer.features import FeatureSpec
from recognizer.models import AnyModel
from ui.conversation.events import TOO_SHORT, Ranked, TakeFailed
from ui.conversation.learning import Learn, Unlearn

REHEARSED_SECONDS = 2
FRAMES_TO_TELL_RATE = 6


class PhraseSource(Protocol):
    """Whatever answers a take by posting Ranked or TakeFailed: the recognizer, or a wizard."""

    def get_ready(self, book: str) -> None: ...
    def begin(self, turn: int, book: str | None, again: bool) -> None: ...
    def push(self, frames: Frames) -> None: ...
    def finish(self) -> None: ...
    def confirm(self, text: str) -> None: ...
    def drop(self) -> None: ...


class Learner(Protocol):
    """Whatever changes the recognizer's model during a conversation, and posts SignsChanged."""

    def change(self, asked: Learn | Unlearn) -> None: ...
    def take_up(self, to_teach: Sequence[str] = ()) -> None: ...


class LiveRecognizer:
    """`session` adapts to how the glove sits today. `remember` saves what a confirmed take taught, for later days.

    With no model, or none for the book's phrases, a take gets an empty list and can still be learned from.
    """

    def __init__(
        self,
        model: AnyModel | None,
        books: Mapping[str, Phrasebook],
        session: SessionAdaptation | None,
        remember: Callable[[Evidence], None] | None,
        post: Callable[[object], None],
    ) -> None:
        self._remember, self._post = remember, post
        self._worker = ThreadPoolExecutor(1, "search")
        self._rehearsed: set[str] = set()
        self._frames: list[Frames] = []  # of the last phrase, until it is known whether to learn from it
        self._book: str | None = None  # none for a spelled word
        self._turn, self._in_take, self._last_frame_at = 0, False, inf
        self._glove_times: deque[float] = deque(maxlen=FRAMES_TO_TELL_RATE)
        self._take: tuple[Translator, Decoding] | None = None  # only the worker touches it
        self.use(model, books, session)

    def use(self, model: AnyModel | None, books: Mapping[str, Phrasebook], session: SessionAdaptation | None) -> None:
        """Once it is running, call this only `between_takes`."""
        self.model, self.session = model, session
        self._translator_for = cache(partial(_translator, model, books))
        self._sources = set(map(source_of, model.inputs.channels)) if model else set(Source)
        self._longest_gap = max(LONGEST_GAP_SECONDS, 4 / model.inputs.sensor_hz) if model else LONGEST_GAP_SECONDS
        for book in tuple(self._rehearsed):
            self._translator_for(book)

    def between_takes(self, job: Callable[[], None]) -> None:
        """Run the job on the search thread. A take that begins meanwhile waits for it."""
        self._submit(job)

    def last_take(self) -> Frames | None:
        """Hand the last phrase's frames over, and forget them."""
        frames, self._frames = self._frames, []
        return Frames.joined(frames).in_order() if frames else None

    def get_ready(self, book: str) -> None:
        if book not in self._rehearsed:
            self._rehearsed.add(book)
            self._worker.submit(self._rehearse, book)

    def begin(self, turn: int, book: str | None, again: bool) -> None:
        """With no book, the take is a spelled word."""
        self._turn, self._in_take, self._last_frame_at = turn, True, inf
        self._book = book
        if book:
            self._frames = []
        self._submit(self._begin, book)

    def push(self, frames: Frames) -> None:
        """Frames outside a take are not kept."""
        if of_glove := source_of(frames.channels[0]) == GLOVE:
            self._glove_times.extend(frames.times[-FRAMES_TO_TELL_RATE:].tolist())
        if not self._in_take or self._sources.isdisjoint(map(source_of, frames.channels)):
            return
        gap, self._last_frame_at = frames.times[0] - self._last_frame_at, frames.times[-1]
        if gap > self._longest_gap:
            slow = of_glove and self._is_always_slow()
            self._post(
                TakeFailed(self._turn, TOO_SLOW if slow else f"the camera or glove stopped for {gap:.1f} seconds")
            )
            self.drop()
        else:
            if self._book:
                if of_glove:
                    self._rename_earlier(frames.channels)
                self._frames.append(frames)
            self._submit(self._push, frames)

    def finish(self) -> None:
        if self._in_take:
            self._submit(self._finish, self._turn, sum(map(len, self._frames)))
        self._in_take = False

    def confirm(self, text: str) -> None:
        """Learn from the last take, now that the wearer has said what it meant, and then let it go."""
        self._frames = []
        self._submit(self._learn, text)

    def drop(self) -> None:
        self._in_take, self._frames = False, []
        self._submit(self._forget_take)

    def close(self) -> None:
        self._worker.shutdown()

    def _rename_earlier(self, channels: tuple[str, ...]) -> None:
        """A glove's header line may come in the middle of a take, whose numbers were named by their places so far."""
        last = next(
            (each.channels for each in reversed(self._frames) if source_of(each.channels[0]) == GLOVE), channels
        )
        if last != channels and sorted(last) == sorted(channels):
            self._frames = [
                replace(each, channels=channels) if each.channels == last else each for each in self._frames
            ]
            self._submit(self._begin, self._book)
            for each in self._frames:
                self._submit(self._push, each)

    def _is_always_slow(self) -> bool:
        """A glove that sends too slowly has a long gap among its very first frames, or several among its latest."""
        gaps = np.diff(self._glove_times)
        return len(self._glove_times) < FRAMES_TO_TELL_RATE or (gaps > self._longest_gap / 2).sum() > 1

    def _rehearse(self, book: str) -> None:
        """Much is worked out on first use, which the first real take should not wait for."""
        if not (translator := self._translator_for(book)):
            return
        inputs = translator.model.inputs
        usual = inputs.centre if isinstance(inputs, FeatureSpec) else np.linspace(0.4, 0.6, len(inputs.channels))
        times = np.arange(0, REHEARSED_SECONDS, 1 / inputs.sensor_hz)
        translator.translate(Frames(inputs.channels, times, np.tile(usual, (len(times), 1)).astype(float)))

    def _begin(self, book: str | None) -> None:
        translator = self._translator_for(book)
        self._take = (translator, translator.begin(self.session)) if translator else None

    def _forget_take(self) -> None:
        self._take = None

    def _push(self, frames: Frames) -> None:
        if self.model:
            self.model.inputs.require(frames.channels, f"The {source_of(frames.channels[0])}")
        if self._take:
            self._take[1].push(frames)

    def _finish(self, turn: int, frame_count: int) -> None:
        if self._take:
            translation = self._take[0].finish(self._take[1])
            self._post(Advice(AS_TAUGHT, translation.glove))
            self._post(Ranked(turn, translation))
        elif frame_count >= MIN_FRAMES:
            self._post(Ranked(turn, Translation((), (), rejected=True)))
        else:
            self._post(TakeFailed(turn, TOO_SHORT))

    def _learn(self, text: str) -> None:
        take, self._take = self._take, None
        if take and (evidence := take[0].confirm(take[1], text)) and self._remember:
            self._remember(evidence)

    def _submit(self, job: Callable[..., None], *arguments: object) -> None:
        turn = self._turn

        def guarded() -> None:
            try:
                job(*arguments)
            except Exception as error:  # the wearer must never be left waiting for a list
                reason = str(error) if isinstance(error, HandsayError) else f"Recognition failed: {error!r}"
                self._post(TakeFailed(turn, reason))

        self._worker.submit(guarded)


def _translator(model: AnyModel | None, books: Mapping[str, Phrasebook], book: str | None) -> Translator | None:
    if not model or (book and not can_sign(books[book], model)):
        return None
    return Translator(model, books[book] if book else None, spelling=not book)
