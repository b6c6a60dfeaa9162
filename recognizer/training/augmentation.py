"""Frames in their context, as another day or another wearer might have given them."""

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.drift import Drift
from recognizer.recipe import Recipe
from recognizer.scoring.encoder import EncoderInput
from recognizer.training.sentences import Sentences

POOL = 1 << 21
VARIATIONS = 4096


class Augmenter:
    def __init__(self, sentences: Sentences, states: Indices, input: EncoderInput, recipe: Recipe, seed: int) -> None:
        self.input, self._recipe = input, recipe
        self._inputs = input.rows(sentences.features)
        self._firsts, self._lasts = (
            sentences.by_frame(sentences.firsts[:-1]),
            sentences.by_frame(sentences.firsts[1:] - 1),
        )
        self._present = np.asarray(~np.isnan(sentences.features[:, input.columns]).all(axis=1))
        self.rng = np.random.default_rng(seed)
        self._normals = self.rng.standard_normal(POOL, np.float32)
        self._variations = self._differences_within(states)

    def normal(self, *shape: int) -> Floats:
        """A slice of a ready pool, since drawing afresh would take longer than the network does."""
        size = int(np.prod(shape))
        first = self.rng.integers(max(POOL - size, 1))
        return np.resize(self._normals, shape) if size > POOL else self._normals[first : first + size].reshape(shape)

    def present(self, frames: Indices) -> Indices:
        """Those that have this source, if any do."""
        return frames[self._present[frames]] if self._present[frames].any() else frames

    def windows(self, frames: Indices) -> Floats:
        """(frames, context x columns)."""
        rng, count, channels = self.rng, len(frames), self._inputs.shape[1] // 2
        recipe, context, reach = self._recipe, self.input.context, self.input.reach
        tempo = np.exp(recipe.tempo * self.normal(count, 1))
        rows = frames[:, None] + np.rint(context * tempo + recipe.jitter * self.normal(count, len(context))).astype(
            np.intp
        )
        rows = np.clip(rows, self._firsts[frames, None], self._lasts[frames, None])
        for side in (-1, 1):
            swapped = (rng.random((count, 1)) < recipe.other_neighbours) & (
                side * context >= rng.integers(reach // 3 or 1, max(reach, 1) + 1, (count, 1))
            )
            rows = np.where(
                swapped, (rng.integers(len(self._inputs), size=(count, 1)) + context) % len(self._inputs), rows
            )
        windows = self._inputs[rows].reshape(count, len(context), 2, channels)
        windows *= 1 + recipe.gain * self.normal(count, 1, 1, channels)
        windows[:, :, 1] *= tempo[:, :, None]
        leak = self.normal(channels, channels) * np.float32(recipe.crosstalk / np.sqrt(channels))
        windows += (windows.reshape(-1, channels) @ leak).reshape(windows.shape)
        windows[:, :, 0] += recipe.offset * self.normal(count, 1, channels)
        variations = self._variations[rng.integers(VARIATIONS, size=count)].reshape(windows.shape)
        windows += recipe.variation * self.normal(count, 1, 1, 1) * variations
        windows += recipe.noise * self.normal(*windows.shape)
        windows *= rng.random((count, 1, 1, channels), np.float32) > recipe.dead_sensors
        return windows.reshape(count, -1)

    def _differences_within(self, states: Indices) -> Floats:
        """Between the windows of two frames of one state: how signing really varies, which any sign can borrow."""
        frames = self.rng.permutation(self.present(np.arange(len(states))))
        frames = frames[np.argsort(states[frames], kind="stable")]
        places = self.rng.integers(len(frames), size=VARIATIONS)
        one, other = frames[places], frames[places - 1]
        pairs = np.array([one, np.where(states[one] == states[other], other, one)])[..., None]
        first, second = self._inputs[np.clip(pairs + self.input.context, self._firsts[pairs], self._lasts[pairs])]
        return (first - second) * np.float32(0.5**0.5)


def another_day(features: Floats, recipe: Recipe, rng: np.random.Generator) -> Floats:
    """One take's features, with each channel's gain and offset changed."""
    gains, offsets = rng.normal([[1], [0]], [[recipe.gain], [recipe.offset]], (2, features.shape[1] // 2))
    return Drift(gains, offsets).undo(features)
