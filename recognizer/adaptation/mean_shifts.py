"""How this wearer makes each state differently from the model. Only sums are kept, never a recording."""

import numpy as np

from recognizer.arrays import Floats, Indices, sums_by
from recognizer.scoring.scorer import Scorer

PRIOR_FRAMES = 4.0  # of the model's own, which hold each shift back
EXCUSED_SHARE = 0.5  # of a shift, in judging a take: it may have been learned from an untaught sign
MAX_FRAMES = 60.0  # of a state: older ones fade


class MeanShifts:
    """Shifts the states' means in the scorer's embedding."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._variances = scorer, scorer.embedded_variances
        self.states: Indices = np.empty(0, np.intp)  # those seen so far, in order
        self.counts: Floats = np.empty(0)
        self.sums: Floats = np.empty((0, len(self._variances)))
        self._terms: tuple[Floats, Floats] | None = None

    def add(self, observations: Floats, states: Indices) -> None:
        if not len(self._variances):
            return
        points, present = self._scorer.embedded(observations)
        self.merge(states, np.ones(len(states)), (points - self._scorer.embedded_states(states)) * present)

    def merge(self, states: Indices, counts: Floats, residuals: Floats) -> None:
        self.states, owners = np.unique(np.append(self.states, states), return_inverse=True)
        counts = sums_by(owners, np.append(self.counts, counts)[:, None], len(self.states))[:, 0]
        fading = np.minimum(1, MAX_FRAMES / counts)
        self.counts = counts * fading
        self.sums = sums_by(owners, np.concatenate([self.sums, residuals]), len(counts)) * fading[:, None]
        self._terms = None

    def apply(self, observations: Floats, scores: Floats, trusts: Floats | None = None) -> None:
        """Change the scores, in place, to what the shifted means would have given. `trusts` are by stream."""
        if not len(self.states):
            return
        if self._terms is None:
            shifts = self._shifts()
            self._terms = (
                shifts.T.astype(np.float32),
                (shifts * (self._scorer.embedded_states(self.states) + shifts / 2)).T.astype(np.float32),
            )
        points, present = self._scorer.embedded(observations)
        if trusts is not None:
            trusted = trusts[self._scorer.embedded_streams].astype(np.float32)
            points, present = points * trusted, present * trusted
        scores[:, self.states] += points @ self._terms[0] - present @ self._terms[1]

    def biases(self, observations: Floats, states: Indices) -> Floats:
        """The frames' mean residual, squared, against one ordinary frame's: in the encoders, and in the features."""
        if not len(self._variances):
            return np.zeros(2)
        points, present = self._scorer.embedded(observations)
        residuals = points - self._scorer.embedded_states(states)
        known = np.isin(states, self.states)
        residuals[known] -= EXCUSED_SHARE * self._shifts(self.states.searchsorted(states[known]))
        parts = np.array([~self._scorer.embedded_plain, self._scorer.embedded_plain])
        usual = parts @ (present.mean(axis=0) ** 2 * self._variances)
        return parts @ np.square((residuals * present).mean(axis=0)) / np.maximum(usual, 1e-9)

    def _shifts(self, rows: Indices | slice = slice(None)) -> Floats:
        return self.sums[rows] / (self.counts[rows] + PRIOR_FRAMES)[:, None]
