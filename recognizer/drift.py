"""How each wearing's readings differ from the model's, found by comparing its frames with the states they fit.

Comparing with states, and not with the overall mean, keeps the estimate from depending on which signs were made.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from device.data.channels import channel
from recognizer.arrays import Floats, Indices, sums_by

# The variance of a state's mean level, as shares of the state's own: what no number of repeats averages away (so that
# repeating a phrase cannot pull the estimate far), and what they do.
LASTING_SHARE, PASSING_SHARE = 3.0, 10.0
GAIN_LIMITS, LEAK_GAIN_LIMITS = (0.4, 2.5), (0.7, 1.4)
MOST_STATES = 2000  # whose readings are kept: more tell no more of the drift
UNSEEN_WEARINGS = 3  # made-up ones, whose channels drift apart, beside those that training saw
# How much of one channel may show in another of its source, and in another axis of a motion sensor that sits turned.
LEAK, TURN = 0.05, 0.12


@dataclass(frozen=True, eq=False)
class Drift:
    gain: Floats  # (channels,), as is the offset
    offset: Floats
    unmixing: Floats | None = None  # (channels, channels): then takes out what they leak into each other

    def undo(self, features: Floats) -> Floats:
        features = (features - np.append(self.offset, 0 * self.offset)) / np.append(self.gain, self.gain)
        if self.unmixing is None:
            return features
        missing = np.isnan(features)
        unmixed = np.where(missing, 0, features).reshape(-1, len(self.gain)) @ self.unmixing
        return np.where(missing, np.nan, unmixed.reshape(features.shape))

    def distance(self, other: "Drift") -> float:
        """How far apart the two put a usual reading, in its standard deviations."""
        return float(np.sqrt(np.mean(np.square(self.gain - other.gain) + np.square(self.offset - other.offset))))

    def moved(self, step: Floats) -> "Drift":
        """By (2, channels) gains and offsets."""
        return replace(self, gain=np.clip(self.gain + step[0], *GAIN_LIMITS), offset=self.offset + step[1])


@dataclass(frozen=True, eq=False)
class Readings:
    """How many readings of each channel some states had, and their sum: (states, channels) each."""

    states: Indices
    counts: Floats
    sums: Floats

    @classmethod
    def of(cls, features: Floats, states: Indices) -> "Readings":
        seen, owners = np.unique(states, return_inverse=True)
        return cls(seen, *level_sums(features, owners, len(seen)))

    def after(self, earlier: "Readings", memory: float) -> "Readings":
        """With the earlier ones, which keep that share of their weight. The faintest of very many are let go."""
        states = np.union1d(earlier.states, self.states)
        counts, sums = np.zeros((2, len(states), self.counts.shape[1]))
        for each, weight in ((earlier, memory), (self, 1.0)):
            rows = states.searchsorted(each.states)
            counts[rows] += weight * each.counts
            sums[rows] += weight * each.sums
        if len(states) <= MOST_STATES:
            return Readings(states, counts, sums)
        kept = np.sort(np.argpartition(counts.sum(axis=1), -MOST_STATES)[-MOST_STATES:])
        return Readings(states[kept], counts[kept], sums[kept])

    @cached_property
    def means(self) -> Floats:
        return self.sums / np.maximum(self.counts, 1e-9)


@dataclass(frozen=True, eq=False)
class Levels:
    """What each channel reads in each state, and how much wearings differ."""

    means: Floats  # (states, channels), as are the variances
    variances: Floats
    spreads: Floats  # (2, channels): of the gains about 1, and of the offsets about 0
    wearings: Floats | None = None  # (wearings, 2, channels): those of training, which show what drifts together
    still: Floats | None = None  # (2, channels): between which levels a channel may lie flat and not be stuck

    @classmethod
    def fit(cls, features: Floats, states: Indices, state_count: int, spreads: Floats) -> "Levels":
        counts, sums = level_sums(features, states, state_count)
        means = sums / np.maximum(counts, 1)
        squares = np.nan_to_num(np.square(features[:, : means.shape[1]] - means[states]))
        pooled = squares.sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
        return cls(means, (sums_by(states, squares, state_count) + 10 * pooled) / (counts + 10) + 0.01, spreads)

    def drift(self, readings: Readings, channels: tuple[str, ...] = ()) -> Drift:
        """The likeliest lines from the states' levels to their readings. Given `channels`, leaks are found too."""
        expected, weights = self.means[readings.states], self._weights(readings)
        pulls = weights * (readings.means - expected)
        step = np.linalg.solve(self._precision(expected, weights), np.append((pulls * expected).sum(0), pulls.sum(0)))
        drift = Drift(np.ones(expected.shape[1]), np.zeros(expected.shape[1])).moved(step.reshape(2, -1))
        if not channels or not len(expected):
            return drift
        left = np.where(readings.counts > 0, (readings.means - drift.offset) / drift.gain - expected, 0)
        return _with_leaks(drift, expected, left, weights.mean(axis=1) + 1e-9, channels)

    def widest_doubt(self, readings: Readings) -> Floats:
        """One standard deviation of the drift, (2, channels), in the direction that these readings say least of."""
        precisions, axes = np.linalg.eigh(self._precision(self.means[readings.states], self._weights(readings)))
        return (axes[:, 0] / np.sqrt(precisions[0])).reshape(2, -1)

    def _weights(self, readings: Readings) -> Floats:
        return readings.counts / (self.variances[readings.states] * (LASTING_SHARE * readings.counts + PASSING_SHARE))

    def _precision(self, expected: Floats, weights: Floats) -> Floats:
        """Of all the gains and then all the offsets, under weighted least squares for gain * expected + offset."""
        precision, weighted = self._prior_precision.copy(), weights * expected
        gains, offsets = np.arange(len(precision)).reshape(2, -1)
        precision[gains, gains] += (weighted * expected).sum(axis=0)
        precision[offsets, offsets] += weights.sum(axis=0)
        precision[[gains, offsets], [offsets, gains]] += weighted.sum(axis=0)
        return precision

    @cached_property
    def _prior_precision(self) -> Floats:
        variances = np.square(self.spreads).ravel()
        seen = np.empty((0, len(variances))) if self.wearings is None else self.wearings.reshape(-1, len(variances))
        covariance = seen.T @ seen / (len(seen) + UNSEEN_WEARINGS)
        np.fill_diagonal(covariance, np.maximum(variances, covariance.diagonal() + 1e-4))
        return np.linalg.inv(covariance)


