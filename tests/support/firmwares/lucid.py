"""A LucidGlove. With force feedback it waits for the host after each line; without, it streams freely."""

from collections import deque

import numpy as np

from device.hand import CURLS
from device.simulation.motion import Poses

SERIAL_TIMEOUT_SECONDS = 1.0
SERVO_COMMAND_BYTES = 5
RECEIVE_BUFFER_LINES = 64


class LucidFirmware:
    """Put H, J, K or N in `held` to hold that button. `servo_commands` collects the lines that moved the servos."""

    def __init__(
        self,
        poses: Poses,
        *,
        legacy: bool = False,
        force_feedback: bool = True,
        splay: bool = False,
        full_scale: int = 4095,
        rate_hz: float = 200,
        noise: float = 0.002,  # of a finger's whole travel
    ) -> None:
        self._poses, self._legacy, self._force_feedback, self._splay = poses, legacy, force_feedback, splay
        self._full_scale, self._period = full_scale, 1 / rate_hz
        self.held: set[str] = set()
        self.servo_commands: list[bytes] = []
        self._least, self._most = np.full(5, np.inf), np.full(5, -np.inf)
        self._noise, self._rng = noise, np.random.default_rng(0)
        self._unfinished = b""
        self._answers: deque[float] = deque(maxlen=RECEIVE_BUFFER_LINES)
        self._sent_at: float | None = None

    def receive(self, data: bytes, now: float) -> None:
        if self._force_feedback:
            *lines, self._unfinished = (self._unfinished + data).split(b"\n")
            self._answers += [now] * len(lines)
            self.servo_commands += [line for line in lines if len(line) >= SERVO_COMMAND_BYTES]

    def transmit(self, now: float) -> list[bytes]:
        lines: list[bytes] = []
        while True:
            if self._sent_at is None:
                self._sent_at = now
            else:
                ready_at = self._sent_at + SERIAL_TIMEOUT_SECONDS * self._force_feedback
                if answered := bool(self._answers) and self._answers[0] <= ready_at:
                    ready_at = max(self._sent_at, self._answers[0])
                if ready_at + self._period > now:
                    return lines
                if answered:
                    self._answers.popleft()
                self._sent_at = ready_at + self._period
            lines.append(self._line(self._sent_at).encode() + b"\n")

    def _line(self, time: float) -> str:
        curls, half = self._curls(time), self._full_scale // 2
        gestures = {"I": curls[1], "L": sum(curls[1:]) / 4, "M": sum(curls[:2]) / 2}
        on = self.held | {key for key, level in gestures.items() if level > half}
        if self._legacy:
            return "&".join(map(str, [*curls, half, half, *(int(key in on) for key in "HIJKLM")]))
        numbers = zip("ABCDEFGP", [*curls, half, half, max(0, 2 * (curls[1] - half))], strict=True)
        splay = "".join(f"({key}B){half}" for key in "ABCDE") * self._splay
        return "".join(f"{key}{number}" for key, number in numbers) + "".join(sorted(on)) + splay

    def _curls(self, time: float) -> list[int]:
        """Scaled to the extremes seen since power-on. Until a finger has moved, those are its noise's."""
        curls = self._poses(np.array([time]))[0, CURLS] + self._rng.uniform(-self._noise, self._noise, 5)
        self._least, self._most = np.minimum(self._least, curls), np.maximum(self._most, curls)
        span = self._most - self._least
        shares = np.divide(curls - self._least, span, out=np.full(5, 0.5), where=span > 0)
        return [int(share * self._full_scale) for share in shares]
