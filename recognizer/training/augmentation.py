"""Frames in their context, as another day or another wearer might have given them."""

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.drift import Drift
from recognizer.scoring.encoder import CONTEXT

# Standard deviations, on features of unit variance.
GAIN, OFFSET, NOISE = 0.12, 0.27, 0.2
CROSSTALK = 0.1  # channels leak into each other, as when a sensor is turned
TEMPO, JITTER = 0.33, 0.4
OTHER_NEIGHBOUR_SHARE = 0.5  # of each side's far context, swapped for another take's: any sign may follow any
DEAD_SENSOR_SHARE = 0.02
POOL = 1 << 21


class Augmenter:
    """`inputs` are all takes' rows end to end, and `firsts` and `lasts` the bounds of each row's take."""

    def __init__(self, inputs: Floats, firsts: Indices, lasts: Indices, seed: int) -> None:
        self._inputs, self._firsts, self._lasts = inputs, firsts, lasts
        self.chance = np.random.default_rng(seed)
        self._normals = self.chance.standard_normal(POOL, np.float32)

    def normal(self, *shape: int) -> Floats:
        """A slice of a ready pool, since drawing afresh would take longer than the network does."""
        size = int(np.prod(shape))
        first = self.chance.integers(max(POOL - size, 1))
        return np.resize(self._normals, shape) if size > POOL else self._normals[first : first + size].reshape(shape)

    def windows(self, frames: Indices) -> Floats:
        """(frames, context x columns)."""
        chance, count, channels = self.chance, len(frames), self._inputs.shape[1] // 2
        tempo = np.exp(TEMPO * self.normal(count, 1))
        rows = frames[:, None] + np.rint(CONTEXT * tempo + JITTER * self.normal(count, len(CONTEXT))).astype(np.intp)
        rows = np.clip(rows, self._firsts[frames, None], self._lasts[frames, None])
        for side in (-1, 1):
            swapped = (chance.random((count, 1)) < OTHER_NEIGHBOUR_SHARE) & (
                side * CONTEXT >= chance.integers(3, 10, (count, 1))
            )
            rows = np.where(
                swapped, (chance.integers(len(self._inputs), size=(count, 1)) + CONTEXT) % len(self._inputs), rows
            )
        windows = self._inputs[rows].reshape(count, len(CONTEXT), 2, channels)
        windows *= 1 + GAIN * self.normal(count, 1, 1, channels)
        windows[:, :, 1] *= tempo[:, :, None]
        leak = self.normal(channels, channels) * np.float32(CROSSTALK / np.sqrt(channels))
        windows += (windows.reshape(-1, channels) @ leak).reshape(windows.shape)
        windows[:, :, 0] += OFFSET * self.normal(count, 1, channels)
        windows += NOISE * self.normal(*windows.shape)
        windows *= chance.random((count, 1, 1, channels), np.float32) > DEAD_SENSOR_SHARE
        return windows.reshape(count, -1)


def another_day(features: Floats, chance: np.random.Generator) -> Floats:
    """One take's features, with each channel's gain and offset changed."""
    gains, offsets = chance.normal([[1], [0]], [[GAIN], [OFFSET]], (2, features.shape[1] // 2))
    return Drift(gains, offsets).undo(features)
