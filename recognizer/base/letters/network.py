"""For each frame: which letter the right hand shows, whether one starts there, and whether it is spelling at all."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.layers import Block, BlockStream, Layer, normed, rectified, through
from recognizer.base.letters.features import letter_features
from recognizer.base.letters.handshapes import HANDSHAPES
from recognizer.base.tracks import Tracks

DILATIONS = (1, 2, 3, 6)  # so that an output depends on a second either side
RESTS, SIGNS, SPELLS = ACTIVITIES = range(3)
OUTPUTS = len(HANDSHAPES) + len(ACTIVITIES) + 1  # and the log odds that a letter starts


@dataclass(frozen=True, eq=False)
class LetterNetwork:
    shape: tuple[Layer, Layer]  # they began as the signs' encoder's layers for a hand's shape
    places: Layer
    blocks: tuple[Block, ...]
    out: Layer

    def outputs(self, tracks: Tracks) -> tuple[Floats, Floats]:
        """A batch of whole takes to (rows, frames, OUTPUTS), and the hand's shape in each frame alone."""
        return self.stream().push(*self.inputs(tracks), last=True)

    def stream(self) -> BlockStream:
        return BlockStream(self.blocks, DILATIONS, self.out)

    def inputs(self, tracks: Tracks, first_frame: int = 0) -> tuple[Floats, Floats]:
        """What to push into the stream for a batch of tracks. Frames before the first are only history."""
        shapes, places = (np.moveaxis(each, 0, -1) for each in letter_features(tracks, first_frame))
        looks = normed(through(self.shape[1], rectified(through(self.shape[0], shapes))))
        return looks + through(self.places, places), looks


@dataclass(frozen=True, eq=False)
class LetterWeights:
    network: LetterNetwork
    crf: Floats  # of the features in `segments`