def level_sums(features: Floats, groups: Indices, group_count: int) -> tuple[Floats, Floats]:
    """How many readings each group has of each channel, and their sum."""
    levels = features[:, : features.shape[1] // 2]
    read = ~np.isnan(levels)
    return sums_by(groups, read.astype(float), group_count), sums_by(groups, np.where(read, levels, 0), group_count)


def _with_leaks(drift: Drift, expected: Floats, left: Floats, weights: Floats, channels: tuple[str, ...]) -> Drift:
    """A ridge regression, over the states, of what the drift leaves unexplained on the levels of all channels."""
    centre = weights @ expected / weights.sum()
    centred = expected - centre
    weighted = centred.T * weights
    products, pulls, leaks = weighted @ centred, weighted @ left, np.zeros((len(channels), len(channels)))
    for columns, prior_precision in _leak_priors(channels):
        leaks[:, columns] = np.linalg.solve(products + prior_precision, pulls[:, columns])
    before, gains, after = np.linalg.svd(np.eye(len(channels)) + leaks)
    unmixing = after.T / np.clip(gains, *LEAK_GAIN_LIMITS) @ before.T
    return Drift(drift.gain, drift.offset - drift.gain * (centre @ leaks), unmixing)


@cache
def _leak_priors(channels: tuple[str, ...]) -> list[tuple[Indices, Floats]]:
    """Each group of channels, with how firmly every channel's leak into them is held to none."""
    sources = np.array([channel(name).source for name in channels])
    sensors = np.array([each.family if each.inertial else each.source for each in map(channel, channels)])
    priors: list[tuple[Indices, Floats]] = []
    for sensor in np.unique(sensors):
        columns = np.flatnonzero(sensors == sensor)
        spreads = np.where(sources == sources[columns[0]], LEAK, 1e-6)
        spreads[columns] = TURN if channel(channels[columns[0]]).inertial else LEAK
        priors.append((columns, np.diag(spreads**-2.0)))
    return priors
