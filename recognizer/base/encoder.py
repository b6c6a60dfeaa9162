"""The signs' network. For each step of time it gives an embedding near the prototype of the sign being made."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.features import features_of
from recognizer.base.layers import Block, BlockStream, Layer, normed, rectified, through
from recognizer.base.tracks import RATE_HZ, Tracks

STRIDE = 2  # frames in a step
STEP_SECONDS = STRIDE / RATE_HZ
GAP, SIGN_PHASES = 0, 3  # a step lies between signs, or in the first, middle or last part of one
EXTRA_OUTPUTS = 1 + SIGN_PHASES + 1  # the phases, and the log odds that the right hand is dominant


@dataclass(frozen=True, eq=False)
class Encoder:
    shape: tuple[Layer, Layer]  # both hands go through the same layers
    places: Layer
    stem: Layer
    blocks: tuple[Block, ...]
    out: Layer

    def outputs(self, tracks: Tracks) -> tuple[Floats, Floats]:
        """A batch of whole takes to (rows, steps, embedding + EXTRA_OUTPUTS), and the first layers' details."""
        return self.stream().push(*self.inputs(tracks), last=True)

    def stream(self) -> BlockStream:
        return BlockStream(self.blocks, [1] * len(self.blocks), self.out)

    def inputs(self, tracks: Tracks, first_frame: int = 0) -> tuple[Floats, Floats]:
        """What to push into the stream for a batch of tracks. Frames before the first are only history."""
        shapes, places = (np.moveaxis(each, 0, -1) for each in features_of(tracks, first_frame))
        right, left = through(self.shape[1], rectified(through(self.shape[0], shapes)))
        frames = rectified(np.concatenate([right, left, through(self.places, places)], axis=-1))
        frames = np.concatenate([frames, np.zeros_like(frames[:, : -frames.shape[1] % STRIDE])], axis=1)
        steps = normed(through(self.stem, frames.reshape(len(frames), -1, STRIDE * frames.shape[-1])))
        return steps, steps
