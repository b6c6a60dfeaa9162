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
        self.states: Indices = np.empty(0, np.intp)  # those seen so far, in the order in which they came
        self._row_of = np.full(scorer.state_count, -1)
        # A row for each of those states, and spare rows, so that a new state seldom means copying them all.
        self._counts: Floats = np.empty(0)
        self._sums: Floats = np.empty((0, len(self._variances)))
        self._terms: Floats = np.empty((0, 2 * len(self._variances)), np.float32)  # of each one's change of score

    @property
    def counts(self) -> Floats:
        return self._counts[: len(self.states)]

    @property
    def sums(self) -> Floats:
        return self._sums[: len(self.states)]

    def add(self, observations: Floats, states: Indices) -> None:
        if not len(self._variances):
            return
        points, present = self._scorer.embedded(observations)
        self.merge(states, np.ones(len(states)), (points - self._scorer.embedded_states(states)) * present)

    def merge(self, states: Indices, counts: Floats, residuals: Floats) -> None:
        seen, owners = np.unique(states, return_inverse=True)
        self._make_rows(seen[self._row_of[seen] < 0])
        rows = self._row_of[seen]
        totals = self.counts[rows] + np.bincount(owners, counts, len(seen))
        fading = np.minimum(1, MAX_FRAMES / totals)
        self.counts[rows] = totals * fading
        self.sums[rows] = (self.sums[rows] + sums_by(owners, residuals, len(seen))) * fading[:, None]
        if len(rows):
            shifts = self._shifts(rows)
            self._terms[rows] = np.hstack([shifts, -shifts * (self._scorer.embedded_states(seen) + shifts / 2)])

    def apply(
        self, observations: Floats, scores: Floats, trusts: Floats | None = None, among: Indices | None = None
    ) -> None:
        """Change the scores, in place, to what the shifted means would have given.

        `trusts` are by stream. The scores are of the states in `among`, or of all.
        """
        if not len(self.states):
            return
        points, present = self._scorer.embedded(observations)
        if trusts is not None:
            trusted = trusts[self._scorer.embedded_streams].astype(np.float32)
            points, present = points * trusted, present * trusted
        if among is None:
            columns, terms = self.states, self._terms[: len(self.states)]
        else:
            columns = np.flatnonzero(self._row_of[among] >= 0)
            terms = self._terms[self._row_of[among[columns]]]
        scores[:, columns] = scores.take(columns, axis=1) + np.hstack([points, present]) @ terms.T

    def biases(self, observations: Floats, states: Indices) -> Floats:
        """The frames' mean residual, squared, against one ordinary frame's: in the encoders, and in the features."""
        if not len(self._variances):
            return np.zeros(2)
        points, present = self._scorer.embedded(observations)
        residuals = points - self._scorer.embedded_states(states)
        rows = self._row_of[states]
        residuals[rows >= 0] -= EXCUSED_SHARE * self._shifts(rows[rows >= 0])
        parts = np.array([~self._scorer.embedded_plain, self._scorer.embedded_plain])
        usual = parts @ (present.mean(axis=0) ** 2 * self._variances)
        return parts @ np.square((residuals * present).mean(axis=0)) / np.maximum(usual, 1e-9)

    def _make_rows(self, new: Indices) -> None:
        self._row_of[new] = len(self.states) + np.arange(len(new))
        self.states = np.append(self.states, new)
        if len(self.states) > len(self._counts):
            self._counts, self._sums, self._terms = (
                np.concatenate([each, np.zeros((len(self.states), *each.shape[1:]), each.dtype)])
                for each in (self._counts, self._sums, self._terms)
            )

    def _shifts(self, rows: Indices) -> Floats:
        return self.sums[rows] / (self.counts[rows] + PRIOR_FRAMES)[:, None]
