"""All that training and search need to know of a frame scorer."""

from typing import Protocol

from recognizer.arrays import Floats, Indices


class FrameScorer(Protocol):
    def score(self, features: Floats, states: Indices | slice = ...) -> Floats:
        """How well each frame fits each of `states` (all by default): (frames, states), finite, in logs."""
