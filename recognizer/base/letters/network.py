"""For each frame: which letter the right hand shows, whether one starts there, and whether it is spelling at all."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.encoder import KERNEL, Layer, normed, padded, through
from recognizer.base.letters.features import letter_features
from recognizer.base.letters.handshapes import HANDSHAPES
from recognizer.base.tracks import Tracks

DILATIONS = (1, 2, 3, 6)
REACH = sum(DILATIONS) * (KERNEL // 2)  # frames on either side that an output depends on: a second
RESTS, SIGNS, SPELLS = ACTIVITIES = range(3)
OUTPUTS = len(HANDSHAPES) + len(ACTIVITIES) + 1  # and the log odds that a letter starts


@dataclass(frozen=True, eq=False)
class LetterNetwork:
    shape: tuple[Layer, Layer]  # they began as the signs' encoder's layers for a hand's shape
    places: Layer
    blocks: tuple[tuple[Floats, Layer, Layer], ...]
    out: Layer

    def outputs(self, tracks: Tracks, first_frame: int = 0) -> tuple[Floats, Floats]:
        """A batch of tracks to (rows, frames, OUTPUTS), and each frame's own shape. Earlier frames are only history."""
        shapes, places = (np.moveaxis(each[..., first_frame:], 0, -1) for each in letter_features(tracks))
        own = normed(through(self.shape[1], np.maximum(through(self.shape[0], shapes), 0)))
        frames = own + through(self.places, places)
        for dilation, (taps, up, down) in zip(DILATIONS, self.blocks, strict=True):
            reach = dilation * (KERNEL // 2)
            windows = np.lib.stride_tricks.sliding_window_view(padded(frames, reach, reach), 2 * reach + 1, axis=1)
            mixed = np.einsum("rfck,kc->rfc", windows[..., ::dilation], taps)
            frames = frames + through(down, np.maximum(through(up, normed(mixed)), 0))
        return through(self.out, normed(frames)), own


@dataclass(frozen=True, eq=False)
class LetterWeights:
    network: LetterNetwork
    crf: Floats  # of the features in `segments`
