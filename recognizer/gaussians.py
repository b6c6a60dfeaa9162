"""Frame scores from one full-covariance Gaussian per state and source."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recognizer.arrays import Floats, Indices, Mask

MAX_DIMENSIONS = 48
# A state's covariance leans on the one pooled over all states: by a fixed share, because the next wearer differs
# from those seen, and further when the state has few frames.
POOLED_SHARE = 0.3
POOLED_FRAMES = 30.0
VARIANCE_FLOOR = 0.02  # features have unit variance
# Neighbouring frames and channels are far from independent. Unscaled, their log densities would drown the grammar.
FRAME_WEIGHT = 0.3
FRAMES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Gaussians:
    """The states' densities over one source's features."""

    columns: Indices  # of the feature rows
    projection: Floats  # (columns, dimensions)
    means: Floats  # (states, dimensions)
    covariances: Floats  # (states, dimensions, dimensions)

    @classmethod
    def untrained(cls, features: Floats, columns: Indices) -> "Gaussians":
        """No states yet, only the projection: unit variance, then the main axes if there are too many columns."""
        rows = np.nan_to_num(features[:, columns])
        spread = rows.std(axis=0)
        projection = np.diag(np.divide(1, spread, where=spread > 1e-9, out=np.zeros_like(spread)))
        if len(columns) > MAX_DIMENSIONS:
            _, axes = np.linalg.eigh(np.cov(rows @ projection, rowvar=False))
            projection = projection @ axes[:, -MAX_DIMENSIONS:]
        size = projection.shape[1]
        return cls(columns, projection, np.empty((0, size)), np.empty((0, size, size)))

    def log_densities(self, features: Floats, states: Indices | slice = slice(None)) -> Floats:
        """(frames, states). A frame in which this source is absent scores 0 everywhere."""
        points, present = self._project(features)
        points = np.column_stack([points, np.ones(len(points))]).astype(np.float32).T.copy()
        first, second = self._pairs
        densities: Floats = (points[first] * points[second]).T @ self._coefficients[states].T
        densities[~present] = 0
        return densities

    def fitted(self, features: Floats, states: Indices, state_count: int, pooled_share: float) -> "Gaussians":
        """Estimate from frames and the state that each is aligned to."""
        counts, means, scatters = self._moments(features, states, state_count)
        pooled = scatters.sum(axis=0) / max(counts.sum(), 1)
        floor = VARIANCE_FLOOR * np.eye(len(pooled))
        return replace(self, means=means, covariances=_shrunk(counts, scatters, pooled, pooled_share) + floor)

    def adapted(self, features: Floats, states: Indices, state_count: int, prior_frames: float) -> "Gaussians":
        """Move the known states' means towards a wearer's frames, and estimate any further states afresh."""
        counts, means, scatters = self._moments(features, states, state_count)
        known = len(self.means)
        trust = (counts / (counts + prior_frames))[:known, None]
        shifts = means[:known] - self.means
        # What all the states seen have in common is how the sensors sit on this wearer: it holds for the rest too.
        offset = (trust * shifts).sum(axis=0) / (trust.sum() + prior_frames)
        means[:known] = self.means + offset + trust * (shifts - offset)
        covariances = _shrunk(counts, scatters, self.covariances.mean(axis=0), POOLED_SHARE)
        covariances[:known] = self.covariances
        return replace(self, means=means, covariances=covariances)

    def _project(self, features: Floats) -> tuple[Floats, Mask]:
        rows = features[:, self.columns]
        missing = np.isnan(rows)
        rows[missing] = 0
        return rows @ self.projection, np.asarray(~missing.all(axis=1))

    def _moments(self, features: Floats, states: Indices, state_count: int) -> tuple[Floats, Floats, Floats]:
        points, present = self._project(features)
        size = points.shape[1]
        means, scatters = np.zeros((state_count, size)), np.zeros((state_count, size, size))
        for state, own in _grouped(points[present], states[present]):
            means[state] = own.mean(axis=0)
            own -= means[state]
            scatters[state] = own.T @ own
        return np.bincount(states[present], minlength=state_count).astype(float), means, scatters

    @cached_property
    def _pairs(self) -> tuple[Indices, ...]:
        return np.triu_indices(self.means.shape[1] + 1)

    @cached_property
    def _coefficients(self) -> Floats:
        """A log density is linear in the pairwise products of (x, 1), so all states take one matrix product."""
        state_count, size = self.means.shape
        precisions = np.linalg.inv(self.covariances)
        pulls = np.einsum("sij,sj->si", precisions, self.means)
        forms = np.empty((state_count, size + 1, size + 1))
        forms[:, :size, :size] = precisions
        forms[:, :size, size] = -pulls
        forms[:, size, size] = (pulls * self.means).sum(axis=1) + np.linalg.slogdet(2 * np.pi * self.covariances)[1]
        first, second = self._pairs
        return np.ascontiguousarray(forms[:, first, second] * np.where(first == second, -0.5, -1.0), np.float32)


@dataclass(frozen=True, eq=False)
class GaussianScorer:
    """Sources are scored apart and summed, so that one can be missing."""

    sources: tuple[Gaussians, ...]

    def score(self, features: Floats, states: Indices | slice = slice(None)) -> Floats:
        blocks = np.split(features, range(FRAMES_AT_ONCE, len(features), FRAMES_AT_ONCE))
        return FRAME_WEIGHT * np.concatenate(
            [sum(source.log_densities(block, states) for source in self.sources) for block in blocks]
        )


def _shrunk(counts: Floats, scatters: Floats, pooled: Floats, pooled_share: float) -> Floats:
    own = (scatters + POOLED_FRAMES * pooled) / (counts + POOLED_FRAMES)[:, None, None]
    return (1 - pooled_share) * own + pooled_share * pooled


def _grouped(points: Floats, states: Indices) -> Iterator[tuple[int, Floats]]:
    order = np.argsort(states, kind="stable")
    seen, firsts = np.unique(states[order], return_index=True)
    return zip(seen, np.split(points[order], firsts)[1:], strict=True)
