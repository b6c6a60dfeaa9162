"""Finds the mend under which today's readings fit best, by undoing one slip at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import log

import numpy as np

from recognizer.arrays import Floats
from recognizer.mismatch.evidence import EXACT_MISFIT, Evidence, Fit
from recognizer.mismatch.mend import Mend
from recognizer.mismatch.slips import Group, slips_of

MOST_STEPS = 12
# At each step, so many slips are scored under the drift so far, and the best few are given a drift of their own.
SCORED, REFINED = 16, 3
UNITS_SCORED = 10
MOST_GAIN_BY_DRIFT = 1.0  # the most that refitting the drift is expected to add to the score, for each frame
FULL_SCALES = (0, 1, 100, 255, 1023, 4095)  # a reversed sensor reads one of these less what it read before
G = 9.80665
# Ratios between common units: g, radians, bits of a converter, volts, prefixes,
# and an MPU-6050's counts to a g and to a degree a second.
UNITS = np.log(
    [G, 57.2958, 2, 4, 16, 100, 1000, 1023, 4095, 1023 / 5, 4095 / 3.3, 1000 / G, 16384, 16384 / G, 131, 7506]
)
UNIT_TOLERANCE = 0.35  # in the logarithm
OTHER_UNIT, OUT_OF_RANGE = log(2.5), 2.5


def best_fit(evidence: Evidence, earlier: Mend, as_taught: Fit, thorough: bool) -> Fit:
    """Climbs from `earlier`, the best mend so far. If `thorough`, it also tries other starting points."""
    resumed = max(as_taught, evidence.fit(earlier), key=_score) if earlier.changes_anything else as_taught
    best = _climbed(evidence, resumed)
    if thorough and best.mend.changes_readings and best.misfit > EXACT_MISFIT:  # single slips may not lead to all of it
        hands = _after_slips(evidence, as_taught.mend, slips_of(evidence.taught.channels).other_hand)
        starts = [evidence.fit(_by_range(evidence)), max(map(evidence.fit, hands), key=_score, default=as_taught)]
        if resumed is not as_taught:
            starts.append(as_taught)
        best = max(best, *(_climbed(evidence, start) for start in starts), key=_score)
    return best


def _score(fit: Fit) -> float:
    return fit.score


def _climbed(evidence: Evidence, fit: Fit) -> Fit:
    within_reach = MOST_GAIN_BY_DRIFT * max(evidence.weights.sum(), 8)
    for _ in range(MOST_STEPS):
        mends = [
            *_after_slips(evidence, fit.mend),
            *_likeliest(evidence, list(_in_other_units(evidence, fit.mend))),
            *_other_poses(evidence, fit.mend),
        ]
        scored = sorted((evidence.fit(mend, _drift_left(evidence, fit, mend), rounds=0) for mend in mends), key=_score)
        hopeful = [each for each in scored[-REFINED:] if each.score > fit.score - within_reach]
        better = max((evidence.fit(each.mend, each.drift) for each in hopeful), key=_score, default=fit)
        if better.score <= fit.score + 1e-3:
            break
        fit = better
    return fit


def _drift_left(evidence: Evidence, fit: Fit, mend: Mend) -> Floats:
    """Keeps the fitted drift for the channels that `mend` reads as before, and guesses it for the rest."""
    same = (mend.sources == fit.mend.sources) & (mend.gains == fit.mend.gains)
    return np.where(same & (mend.swapped_poses == fit.mend.swapped_poses), fit.drift, evidence.rough_drift(mend))


def _after_slips(evidence: Evidence, mend: Mend, among_first: int | None = None) -> Iterator[Mend]:
    """The likeliest few of the mends that undo one more slip."""
    slips = slips_of(evidence.taught.channels)
    sources, gains, offsets = mend.sources[slips.orders], mend.gains[slips.orders], mend.offsets[slips.orders]
    pivots = _pivots(evidence, evidence.means[sources] * gains + offsets)
    offsets = np.where(slips.reversals, np.where(gains == -1, 0, pivots - offsets), offsets)
    gains = np.where(slips.reversals, -gains, gains)
    for row in np.argsort(-evidence.rough_scores(Mend(sources, gains, offsets))[:among_first])[:SCORED]:
        yield replace(mend, sources=sources[row], gains=gains[row], offsets=offsets[row])


def _likeliest(evidence: Evidence, mends: list[Mend]) -> list[Mend]:
    if len(mends) <= UNITS_SCORED:
        return mends
    gains, offsets = np.array([each.gains for each in mends]), np.array([each.offsets for each in mends])
    many = Mend(np.array([each.sources for each in mends]), gains, offsets)
    return [mends[at] for at in np.argsort(-evidence.rough_scores(many))[:UNITS_SCORED]]


def _pivots(evidence: Evidence, means: Floats) -> Floats:
    """A reversed channel reads pivot - x. This guesses each channel's pivot from its mean."""
    taught = evidence.taught
    options = np.array([*np.broadcast_arrays(2 * taught.centre, *FULL_SCALES)])
    misses = np.abs(options[:, None] - means - taught.centre) / taught.scale
    misses[0] += 0.5  # a round number is likelier
    nearest = options[misses.argmin(axis=0), np.arange(len(taught.centre))]
    signed = taught.standardised(np.zeros_like(taught.centre)) > taught.limits[0] + 1.25
    return np.where(signed, 0, np.where(misses.min(axis=0) < OUT_OF_RANGE, nearest, means + taught.centre))


