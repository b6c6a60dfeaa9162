"""Today's readings, and how well they fit what was taught once they are mended in some way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recognizer.arrays import Floats, Indices
from recognizer.mismatch.mend import Mend
from recognizer.mismatch.slips import key_of, slips_of
from recognizer.mismatch.taught import REACH, Taught

ALIKE_VARIANCES = 0.5  # frames count as repeats if each channel differs by about this share of a state's variance
MOST_WEIGHT_OF_TAKE = 3.0  # one take counts as at most this many independent frames
MOST_FRAMES = 150
POSE_TAILS = 4.0  # the degrees of freedom of a pose's errors, whose tails are heavy: one finger may be out of place
STRAY_SHARE, STRAY_SPREAD = 0.03, 1.1  # frames that are like no taught state: other signs, and erratic sensors
EXACT_MISFIT = 0.6  # the signing that taught the model has about this misfit
DRIFT_ROUNDS = 4
# In natural logarithms, as are the scores: what a mend must gain to be believed.
COST_OF_KIND, COST_OF_CHANNELS, COST_OF_FITTED = 4.5, 2.0, 2.0
CHANNELS_OF_ONE_SLIP = 5  # a single slip is charged for at most this many channels
COST_A_FRAME = 0.1  # for each kind of change, since the mixture's own small errors add up over many frames
COST_OF_SWAPPED_POSES, COST_OF_IGNORED_POSES = 3.0, 8.0


@dataclass(frozen=True, eq=False)
class Fit:
    mend: Mend
    score: float
    misfit: float  # the mean squared distance from a level to the nearest component, in variances
    drift: Floats  # (2, channels): the gains and offsets that it still needs


class Evidence:
    """A few frames of each take, and one reading of each pose.

    Frames that look alike under the mend `seen_as` share their weight, so repeating a sign adds little evidence.
    """

    def __init__(self, taught: Taught, takes: Sequence[Floats], poses: dict[str, Floats], seen_as: Mend) -> None:
        self.taught, self.pose_names, self.has_takes = taught, tuple(poses), bool(takes)
        frames = np.vstack([np.empty((0, len(taught.channels))), *takes])
        owners = np.repeat(np.arange(len(takes)), [len(take) for take in takes])
        likeness = _likeness(taught, seen_as.values(frames))
        weights = 1 / likeness.sum(axis=1)
        weights_within_take = 1 / (likeness * (owners[:, None] == owners)).sum(axis=1)
        take_weights = np.bincount(owners, weights, len(takes))
        self.novelty = take_weights / np.bincount(owners, weights_within_take, len(takes))  # 1 if no take is like it
        rows, weights = _fewer(weights * np.minimum(MOST_WEIGHT_OF_TAKE / take_weights, 1)[owners])
        self.readings = np.vstack([*poses.values(), frames[rows]])
        self.weights = np.append(np.ones(len(poses)), weights)
        read = ~np.isnan(self.readings)
        self._read_weights = self.weights @ read
        shares = self.weights[:, None] * read / np.maximum(self._read_weights, 1e-9)
        self.means = (shares * np.nan_to_num(self.readings)).sum(axis=0)
        deviations = np.nan_to_num(self.readings - self.means)
        self.spreads = 1.25 * (shares * np.abs(deviations)).sum(axis=0)  # a standard deviation that resists spikes
        self.covariance = (deviations.T * self.weights) @ deviations / self.weights.sum()

    @property
    def is_read(self) -> NDArray[np.bool_]:
        return np.asarray(self._read_weights > 0)

    def variety(self, mend: Mend) -> float:
        """How many independent frames there are, once they are mended so."""
        return float(
            min(self.weights.sum(), (1 / _likeness(self.taught, mend.values(self.readings)).sum(axis=1)).sum())
        )

    def rough_scores(self, mends: Mend) -> Floats:
        """Scores many mends quickly, by treating the mixture as one Gaussian."""
        taught, sources = self.taught, mends.sources
        slopes = mends.gains / taught.scale
        means = taught.standardised(self.means[sources] * mends.gains + mends.offsets) * self.is_read[sources]
        covariances = self.covariance[sources[:, :, None], sources[:, None, :]] * taught.precision
        distances = np.einsum("mi,mij,mj->m", slopes, covariances, slopes) + ((means @ taught.precision) * means).sum(1)
        return np.asarray(np.log(np.maximum(np.abs(slopes) * self.spreads[sources], 0.3)).sum(axis=1) - distances / 2)

    def rough_drift(self, mend: Mend) -> Floats:
        """Guesses each channel's offset from its mean. With few readings, the guess is shrunk towards zero."""
        taught, usual = self.taught, self.taught.spreads[1] ** 2
        means = np.clip(taught.standardised(mend.values(self.means)), -REACH, REACH) * self.is_read[mend.sources]
        return np.array([np.ones_like(means), means * usual / (usual + MOST_WEIGHT_OF_TAKE / self.weights.sum())])

    def fit(self, mend: Mend, drift: Floats | None = None, rounds: int = DRIFT_ROUNDS) -> Fit:
        """Scores a mend under the wearing's likeliest drift, which is found by EM starting from `drift`."""
        taught = self.taught
        sent = taught.standardised(mend.values(self.readings))
        known = [] if mend.ignores_poses else [taught.poses[mend.pose_made(name)] for name in self.pose_names]
        posed = np.reshape(known, (len(known), len(taught.channels)))
        drift = self.rough_drift(mend) if drift is None else drift
        for number in range(rounds + 1):
            levels = (sent - drift[1]) / drift[0]
            densities = taught.log_densities(levels[len(posed) :])
            stray = _log_stray_density(levels[len(posed) :]) + np.log(STRAY_SHARE * len(taught.means))
            best = np.maximum(densities.max(axis=1), stray)
            shares = np.exp(densities - best[:, None].astype(np.float32))
            totals = shares.sum(axis=1) + np.exp(stray - best)
            pose_errors = (
                np.square(np.clip(levels[: len(posed)], -2 * REACH, 2 * REACH) - posed) / taught.pose_variances
            )
            if number < rounds:
                drift = self._drift(sent, shares / totals[:, None].astype(np.float32), posed, pose_errors)
        score = self.weights[len(posed) :] @ (best + np.log(totals / len(taught.means)))
        score -= np.nansum((POSE_TAILS + 1) * np.log1p(pose_errors / POSE_TAILS) + np.log(taught.pose_variances)) / 2
        score -= 2 * self.weights @ np.nansum(np.log(np.maximum(np.abs(levels) / REACH, 1)), axis=1)
        # Stretching the readings must pay for itself and squeezing them must not, or any would fit once made constant.
        spreads = self.spreads[mend.sources] * np.abs(mend.gains) / (taught.scale * drift[0])
        score += self._read_weights[mend.sources] @ np.log(np.maximum(spreads, taught.narrowest))
        surprise = np.square(np.array([np.log(drift[0]), drift[1]]) / taught.spreads)
        score -= 2.5 * np.log1p(surprise / 4).sum()
        return Fit(mend, float(score) - self.cost(mend), self._misfit(levels, densities, pose_errors), drift)

    def cost(self, mend: Mend) -> float:
        """The penalty for how much the mend changes."""
        counts = [len(changed) for changed in (mend.moved, mend.reversed) if len(changed)]
        if counts and key_of(mend.sources, mend.gains < 0) in slips_of(self.taught.channels).known:
            counts = [min(sum(counts), CHANNELS_OF_ONE_SLIP)]
        counts += [count] if (count := len(mend.rescaled)) else []
        return float(
            sum(COST_OF_KIND + COST_A_FRAME * self.weights.sum() + COST_OF_CHANNELS * count**0.5 for count in counts)
            + COST_OF_FITTED * mend.fitted
            + COST_OF_SWAPPED_POSES * bool(mend.swapped_poses)
            + COST_OF_IGNORED_POSES * mend.ignores_poses
        )

    def _drift(self, sent: Floats, shares: Floats, posed: Floats, pose_errors: Floats) -> Floats:
        """Weighted least squares for sent = gain * expected + offset, with a prior on each."""
        taught, read = self.taught, ~np.isnan(sent)
        # A frame that no component explains still says that the level is about the usual one.
        precisions = shares @ (1 / taught.variances) + (1 - shares.sum(axis=1, keepdims=True)) / STRAY_SPREAD**2
        expected = np.vstack([np.nan_to_num(posed), shares @ (taught.means / taught.variances) / precisions])
        pose_precisions = np.nan_to_num((POSE_TAILS + 1) / (POSE_TAILS + pose_errors) / taught.pose_variances)
        weights = np.vstack([pose_precisions, precisions]) * self.weights[:, None] * read
        seen = np.nan_to_num(np.clip(sent, -2 * REACH, 2 * REACH))
        gain_prior, offset_prior = taught.spreads**-2
        total = weights.sum(axis=0) + offset_prior
        mean_expected, mean_seen = (weights * expected).sum(axis=0) / total, (weights * seen).sum(axis=0) / total
        spread = (weights * expected**2).sum(axis=0) - total * mean_expected**2
        agreement = (weights * expected * seen).sum(axis=0) - total * mean_expected * mean_seen
        gain = np.clip((agreement + gain_prior) / (spread + gain_prior), 0.4, 2.5)
        return np.array([gain, mean_seen - gain * mean_expected])

    def _misfit(self, levels: Floats, densities: Floats, pose_errors: Floats) -> float:
        nearest = densities.argmax(axis=1)
        signing = np.clip(levels[len(pose_errors) :], -2 * REACH, 2 * REACH)
        errors = np.vstack(
            [pose_errors, np.square(signing - self.taught.means[nearest]) / self.taught.variances[nearest]]
        )
        return float(self.weights @ np.nansum(np.minimum(errors, 16), axis=1) / max(self._read_weights.sum(), 1e-9))


