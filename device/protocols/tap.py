"""Tap Strap in raw sensor mode: a stream from the fingers and one from the thumb's IMU, in g and degrees a second."""

from collections import deque
from math import inf
from operator import mul
from struct import Struct
from typing import NamedTuple

from device.protocols.decoder import Decoder, Discarded, Result, Sample

FINGERS = ("thumb", "index", "middle", "ring", "little")
KEYBOARD_MODE, CONTROLLER_MODE = bytes.fromhex("030c0000"), bytes.fromhex("030c0001")
RAW_MODE = bytes.fromhex("030c000a 04 03 02")  # the last three choose the scales below
REFRESH_SECONDS, SILENT_SECONDS = 5.0, 1.0
CLOCK_MASK = 0x7FFFFFFF
IMU_PERIOD_MS, MAX_SKEW_MS, ALONE_MS, MAX_GAP_MS = 5, 100, 250, 1000
MAX_WAITING = 128


class _Stream(NamedTuple):
    channels: tuple[str, ...]
    scales: tuple[float, ...]
    layout: Struct


class _Message(NamedTuple):
    ms: int
    values: tuple[float, ...]


_IMU = _Stream(
    ("gyro_x", "gyro_y", "gyro_z", "acc_x", "acc_y", "acc_z"), (0.0175,) * 3 + (0.000122,) * 3, Struct("<I6h")
)
_FINGERS = _Stream(
    tuple(f"{finger}_acc_{axis}" for finger in FINGERS for axis in "xyz"), (0.03125,) * 15, Struct("<I15h")
)
_BOTH = _FINGERS.channels + _IMU.channels
_UNMATCHED = Discarded("the strap's fingers and IMU are out of step")


class TapDecoder(Decoder):
    def __init__(self) -> None:
        self._unfinished = b""
        self._padding = self._heard = self._greeted = False
        self._commanded_at = self._heard_at = -inf
        self._merger = _Merger()

    def feed(self, chunk: bytes) -> list[Result]:
        data, at = self._unfinished + chunk, 0
        results: list[Result] = []
        while not self._padding and len(data) - at >= 4:
            stream = _FINGERS if data[at + 3] & 0x80 else _IMU
            self._padding = not any(data[at : at + 4])
            if self._padding or len(data) - at < stream.layout.size:
                break
            head, *counts = stream.layout.unpack_from(data, at)
            results += self._merger.add(stream, _Message(head & CLOCK_MASK, tuple(map(mul, counts, stream.scales))))
            self._heard = True
            at += stream.layout.size
        self._unfinished = b"" if self._padding else data[at:]
        return results

    def end_packet(self) -> list[Result]:
        cut_short = any(self._unfinished)
        self._unfinished, self._padding = b"", False
        return [Discarded("the strap's messages arrive cut short")] if cut_short else []

    def outgoing(self, now: float) -> bytes:
        if not self._greeted:
            self._greeted = True
            return CONTROLLER_MODE  # a strap that was left in raw mode keeps its old scales until it leaves it
        if self._heard:
            self._heard, self._heard_at = False, now
        wait = SILENT_SECONDS if now - self._heard_at >= SILENT_SECONDS else REFRESH_SECONDS
        if now - self._commanded_at < wait:
            return b""
        self._commanded_at = now
        return RAW_MODE

    def farewell(self) -> bytes:
        return KEYBOARD_MODE


class _Merger:
    """Nothing says which streams a strap has. One that runs alone for a while is taken to be the only one."""

    def __init__(self) -> None:
        self._imu: deque[_Message] = deque(maxlen=MAX_WAITING)
        self._fingers: deque[_Message] = deque(maxlen=MAX_WAITING)
        self._channels: tuple[str, ...] = ()

    def add(self, stream: _Stream, message: _Message) -> list[Result]:
        own, other = (self._imu, self._fingers) if stream is _IMU else (self._fingers, self._imu)
        if own and not 0 <= message.ms - own[-1].ms <= MAX_GAP_MS:  # a reboot, or noise
            own.clear()
        own.append(message)
        if other and abs(message.ms - other[-1].ms) <= MAX_SKEW_MS:
            self._channels = _BOTH
        elif not self._channels and message.ms - own[0].ms >= ALONE_MS and len(own) >= ALONE_MS / IMU_PERIOD_MS / 2:
            self._channels = stream.channels
        if self._channels is _BOTH:
            return self._pairs()
        if self._channels is not stream.channels:
            return []
        results: list[Result] = [Sample(stream.channels, values, ms / 1000) for ms, values in own]
        own.clear()
        return results

    def _pairs(self) -> list[Result]:
        """Each message from the fingers, once the IMU has caught up, with the IMU's that is nearest in time."""
        imu, fingers = self._imu, self._fingers
        results: list[Result] = []
        while fingers and imu and fingers[0].ms - imu[-1].ms <= IMU_PERIOD_MS / 2:
            ms, values = fingers.popleft()
            while len(imu) > 1 and abs(imu[1].ms - ms) <= abs(imu[0].ms - ms):
                imu.popleft()
            near = abs(imu[0].ms - ms) <= MAX_SKEW_MS
            results.append(Sample(_BOTH, values + imu[0].values, ms / 1000) if near else _UNMATCHED)
        if len(fingers) == MAX_WAITING:
            fingers.popleft()
            results.append(_UNMATCHED)
        return results
