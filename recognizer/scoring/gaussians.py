"""Gaussian densities over one stream of the observations."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recognizer.arrays import Floats, Indices, Mask, sums_by

MAX_DIMENSIONS = 64
# A subunit's covariance leans on the pooled one: by a fixed share, because the next wearer differs from those seen,
# and further when it has few frames.
POOLED_SHARE = 0.3
POOLED_FRAMES = 30.0
VARIANCE_FLOOR = 0.02  # the projection gives unit variance
ENDLESS_VARIANCE = 100.0
MANY_FRAMES, FRAMES_IN_CACHE = 100, 512


@dataclass(frozen=True, eq=False)
class Gaussians:
    """States that look alike in this stream may share a subunit, and subunits may share one covariance."""

    columns: Indices  # of the observation rows
    projection: Floats  # (columns, dimensions)
    subunits: Indices  # (states,)
    means: Floats  # (subunits, dimensions)
    covariances: Floats  # (subunits or 1, dimensions, dimensions)

    @classmethod
    def untrained(cls, observations: Floats, columns: Indices, max_dimensions: int = MAX_DIMENSIONS) -> "Gaussians":
        """Only the projection: unit variance, and then the main axes if there are too many columns."""
        rows = np.nan_to_num(observations[:: len(observations) // 100_000 + 1, columns])
        spread = rows.std(axis=0, dtype=float)
        projection = np.diag(np.divide(1, spread, where=spread > 1e-6, out=np.zeros_like(spread)))
        if len(columns) > max_dimensions:
            _, axes = np.linalg.eigh(np.cov(rows @ projection, rowvar=False))
            projection = projection @ axes[:, -max_dimensions:]
        size = projection.shape[1]
        return cls(
            columns, projection.astype(np.float32), np.empty(0, np.intp), np.empty((0, size)), np.eye(size)[None]
        )

    def project(self, observations: Floats) -> tuple[Floats, Mask]:
        """The frames in this stream's space, and which of them have all of its sensors."""
        rows = observations[:, self._columns].astype(np.float32, copy=False)
        if not (missing := np.isnan(rows)).any():
            return rows @ self.projection, np.ones(len(rows), bool)
        present = np.asarray(~missing.any(axis=1))
        return np.where(present[:, None], rows, 0) @ self.projection, present

    def log_densities(self, observations: Floats, states: Indices | None = None) -> Floats:
        """(frames, states). A frame that lacks some of the stream's sensors is scored on the others, or else as 0."""
        points, present = self.project(observations)
        densities = self._log_densities(points, states)
        if not present.all():
            densities[~present] = self._partial_densities(observations[~present][:, self._columns], states)
        return densities

    def _partial_densities(self, rows: Floats, states: Indices | None) -> Floats:
        """A missing reading is as one of endless variance. That is too slow for more than one covariance."""
        missing = np.isnan(rows)
        densities = np.zeros((len(rows), len(self.subunits if states is None else states)), np.float32)
        if len(self.covariances) > 1:
            return densities
        for pattern in np.unique(missing[~missing.all(axis=1)], axis=0):
            alike, unknown = (missing == pattern).all(axis=1), self.projection[pattern].astype(float)
            unknown /= np.maximum(np.linalg.norm(unknown, axis=1, keepdims=True), 1e-9)
            wide = replace(self, covariances=self.covariances + ENDLESS_VARIANCE * unknown.T @ unknown)
            densities[alike] = wide._log_densities(
                np.nan_to_num(rows[alike]).astype(np.float32) @ self.projection, states
            )
        return densities

    def _log_densities(self, points: Floats, states: Indices | None) -> Floats:
        some = states is not None and len(states) < len(self.means)
        subunits: Indices | slice = self.subunits[states] if some else slice(None)
        if len(self.covariances) == 1:
            densities = self.linear_terms(points) @ self.linear_forms[subunits].T
        else:
            coefficients = self._coefficients[subunits]
            densities = np.empty((len(points), len(coefficients)), np.float32)
            for first in range(0, len(points), FRAMES_IN_CACHE):
                frames = slice(first, first + FRAMES_IN_CACHE)
                densities[frames] = (coefficients @ self._products(points[frames])).T
        if some or (states is None and self._untied):
            return densities
        return densities.take(self.subunits if states is None else self.subunits[states], axis=1)

    def fitted(
        self, observations: Floats, states: Indices, subunits: Indices, shared: bool, floor: float = VARIANCE_FLOOR
    ) -> "Gaussians":
        """Estimate from frames and the state that each is aligned to. With `shared`, there is one covariance."""
        points, present = self.project(observations)
        if not present.all():
            points, states = points[present], states[present]
        owners, count = subunits[states], int(subunits.max()) + 1
        counts = np.bincount(owners, minlength=count)
        means = sums_by(owners, points, count) / np.maximum(counts, 1)[:, None]
        points -= means.astype(np.float32).take(owners, axis=0)
        covariances = pooled = (points.T @ points).astype(float)[None] / max(len(points), 1)
        if not shared:
            groups = np.split(points[np.argsort(owners, kind="stable")], np.cumsum(counts)[:-1])
            scatters = np.array([group.T @ group for group in groups])
            own = (scatters + POOLED_FRAMES * pooled) / (counts + POOLED_FRAMES)[:, None, None]
            covariances = (1 - POOLED_SHARE) * own + POOLED_SHARE * pooled
        return replace(self, subunits=subunits, means=means, covariances=covariances + floor * np.eye(points.shape[1]))

    @property
    def dimensions(self) -> int:
        return self.means.shape[1]

    def covariance_of(self, state: int) -> Floats:
        return self.covariances[self.subunits[state] if len(self.covariances) > 1 else 0]

    def state_means(self, observations: Floats, states: Indices, state_count: int) -> tuple[Floats, Floats]:
        """How many frames each state has, (states, 1), and their mean. A new one with none takes its neighbour's."""
        points, present = self.project(observations)
        points, states, known = points[present], states[present], len(self.subunits)
        counts = np.bincount(states, minlength=state_count)[:, None]
        means = sums_by(states, points, state_count) / np.maximum(counts, 1)
        for state in map(int, known + np.flatnonzero(counts[known:] == 0)):
            means[state] = means[state - 1 if state > known else min(state + 1, state_count - 1)]
        return counts.astype(float), means

    def moved_towards(self, means: Floats, shares: Floats) -> "Gaussians":
        """Each state by its share of the way. Those beyond the known ones are added where they are."""
        known = len(self.subunits)
        moved = self.means + shares[:known] * (means[:known] - self.means)
        return replace(self, subunits=np.arange(len(means)), means=np.concatenate([moved, means[known:]]))

    def with_tied_states(self, means: Floats) -> "Gaussians":
        """The states beyond the known ones are added, each to its nearest subunit."""
        new, centres = means[len(self.subunits) :] @ self.whitening, self.means @ self.whitening
        nearest = (new @ centres.T - 0.5 * np.square(centres).sum(axis=1)).argmax(axis=1)
        return replace(self, subunits=np.append(self.subunits, nearest))

    def pooled_covariance(self, columns: Indices) -> Floats:
        """Of some of its columns, in their own units and without the floor on its variances."""
        pooled = self.covariances.mean(axis=0)
        pooled = pooled - np.linalg.eigvalsh(pooled)[0] * np.eye(len(pooled))
        back = np.linalg.pinv(self.projection)[:, self.columns.searchsorted(columns)]
        return back.T @ pooled @ back

    def _products(self, points: Floats) -> Floats:
        """The pairwise products of each frame's (x, 1): (pairs, frames)."""
        extended = np.ones((points.shape[1] + 1, len(points)), np.float32)
        extended[:-1] = points.T
        first, second = self._pairs
        if len(points) < MANY_FRAMES:
            return extended[first] * extended[second]
        products, done = np.empty((len(first), len(points)), np.float32), 0
        for number, row in enumerate(extended):  # slices spare the two copies that indexing makes
            np.multiply(row, extended[number:], out=products[done : (done := done + len(extended) - number)])
        return products

    @cached_property
    def _columns(self) -> Indices | slice:
        """As a slice if they are neighbours, which needs no copy."""
        neighbours = len(self.columns) and (np.diff(self.columns) == 1).all()
        return slice(self.columns[0], self.columns[-1] + 1) if neighbours else self.columns

    @cached_property
    def whitening(self) -> Floats:
        """Takes points to where the mean covariance is the identity."""
        return np.linalg.cholesky(np.linalg.inv(self.covariances.mean(axis=0))).astype(np.float32)

    @cached_property
    def _untied(self) -> bool:
        return np.array_equal(self.subunits, np.arange(len(self.means)))

    @cached_property
    def linear_forms(self) -> Floats:
        """With one covariance, a log density is the product of its subunit's row here and its frame's terms."""
        means = self.means.astype(np.float32) @ self.whitening
        constants = -0.5 * (np.square(means).sum(axis=1) + float(np.linalg.slogdet(2 * np.pi * self.covariances[0])[1]))
        return np.column_stack([means, constants, np.full_like(constants, -0.5)])

    def linear_terms(self, points: Floats) -> Floats:
        white = points @ self.whitening
        return np.column_stack([white, np.ones(len(white), white.dtype), np.square(white).sum(axis=1)])

    @cached_property
    def _pairs(self) -> tuple[Indices, ...]:
        return np.triu_indices(self.means.shape[1] + 1)

    @cached_property
    def _coefficients(self) -> Floats:
        """A log density is linear in the pairwise products of (x, 1), so all subunits take one matrix product."""
        count, size = self.means.shape
        precisions = np.linalg.inv(self.covariances)
        pulls = np.einsum("sij,sj->si", precisions, self.means)
        forms = np.empty((count, size + 1, size + 1))
        forms[:, :size, :size] = precisions
        forms[:, :size, size] = -pulls
        forms[:, size, size] = (pulls * self.means).sum(axis=1) + np.linalg.slogdet(2 * np.pi * self.covariances)[1]
        first, second = self._pairs
        return np.ascontiguousarray(forms[:, first, second] * np.where(first == second, -0.5, -1.0), np.float32)