def _log_stray_density(levels: Floats) -> Floats:
    """Student's t with four degrees of freedom, on the scale of the mixture's densities."""
    near = np.clip(levels, -REACH, REACH) / STRAY_SPREAD
    return np.asarray(-np.nansum(2.5 * np.log1p(near * near / 4) + np.log(STRAY_SPREAD), axis=1))


def _likeness(taught: Taught, readings: Floats) -> Floats:
    """(frames, frames): how alike each pair is, from 0 to 1."""
    levels = np.nan_to_num(np.clip(taught.standardised(readings), -REACH, REACH))
    levels /= np.sqrt(ALIKE_VARIANCES * taught.variances.mean(axis=0))
    squares = np.square(levels).sum(axis=1)
    return np.asarray(np.exp((2 * levels @ levels.T - squares[:, None] - squares) / levels.shape[1]))


def _fewer(weights: Floats) -> tuple[Indices, Floats]:
    """Some of the frames, evenly spread by weight, and the weights with which they stand for all."""
    if len(weights) <= MOST_FRAMES:
        return np.arange(len(weights)), weights
    step = weights.sum() / MOST_FRAMES
    rows, counts = np.unique(
        np.searchsorted(np.cumsum(weights), step * (np.arange(MOST_FRAMES) + 0.5)), return_counts=True
    )
    return rows, counts * step
