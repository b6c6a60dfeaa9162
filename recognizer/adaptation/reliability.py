"""How far to trust each source in this wearing, so that one that sits badly cannot spoil the other's work.

A source's shortfall is how much better its own best states fit than those that all sources together chose. It is
small while a source is only unsure, and large when it is sure of something else.
"""

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.scoring.scorer import Scorer

MEMORY = 0.85
USUAL_SHORTFALL = 5.0  # a frame, for a weight of 1. A wearing begins as if one take had it.
TOLERATED = 1.1  # times the least of the sources' shortfalls


class Reliability:
    def __init__(self, scorer: Scorer) -> None:
        self._usual = self.scorer = scorer  # the latter with today's weights
        sources = np.array([stream.source for stream in scorer.streams])
        self._members = np.unique(sources)[:, None] == sources
        self._shortfalls = np.full(len(self._members), USUAL_SHORTFALL)
        self.trusts: Floats = np.ones(len(sources))  # by stream

    def add(self, observations: Floats, states: Indices) -> None:
        """A take that lacks a source says nothing of how they compare."""
        if len(self._members) < 2:
            return
        weights = np.array([stream.weight for stream in self._usual.streams])
        shares = self._members * weights / (self._members @ weights)[:, None]
        by_stream = np.array([stream.gaussians.log_densities(observations) for stream in self._usual.streams])
        scores = np.tensordot(shares, by_stream, 1)
        shortfalls = (scores.max(axis=2) - scores[:, np.arange(len(states)), states]).mean(axis=1)
        if not scores.any(axis=(1, 2)).all():
            return
        self._shortfalls = MEMORY * self._shortfalls + shortfalls
        self.trusts = np.minimum(TOLERATED * self._shortfalls.min() / self._shortfalls, 1) ** 2 @ self._members
        self.scorer = self._usual.weighted(weights * self.trusts)
