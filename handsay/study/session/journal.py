"""Writes to a participant's record, beside the loop, and only what they consented to."""

import queue
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from device.data.errors import HandsayError
from device.data.frames import Frames
from handsay.study.record import Entry, Event, Picture, Record

RETRY_SECONDS = 0.5
PATIENCE_SECONDS = 120  # at the end of a sitting, for someone to free some space
MOST_HELD_PICTURE_BYTES = 200_000_000

Stored = Future[bool]  # true once it is on disk, or false if there is no consent to keep it; an error if it was lost


class Journal:
    """`on_stored` is given events once they are on disk.

    `on_trouble` is told why entries cannot be written. Once they can, it is told of any pictures that were lost.
    """

    def __init__(
        self, record: Record, on_stored: Callable[[Sequence[Event]], None], on_trouble: Callable[[str], None]
    ) -> None:
        self.allowed: Collection[str] = ()
        self._record, self._on_stored, self._on_trouble = record, on_stored, on_trouble
        self._opened = time.monotonic()
        self._zero = self._opened - record.end_time()
        self._waiting: queue.SimpleQueue[tuple[Entry, Stored]] = queue.SimpleQueue()
        self._writer = ThreadPoolExecutor(1, "journal")
        self._held: list[tuple[Entry, Stored]] = []
        self._pictures_lost = 0
        self._trouble, self._closing = "", threading.Event()
        self._retrying = threading.Thread(target=self._retry, name="journal retries", daemon=True)
        self._retrying.start()

    def log_always(self, event: str, **data: object) -> None:
        """Writes an event that needs no consent: the enrolment, an answer about consent, or the debrief."""
        self._write(Event(self._now(), event, data))
        self.flush()

    def log(self, event: str, **data: object) -> Stored:
        return self.log_at(time.monotonic(), event, **data)

    def log_at(self, moment: float, event: str, **data: object) -> Stored:
        """`moment` is by time.monotonic(), and is kept within the sitting so far."""
        if "events" in self.allowed:
            return self._write(Event(min(max(self._opened, moment) - self._zero, self._now()), event, data))
        (unkept := Stored()).set_result(False)
        return unkept

    def frames(self, turn: int, frames: Frames) -> None:
        if len(frames):
            self._write((turn, replace(frames, times=frames.times - self._zero)))

    def picture(self, camera: str, jpeg: bytes) -> None:
        if "video" in self.allowed:
            self._write(Picture(self._now(), camera, jpeg))

    def flush(self) -> None:
        self._writer.submit(self._drain).result()

    def close(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.flush()
        while self._held and time.monotonic() < deadline:
            time.sleep(RETRY_SECONDS)
        self._closing.set()
        self._retrying.join()
        self._writer.shutdown()
        if self._held:
            lost = HandsayError(
                f"the last {len(self._held):,} entries of this sitting could not be saved in {self._record.folder}"
            )
            self._on_trouble(f"NOT SAVED: {lost}")
            for _, stored in self._held:
                stored.set_exception(lost)
            raise lost

    def _now(self) -> float:
        return time.monotonic() - self._zero

    def _write(self, entry: Entry) -> Stored:
        self._waiting.put((entry, stored := Stored()))
        self._writer.submit(self._drain)
        return stored

    def _drain(self) -> None:
        """What cannot be written is held, in order, and tried again."""
        self._held += [self._waiting.get() for _ in range(self._waiting.qsize())]
        if not self._held:
            return
        try:
            self._record.append(*(entry for entry, _ in self._held))
        except (HandsayError, OSError) as error:
            self._shed_pictures()
            trouble = f"NOT SAVED YET, and trying again: {error}"
        else:
            written, self._held = self._held, []
            trouble = f"Pictures lost for want of room: {self._pictures_lost:,}" * bool(self._pictures_lost)
            if events := [entry for entry, _ in written if isinstance(entry, Event)]:
                self._on_stored(events)
            for _, stored in written:
                stored.set_result(True)
        if trouble != self._trouble:
            self._trouble = trouble
            self._on_trouble(trouble)

    def _shed_pictures(self) -> None:
        kept, size = [], 0
        for entry, stored in self._held:
            size += len(entry.jpeg) if isinstance(entry, Picture) else 0
            if size <= MOST_HELD_PICTURE_BYTES or not isinstance(entry, Picture):
                kept.append((entry, stored))
        self._pictures_lost += len(self._held) - len(kept)
        self._held = kept

    def _retry(self) -> None:
        while not self._closing.wait(RETRY_SECONDS):
            self._writer.submit(self._drain)
