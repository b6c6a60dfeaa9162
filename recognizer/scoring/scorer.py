"""The weighted sum of all the streams' scores."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.scoring.encoder import CONTEXT, REACH, Encoder
from recognizer.scoring.gaussians import Gaussians

FRAMES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Stream:
    name: str
    weight: float
    gaussians: Gaussians
    learned: bool = False  # it is an encoder's output, and each state has a mean of its own in it


@dataclass(frozen=True, eq=False)
class Scorer:
    """An observation is a frame's features, followed by each encoder's description of it."""

    streams: tuple[Stream, ...]
    encoders: tuple[Encoder, ...] = ()

    @property
    def reach(self) -> int:
        """How many frames before and after it an observation depends on."""
        return REACH if self.encoders else 0

    def observe(
        self, features: Floats, rows: Indices | None = None, firsts: Indices | int = 0, ends: Indices | None = None
    ) -> Floats:
        """At those rows, or at all. If `features` holds several takes, `firsts` and `ends` bound each row's own."""
        rows = np.arange(len(features)) if rows is None else rows
        if not self.encoders:
            return features[rows]
        windows = np.clip(rows + CONTEXT[:, None], firsts, (len(features) if ends is None else ends) - 1).T
        around = features[windows]
        return np.hstack([features[rows], *(encoder.encode(around) for encoder in self.encoders)], dtype=np.float32)

    def score(self, observations: Floats, states: Indices | None = None) -> Floats:
        """How well each frame fits each of `states` (all by default): (frames, states), finite, in logs."""
        if len(observations) > FRAMES_AT_ONCE:
            blocks = np.array_split(observations, len(observations) // FRAMES_AT_ONCE + 1)
            return np.concatenate([self.score(block, states) for block in blocks])
        first, *others = (each.weight * each.gaussians.log_densities(observations, states) for each in self.streams)
        return sum(others, first)
