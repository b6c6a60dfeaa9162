"""Ties together the states that look alike in a stream, so that signs share parts."""

import numpy as np

from recognizer.arrays import Floats, Indices, sums_by
from recognizer.scoring.gaussians import Gaussians

ROUNDS = 8
STATES_AT_ONCE = 4096


def tie(blank: Gaussians, observations: Floats, states: Indices, state_count: int, wanted: int) -> Indices:
    """Each state's subunit, by k-means on the states' means, weighted by their frames."""
    if wanted >= state_count:
        return np.arange(state_count)
    untied = blank.fitted(observations, states, np.arange(state_count), shared=True)
    points = (untied.means @ untied.whitening).astype(np.float32)
    weights = np.bincount(states, minlength=state_count) + 0.01
    centres = points[np.random.default_rng(0).choice(state_count, wanted, replace=False)]
    for _ in range(ROUNDS):
        _, subunits = np.unique(nearest(points, centres), return_inverse=True)
        totals = np.bincount(subunits, weights)
        centres = (sums_by(subunits, points * weights[:, None], len(totals)) / totals[:, None]).astype(np.float32)
    return subunits


def nearest(points: Floats, centres: Floats) -> Indices:
    half_lengths = 0.5 * np.square(centres).sum(axis=1)
    blocks = np.array_split(points, len(points) // STATES_AT_ONCE + 1)
    return np.concatenate([(block @ centres.T - half_lengths).argmax(axis=1) for block in blocks])
