"""A simulated wearer of a glove with an accelerometer on each finger and on the palm, like an AcceleGlove."""

from collections.abc import Sequence

import numpy as np

from device.frames import Floats, Frames
from device.simulation.motion import ANGLES, CURLS, POSITION, key_poses, poses_at, seeded
from device.takes import NOT_SIGNING, SIMULATED_SIGNER_PREFIX, Take

SENSORS = ("thumb", "index", "middle", "ring", "little", "palm")
CHANNELS = tuple(f"{sensor}_{axis}" for sensor in SENSORS for axis in "xyz")
RATE_HZ = 35
GRAVITY = 9.81
ZERO_G_COUNTS, COUNTS_PER_G, NOISE_COUNTS = 330, 130, 3
FULL_CURL_RADIANS = 2.6


class SimulatedSigner:
    """`wearer` fixes the hand, the fit of the glove and the accent; `seed` what varies from take to take."""

    def __init__(self, wearer: int = 0, seed: int = 0) -> None:
        self.name = f"{SIMULATED_SIGNER_PREFIX}-{wearer}"
        body = seeded(self.name)
        self._tempo = body.uniform(0.85, 1.15)
        self._gains = COUNTS_PER_G * body.normal(1, 0.04, len(CHANNELS))
        self._offsets = body.normal(ZERO_G_COUNTS, 6, len(CHANNELS))
        self._chance = seeded(self.name, seed)
        self._takes_made = 0

    def take(self, signs: Sequence[str]) -> Take:
        """With no signs, a moment of rest."""
        chance = self._chance
        signed = [sign for sign in signs if sign != NOT_SIGNING]
        key_times, keys = key_poses(signed, self.name, self._tempo * chance.uniform(0.85, 1.15), chance)
        gaps = chance.uniform(0.6, 1.4, int(key_times[-1] * RATE_HZ)) / RATE_HZ
        times = (np.cumsum(gaps) - gaps[0]).round(4)
        step = 0.05
        before, poses, after = (poses_at(times + shift, key_times, keys) for shift in (-step, 0, step))
        acceleration = (before - 2 * poses + after)[:, POSITION] / step**2
        counts = self._offsets + self._gains * _felt(poses, acceleration)
        frames = Frames(CHANNELS, times, chance.normal(counts, NOISE_COUNTS).round())
        self._takes_made += 1
        return Take(f"{self.name}-{self._takes_made}", frames, tuple(signs) or (NOT_SIGNING,), self.name, hand="right")


def simulated_takes(sentences: Sequence[Sequence[str]], wearers: int, repeats: int = 1, seed: int = 0) -> list[Take]:
    signers = [SimulatedSigner(wearer, seed) for wearer in range(1, wearers + 1)]
    return [signer.take(signs) for signer in signers for _ in range(repeats) for signs in sentences]


def _felt(poses: Floats, acceleration: Floats) -> Floats:
    """Gravity and acceleration along each sensor's axes, in g: (frames, channels). Fingers point along y."""
    x, y, z = (acceleration / GRAVITY + [0, 0, 1]).T
    roll, pitch, yaw = poses[:, ANGLES].T
    x, y = _turned(x, y, yaw)
    y, z = _turned(y, z, pitch)
    z, x = _turned(z, x, roll)
    bends = np.column_stack([-FULL_CURL_RADIANS * poses[:, CURLS], np.zeros(len(poses))])
    y, z = _turned(y[:, None], z[:, None], bends)
    return np.stack([np.broadcast_to(x[:, None], y.shape), y, z], axis=2).reshape(len(poses), -1)


def _turned(first: Floats, second: Floats, angle: Floats) -> tuple[Floats, Floats]:
    return first * np.cos(angle) + second * np.sin(angle), second * np.cos(angle) - first * np.sin(angle)