def _in_other_units(evidence: Evidence, mend: Mend) -> Iterator[Mend]:
    taught = evidence.taught
    means, spreads = mend.values(evidence.means), evidence.spreads[mend.sources] * np.abs(mend.gains)
    sizes, usual_sizes = np.hypot(means, spreads), np.hypot(taught.centre, taught.scale)
    far = taught.beyond_range(means) > 0
    for group in slips_of(taught.channels).unit_groups:
        if not (read := [at for at in group if spreads[at] > 0]):
            continue
        ratio = log(np.linalg.norm(usual_sizes[read]) / np.linalg.norm(sizes[read]))
        if abs(ratio) > OTHER_UNIT and (len(group) > 1 or abs(ratio) > 2 * OTHER_UNIT or far[read].all()):
            unit = UNITS[np.abs(UNITS - abs(ratio)).argmin()]
            if abs(unit - abs(ratio)) < UNIT_TOLERANCE:
                yield _rescaled(mend, group, np.exp(np.copysign(unit, ratio)), 0.0, fitted=0)
            yield _rescaled(mend, group, np.exp(ratio), 0.0, fitted=1)
        if (np.abs(taught.standardised(means)[read]) > OUT_OF_RANGE).mean() > 0.5:
            yield _rescaled(mend, tuple(read), 1.0, (taught.centre - means)[read], fitted=len(read))
            for gains in np.outer([1, -1], taught.scale[read] / spreads[read]):
                yield _rescaled(mend, tuple(read), gains, taught.centre[read] - gains * means[read], 2 * len(read))


def _rescaled(mend: Mend, group: Group, gain: Floats | float, offset: Floats | float, fitted: int) -> Mend:
    gains, offsets, at = mend.gains.copy(), mend.offsets.copy(), list(group)
    gains[at], offsets[at] = gains[at] * gain, offsets[at] * gain + offset
    return replace(mend, gains=gains, offsets=offsets, fitted=mend.fitted + fitted)


def _other_poses(evidence: Evidence, mend: Mend) -> Iterator[Mend]:
    if evidence.pose_names:
        for pair in ((), *combinations(evidence.pose_names, 2)):
            if pair != mend.swapped_poses or mend.ignores_poses:
                yield replace(mend, swapped_poses=pair, ignores_poses=False)
        yield replace(mend, swapped_poses=(), ignores_poses=True)


def _by_range(evidence: Evidence) -> Mend:
    """Matches columns to channels by mean and spread, and then reorders them while their correlations fit better."""
    taught, none = evidence.taught, Mend.none(len(evidence.means))
    spreads = np.maximum(evidence.spreads / taught.scale[:, None], 0.3)
    distances = np.square((evidence.means - taught.centre[:, None]) / taught.scale[:, None]) + np.log(spreads) ** 2
    distances, sources = np.where(evidence.is_read, distances, distances.max()), none.sources.copy()
    for _ in sources:
        channel, column = np.unravel_index(distances.argmin(), distances.shape)
        sources[channel], distances[channel], distances[:, column] = column, np.inf, np.inf
    slips = slips_of(taught.channels)
    orders = np.vstack([none.sources, slips.orders[~slips.reversals.any(axis=1)]])
    for _ in range(4 * len(sources)):
        shape = orders.shape
        if not (best := evidence.rough_scores(Mend(sources[orders], np.ones(shape), np.zeros(shape))).argmax()):
            break
        sources = sources[orders[best]]
    return replace(none, sources=sources)
