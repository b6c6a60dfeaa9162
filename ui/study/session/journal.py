"""Writes to a participant's record, beside the loop, and only what they consented to."""

import queue
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from device.frames import Frames
from ui.study import StudyError
from ui.study.record import Event, Picture, Record


class Journal:
    def __init__(self, record: Record, on_trouble: Callable[[str], None]) -> None:
        self.allowed: Collection[str] = ()
        self._record, self._on_trouble = record, on_trouble
        self._zero = time.monotonic() - record.end_time()
        self._waiting: queue.SimpleQueue[Event | Picture | tuple[int, Frames]] = queue.SimpleQueue()
        self._writer = ThreadPoolExecutor(1, "journal")

    def enrol(self, event: str, **data: object) -> None:
        """What must be kept whatever the answers: that they took part, and the answers themselves."""
        self._write(Event(self._now(), event, data)).result()

    def log(self, event: str, **data: object) -> None:
        if "events" in self.allowed:
            self._write(Event(self._now(), event, data))

    def frames(self, turn: int, frames: Frames) -> None:
        if len(frames):
            self._write((turn, replace(frames, times=frames.times - self._zero)))

    def picture(self, camera: str, jpeg: bytes) -> None:
        if "video" in self.allowed:
            self._write(Picture(self._now(), camera, jpeg))

    def flush(self) -> None:
        self._writer.submit(self._drain).result()

    def close(self) -> None:
        self._writer.shutdown()

    def _now(self) -> float:
        return time.monotonic() - self._zero

    def _write(self, entry: Event | Picture | tuple[int, Frames]) -> Future[None]:
        self._waiting.put(entry)
        return self._writer.submit(self._drain)

    def _drain(self) -> None:
        if entries := [self._waiting.get() for _ in range(self._waiting.qsize())]:
            try:
                self._record.append(*entries)
            except (StudyError, OSError) as error:
                self._on_trouble(f"NOT RECORDING: {error}")
