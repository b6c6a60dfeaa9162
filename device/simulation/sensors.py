"""What ideal sensors on a moving hand read, and when. Fingers point along y, and z leaves the back of the hand."""

import numpy as np

from device.frames import Floats
from device.hand import ANGLES, CURLS, POSITION, turned
from device.simulation.motion import Poses

GRAVITY = 9.81
ZERO_G_COUNTS, COUNTS_PER_G = 330, 130  # of an analogue accelerometer
FULL_CURL_RADIANS = 2.6
STEP_SECONDS = 0.05
THUMB, FINGERS, PALM = slice(0, 3), slice(0, 15), slice(15, 18)


class SampleClock:
    """Ticks steadily from the first time that it is asked."""

    def __init__(self, rate_hz: float) -> None:
        self._rate_hz, self._ticks = rate_hz, 0
        self._start: float | None = None

    def due(self, now: float) -> Floats:
        """The times of the ticks since the last call."""
        if self._start is None:
            self._start = now
        first, self._ticks = self._ticks, max(self._ticks, int((now - self._start) * self._rate_hz) + 1)
        return self._start + np.arange(first, self._ticks, dtype=float) / self._rate_hz


def felt(poses: Poses, times: Floats) -> Floats:
    """Gravity and acceleration along the axes of each finger and then the palm, in g: (times, 18)."""
    before, pose, after = (poses(times + shift) for shift in (-STEP_SECONDS, 0, STEP_SECONDS))
    acceleration = (before - 2 * pose + after)[:, POSITION] / STEP_SECONDS**2
    x, y, z = seen_from_palm(acceleration / GRAVITY + [0, 0, 1], pose).T
    bends = np.column_stack([-FULL_CURL_RADIANS * pose[:, CURLS], np.zeros(len(pose))])
    y, z = turned(y[:, None], z[:, None], bends)
    return np.stack([np.broadcast_to(x[:, None], y.shape), y, z], axis=2).reshape(len(pose), PALM.stop)


def turning(poses: Poses, times: Floats) -> Floats:
    """The palm's angular rate about its own axes, in degrees a second: (times, 3)."""
    before, pose, after = (poses(times + shift)[:, ANGLES] for shift in (-STEP_SECONDS, 0, STEP_SECONDS))
    roll_rate, pitch_rate, yaw_rate = np.degrees(after - before).T / (2 * STEP_SECONDS)
    y, z = turned(np.zeros(len(times)), yaw_rate, pose[:, 1])
    z, x = turned(z, pitch_rate, pose[:, 0])
    return np.column_stack([x, y + roll_rate, z])


def seen_from_palm(vectors: Floats, pose: Floats) -> Floats:
    """Vectors in the room, along the palm's axes: (poses, 3)."""
    x, y, z = vectors.T
    roll, pitch, yaw = pose[:, ANGLES].T
    x, y = turned(x, y, yaw)
    y, z = turned(y, z, pitch)
    z, x = turned(z, x, roll)
    return np.column_stack([x, y, z])


def as_int16(counts: Floats) -> list[bytes]:
    """Each row as little-endian words, clipped as a sensor clips."""
    return [row.tobytes() for row in counts.round().clip(-32768, 32767).astype("<i2")]
