"""A home-made glove that prints a line per sample: five flex sensors, after a boot banner."""

import numpy as np

from device.hand import CURLS
from device.simulation.motion import Poses
from tests.support.firmwares.parts import SampleClock

BANNER = b"rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\nSIMULATED glove, 5 sensors at 50 Hz\r\n"
RATE_HZ = 50


class TextFirmware:
    """`line` is a format string, of the five counts by place and the milliseconds since boot as `ms`."""

    def __init__(self, poses: Poses, line: str = "{0},{1},{2},{3},{4}\r\n") -> None:
        self._poses, self._line = poses, line
        self._booted_at: float | None = None
        self._clock = SampleClock(RATE_HZ)

    def receive(self, data: bytes, now: float) -> None:
        """It never listens."""

    def transmit(self, now: float) -> list[bytes]:
        if self._booted_at is None:
            self._booted_at = now
            return [BANNER]
        times = self._clock.due(now) - self._booted_at
        counts = np.rint(300 + 400 * self._poses(times)[:, CURLS]).astype(int)
        return [
            self._line.format(*row, ms=round(1000 * time)).encode() for time, row in zip(times, counts, strict=True)
        ]
