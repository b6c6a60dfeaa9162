"""An AcceleGlove, which is silent unless polled."""

from collections import deque

import numpy as np

from device.simulation.motion import Poses
from device.simulation.sensors import COUNTS_PER_G, ZERO_G_COUNTS, felt

REAL_SIGNS = np.array([1] * 15 + [-1, 1, -1])  # the palm's sensor is mounted the other way up


class AcceleGloveFirmware:
    def __init__(
        self, poses: Poses, *, rate_hz: float = 35, separator: bytes = b" ", ending: bytes = b"\r\n", signs=REAL_SIGNS
    ) -> None:
        self._signs = signs
        self._poses, self._reply_seconds, self._separator, self._ending = poses, 1 / rate_hz, separator, ending
        self._replies_due: deque[float] = deque()

    def receive(self, data: bytes, now: float) -> None:
        for _ in range(data.count(b"w")):
            free_at = max(now, self._replies_due[-1]) if self._replies_due else now
            self._replies_due.append(free_at + self._reply_seconds)

    def transmit(self, now: float) -> list[bytes]:
        replies = []
        while self._replies_due and self._replies_due[0] <= now:
            counts = ZERO_G_COUNTS + COUNTS_PER_G * self._signs * felt(
                self._poses, np.array([self._replies_due.popleft()])
            )
            replies.append(self._separator.join(b"%d" % n for n in counts[0].round().clip(0, 1023)) + self._ending)
        return replies
