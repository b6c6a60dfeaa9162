"""From tracks to a point on a sphere for each step of time, near the prototype of the sign that is being made."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.features import features_of
from recognizer.base.points import TINY
from recognizer.base.tracks import RATE_HZ, Tracks

STRIDE, KERNEL = 2, 5  # frames in a step, and steps that a block sees
STEP_SECONDS = STRIDE / RATE_HZ
GAP, SIGN_PHASES = 0, 3  # a step lies between signs, or in the first, middle or last part of one
EXTRA_OUTPUTS = 1 + SIGN_PHASES + 1  # the phases, and the log odds that the right hand is dominant

Layer = tuple[Floats, Floats]  # weights and biases


@dataclass(frozen=True, eq=False)
class Encoder:
    shape: tuple[Layer, Layer]  # both hands go through the same layers
    places: Layer
    stem: Layer
    blocks: tuple[tuple[Floats, Layer, Layer], ...]  # each channel's taps over time, and a perceptron
    out: Layer

    @property
    def reach(self) -> int:
        """The steps on either side that a step's output depends on."""
        return len(self.blocks) * (KERNEL // 2)

    def outputs(self, tracks: Tracks, first_frame: int = 0) -> tuple[Floats, Floats]:
        """A batch of tracks to (rows, steps, embedding + EXTRA_OUTPUTS), and the details that the first block is given.

        Frames before the first are only history.
        """
        shapes, places = (np.moveaxis(each[..., first_frame:], 0, -1) for each in features_of(tracks))
        right, left = through(self.shape[1], np.maximum(through(self.shape[0], shapes), 0))
        frames = np.maximum(np.concatenate([right, left, through(self.places, places)], axis=-1), 0)
        frames = padded(frames, 0, -frames.shape[1] % STRIDE)
        steps = details = normed(through(self.stem, frames.reshape(len(frames), -1, STRIDE * frames.shape[-1])))
        for taps, up, down in self.blocks:
            around = padded(steps, KERNEL // 2, KERNEL // 2)
            mixed = np.einsum("rsck,kc->rsc", np.lib.stride_tricks.sliding_window_view(around, KERNEL, axis=1), taps)
            steps = steps + through(down, np.maximum(through(up, normed(mixed)), 0))
        return through(self.out, normed(steps)), details


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + TINY)


def through(layer: Layer, values: Floats) -> Floats:
    return (values.reshape(-1, values.shape[-1]) @ layer[0] + layer[1]).reshape(*values.shape[:-1], -1)


def padded(values: Floats, before: int, after: int) -> Floats:
    longer = np.zeros((len(values), before + values.shape[1] + after, values.shape[2]), values.dtype)
    longer[:, before : before + values.shape[1]] = values
    return longer


def normed(steps: Floats) -> Floats:
    centred = steps - steps.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + 1e-5)
