"""5DT Data Glove 5, wired or wireless: five flex sensors and a tilt sensor, as raw counts from 0 to 255."""

import re
from enum import Enum, auto
from functools import reduce
from math import inf
from operator import xor

from device.protocols.decoder import Decoder, Discarded, Result, Sample

CHANNELS = ("thumb_flex", "index_flex", "middle_flex", "ring_flex", "little_flex", "pitch", "roll")
RESET, IDENTIFY, STREAM = b"A", b"G", b"D"
HEADER = b"\x80"
WIRELESS_IS_RIGHT = {b"\x01": True, b"\x40": False}
TRAILERS = (b"", b"\x55", *WIRELESS_IS_RIGHT)  # what follows a report's ninth byte
RESET_SECONDS, IDENTIFY_SECONDS, SILENT_SECONDS = 0.1, 0.25, 0.8
REPORTS_TO_LOCK, UNCHECKED_REPORTS_TO_LOCK = 5, 24
MAX_HELD_BYTES = 10 * UNCHECKED_REPORTS_TO_LOCK + 1
_IDENTITY = re.compile(rb"\ABR..(.).{27}|BR..(.).{11}[\0-\x7f]{16}", re.DOTALL)  # alone, or among reports
_DAMAGED = Discarded("the glove sends damaged reports")


class _Step(Enum):
    LISTENING = auto()
    RESETTING = auto()
    IDENTIFYING = auto()
    STREAMING = auto()


class FifthDimensionDecoder(Decoder):
    """A wired glove tells its hand only when asked. Until `outgoing` has asked, it is taken for a right one."""

    def __init__(self) -> None:
        self._reports = _Reports()
        self._step, self._step_at, self._heard_at = _Step.LISTENING, -inf, -inf
        self._heard = self._wireless = False
        self._right = True
        self._reply = b""

    def feed(self, chunk: bytes) -> list[Result]:
        if self._step is _Step.IDENTIFYING:
            self._reply += chunk[: MAX_HELD_BYTES - len(self._reply)]
        results: list[Result] = []
        for report in self._reports.feed(chunk):
            if report is None:
                results.append(_DAMAGED)
                continue
            self._heard, self._wireless = True, report[9:] in WIRELESS_IS_RIGHT
            if self._wireless or self._step in (_Step.LISTENING, _Step.STREAMING):
                flex = report[1:6] if WIRELESS_IS_RIGHT.get(report[9:], self._right) else report[5:0:-1]
                results.append(Sample(CHANNELS, tuple(map(float, flex + report[6:8]))))
        return results

    def outgoing(self, now: float) -> bytes:
        if self._heard:
            self._heard, self._heard_at = False, now
        waited, still_streaming = now - self._step_at, self._heard_at > self._step_at
        match self._step:
            case _ if self._wireless:
                return b""
            case _Step.LISTENING:
                return self._begin(_Step.RESETTING, now, RESET)
            case _Step.RESETTING if waited >= RESET_SECONDS:
                self._reply = b""
                return self._begin(_Step.IDENTIFYING, now, IDENTIFY)
            case _Step.IDENTIFYING if identity := _IDENTITY.search(self._reply):
                self._right = bool((identity[1] or identity[2])[0] & 1)
                if not still_streaming:
                    self._reports = _Reports(asked_for=True)
                return self._begin(_Step.STREAMING, now, STREAM)
            case _Step.IDENTIFYING if waited >= IDENTIFY_SECONDS:
                if still_streaming:  # it cannot hear us, but it works
                    return self._begin(_Step.STREAMING, now, STREAM)
                return self._begin(_Step.RESETTING, now, RESET)
            case _Step.STREAMING if min(waited, now - self._heard_at) >= SILENT_SECONDS:
                return self._begin(_Step.RESETTING, now, RESET)
        return b""

    def farewell(self) -> bytes:
        return b"" if self._wireless or self._step is _Step.LISTENING else RESET

    def _begin(self, step: _Step, now: float, command: bytes) -> bytes:
        self._step, self._step_at = step, now
        return command


class _Reports:
    """Finds the reports. Their header is also a common reading, so it must recur at a steady spacing.

    The checksum's rule is not known. One that fits makes for a quick lock and then shows up damage; a glove that
    fits none is merely watched for longer.
    """

    def __init__(self, asked_for: bool = False) -> None:
        self._held = b""
        self._asked_for, self._from_start = asked_for, True
        self._trailer: bytes | None = None  # known while locked
        self._checked = False

    def feed(self, chunk: bytes) -> list[bytes | None]:
        """Each report once the next has begun, and None wherever the lock is lost."""
        data, start, searched = self._held + chunk, 0, len(self._held)
        reports: list[bytes | None] = []
        while True:
            if self._trailer is None:
                searched = data.find(HEADER, searched) + 1
                if not searched:
                    break
                start = self._lock(data, start, searched - 1)
                continue
            end = start + 9 + len(self._trailer)
            if end >= len(data):
                break
            if data[end] == HEADER[0] and _fits(data[start:end], self._trailer, self._checked):
                reports.append(data[start:end])
                start = end
            else:
                reports.append(None)
                self._trailer, self._from_start = None, False
                start = searched = start + 1
        self._from_start &= len(data) - start <= MAX_HELD_BYTES
        self._held = data[start:][-MAX_HELD_BYTES:]
        return reports

    def _lock(self, data: bytes, start: int, end: int) -> int:
        """Locks on if a run of reports leads up to the header at `end`. Returns where the bytes still wanted start."""
        for size in (9, 10):
            for count, checked in (
                (REPORTS_TO_LOCK, True),
                (REPORTS_TO_LOCK, False),
                (UNCHECKED_REPORTS_TO_LOCK, False),
            ):
                first = end - count * size
                if first < start or data[first:end:size] != HEADER * count:
                    break
                run, at_start = data[first:end], self._from_start and first == 0
                if not _is_run(run, size, checked):
                    continue
                # A wrong baud rate, or a banner ruled with a UTF-8 dash, is rich in headers but poor in other values.
                evident = (checked or count > REPORTS_TO_LOCK) and len(set(run[size:-size])) > 3
                if (at_start and self._asked_for) or (evident and (at_start or not _has_rival(run, size, checked))):
                    self._trailer, self._checked = run[9:size], checked
                    return first
        return start


def _has_rival(run: bytes, size: int, checked: bool) -> bool:
    """Whether a reading that stays at 128, as on a level hand, would do as well for the header."""
    return any(_is_run(run[shift : shift - size], size, checked) for shift in range(1, size))


def _is_run(run: bytes, size: int, checked: bool) -> bool:
    trailer = run[9:size]
    return trailer in TRAILERS and all(_fits(run[at : at + size], trailer, checked) for at in range(0, len(run), size))


def _fits(report: bytes, trailer: bytes, checked: bool) -> bool:
    if report[:1] != HEADER or report[9:] != trailer:
        return False
    return not checked or report[8] in (reduce(xor, report[1:8]), sum(report[1:8]) & 0xFF)
