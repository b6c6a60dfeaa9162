"""How this wearer makes each state differently from the model. Only sums are kept, never a recording."""

import numpy as np

from recognizer.arrays import Floats, Indices, sums_by
from recognizer.scoring.scorer import Scorer

PRIOR_FRAMES = 4.0  # of the model's own, which hold each shift back
MAX_FRAMES = 60.0  # of a state: older ones fade


class Habits:
    """Shifts the states' means in the encoded streams."""

    def __init__(self, scorer: Scorer) -> None:
        self._streams = [stream for stream in scorer.streams if stream.learned]
        self.states: Indices = np.empty(0, np.intp)  # those seen so far, in order
        self.counts: Floats = np.empty(0)
        self.sums: Floats = np.empty((0, sum(stream.gaussians.means.shape[1] for stream in self._streams)))
        self._terms: tuple[Floats, Floats] | None = None

    def add(self, observations: Floats, states: Indices) -> None:
        if not self._streams:
            return
        points, present = self._points(observations)
        self.merge(states, np.ones(len(states)), (points - self._means(states)) * present)

    def merge(self, states: Indices, counts: Floats, residuals: Floats) -> None:
        self.states, owners = np.unique(np.append(self.states, states), return_inverse=True)
        counts = sums_by(owners, np.append(self.counts, counts)[:, None], len(self.states))[:, 0]
        fading = np.minimum(1, MAX_FRAMES / counts)
        self.counts = counts * fading
        self.sums = sums_by(owners, np.concatenate([self.sums, residuals]), len(counts)) * fading[:, None]
        self._terms = None

    def apply(self, observations: Floats, scores: Floats) -> None:
        """Change the scores, in place, to what the shifted means would have given."""
        if not len(self.states):
            return
        if self._terms is None:
            shifts = self._shifts()
            self._terms = (
                shifts.T.astype(np.float32),
                (shifts * (self._means(self.states) + shifts / 2)).T.astype(np.float32),
            )
        points, present = self._points(observations)
        scores[:, self.states] += points @ self._terms[0] - present @ self._terms[1]

    def bias(self, observations: Floats, states: Indices) -> float:
        """The squared length of the frames' mean residual, as a share of one ordinary frame's."""
        if not self._streams:
            return 0.0
        points, present = self._points(observations)
        residuals = points - self._means(states)
        known = np.isin(states, self.states)
        residuals[known] -= self._shifts(self.states.searchsorted(states[known]))
        weights = np.repeat(
            [each.weight for each in self._streams], [each.gaussians.means.shape[1] for each in self._streams]
        )
        return float(
            np.square((residuals * present).mean(axis=0)).sum() / max(present.mean(axis=0) ** 2 @ weights, 1e-9)
        )

    def _shifts(self, rows: Indices | slice = slice(None)) -> Floats:
        return self.sums[rows] / (self.counts[rows] + PRIOR_FRAMES)[:, None]

    def _points(self, observations: Floats) -> tuple[Floats, Floats]:
        """All encoded streams side by side, scaled so that a score is minus half the squared distance."""
        points, presence = [], []
        for stream in self._streams:
            projected, present = stream.gaussians.project(observations)
            points.append(projected @ stream.gaussians.whitening * stream.weight**0.5)
            presence.append(np.broadcast_to(present[:, None], projected.shape))
        return np.hstack(points), np.hstack(presence, dtype=np.float32)

    def _means(self, states: Indices) -> Floats:
        return np.hstack(
            [each.gaussians.means[states] @ each.gaussians.whitening * each.weight**0.5 for each in self._streams]
        )
