"""Finds the repetitions in a long recording, by the rests between them."""

import logging

import numpy as np
from numpy.typing import NDArray

from device.data.errors import HandsayError
from device.data.frames import Floats, Frames

Mask = NDArray[np.bool_]
Runs = NDArray[np.intp]  # (runs, 2): the first step of each, and the one after its last

STEP_SECONDS = 0.1  # quicker frames are averaged, so that noise and rate matter little
SHORTEST_SECONDS = 0.45  # of a rest, and of a take
GETTING_READY_SECONDS = 1.0  # a twitch this soon before a take is its start
STILLEST = 0.02  # of brisk movement: a sensor that is stiller than this is no more at rest
CONTRAST = 3.0  # how many times more a signing hand moves than a resting one
CLEAR_CONTRAST, UNEVENNESS = 5.0, 4.0  # under that contrast, bursts whose lengths differ so many times are fidgets
LEAST_SHARE = 0.15  # of the recording that is signing; any less is the fidgeting of a held shape
STAYING = 0.85  # the chance that a step is of the same kind as the last
EARLIEST_STEPS, STEPS_OF_REST, STRAYED, LEAST_NOISE = 2, 12, 2.0, 1e-3
STEPS_FITTED = 3000


def repetitions(frames: Frames, longest_seconds: float) -> list[tuple[int, int]]:
    """The (start, end) frames of each repetition. Empty, unless signing and resting clearly alternate."""
    size = max(1, round(frames.rate_hz * STEP_SECONDS))
    seconds, poses = size / frames.rate_hz, _poses(frames.values, size)
    if seconds > SHORTEST_SECONDS * 2 or (levels := _levels(poses)) is None:
        return []
    moving, speed = _moving(levels), levels[:, 0]
    contrast = np.exp(speed[moving].mean() - speed[~moving].mean()) if 0 < moving.mean() < 1 else 1.0
    if contrast < CONTRAST:
        return []
    for first, end in _runs(~moving):
        moving[first:end] = first > 0 and end < len(moving) and (end - first) * seconds < SHORTEST_SECONDS
    for first, end in _holds(poses, _runs(~moving)):
        moving[first:end] = True
    runs = _without_twitches(_runs(moving), seconds)
    lengths = runs[:, 1] - runs[:, 0]
    if len(runs) < 2 or lengths.sum() < LEAST_SHARE * len(moving) or lengths.max() * seconds > longest_seconds:
        return []
    if contrast < CLEAR_CONTRAST and np.quantile(lengths, 0.9) > UNEVENNESS * np.quantile(lengths, 0.1):
        return []
    noise, rests_begin = _noise(poses, moving), np.append(0, runs[:-1, 1] + 1).tolist()
    return [
        (_last_at_rest(poses, since, first, noise) * size, (end + 1) * size)
        for since, (first, end) in zip(rests_begin, runs.tolist(), strict=True)
    ]


def _poses(values: Floats, size: int) -> Floats:
    """Means of `size` frames, each channel in its own range. A missing reading stays as it last was."""
    if (missing := np.isnan(values)).any():
        latest = np.maximum.accumulate(np.where(missing, 0, np.arange(len(values))[:, None]))
        values = np.nan_to_num(np.take_along_axis(values, np.maximum(latest, missing.argmin(axis=0)), axis=0))
    means = values[: len(values) // size * size].reshape(-1, size, values.shape[1]).mean(axis=1)
    ranges = np.diff(np.quantile(means, [0.02, 0.98], axis=0), axis=0)
    return means / np.where(ranges > 0, ranges, np.inf)


def _levels(poses: Floats) -> Floats | None:
    """The log of each step's speed and jerk, or None if nothing varies. A sinking hand has speed but no jerk."""
    steps = np.diff(poses, axis=0)
    speed, turns = np.abs(steps).mean(axis=1), np.pad(np.abs(np.diff(steps, axis=0)).mean(axis=1), 1, "edge")
    slow, brisk = np.quantile(speed, [0.05, 0.9])
    if not brisk > CONTRAST * slow:
        return None
    return np.log(np.column_stack([speed, np.minimum(turns[1:], turns[:-1])]) + STILLEST * brisk)


def _moving(levels: Floats) -> Mask:
    """Which steps are movement, by a two-state HMM that is fitted to this recording alone."""
    try:
        from hmmlearn.hmm import GaussianHMM
    except ImportError:  # it has no wheel for Windows on ARM
        raise HandsayError("finding its rests needs hmmlearn: install that, or give --take-seconds") from None

    order = np.argsort(levels.sum(axis=1))
    unit = np.tile(np.eye(2), (2, 1, 1))
    model = GaussianHMM(2, "full", params="mc", init_params="", covars_prior=0.05 * unit)
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # under a prior, a pass may lower the likelihood a little
    model.startprob_, model.transmat_ = np.full(2, 0.5), np.where(np.eye(2), STAYING, 1 - STAYING)
    model.means_ = np.array([levels[part].mean(axis=0) for part in np.array_split(order, 5)[::4]])
    model.covars_ = unit * levels.var() / 4
    model.fit(levels[:STEPS_FITTED])
    return model.predict(levels) == model.means_[:, 0].argmax()


def _holds(poses: Floats, stills: Runs) -> Runs:
    """The stills that are held signs and not rests: every other still is then far from the opening pose."""
    held = poses[stills.sum(axis=1) // 2]
    if len(held) < 4:
        return stills[:0]
    away = np.abs(held - held[0]).mean(axis=1) > np.median(np.abs(np.diff(held, axis=0)).mean(axis=1)) / 2
    return stills[away] if np.mean(away[1:] != away[:-1]) > 0.75 else stills[:0]


def _without_twitches(runs: Runs, seconds: float) -> Runs:
    is_take = (runs[:, 1] - runs[:, 0]) * seconds >= SHORTEST_SECONDS
    soon = (runs[1:, 0] - runs[:-1, 1]) * seconds <= GETTING_READY_SECONDS + 1e-6
    firsts = np.append(runs[:1, 0], np.where(soon & ~is_take[:-1], runs[:-1, 0], runs[1:, 0]))
    return np.column_stack([firsts, runs[:, 1]])[is_take]


def _noise(poses: Floats, moving: Mask) -> Floats:
    """Each channel's standard deviation at rest, from its second differences."""
    turns = np.diff(poses, 2, axis=0)[~moving[1:] & ~moving[:-1]]
    return np.maximum(np.median(np.abs(turns), axis=0) / (0.6745 * np.sqrt(6)) if len(turns) else 0, LEAST_NOISE)


def _last_at_rest(poses: Floats, since: int, first: int, noise: Floats) -> int:
    """Moves a take's start back to where the hand first left the straight line that its rest was following."""
    for last in range(first, first - EARLIEST_STEPS, -1):
        rest = poses[max(since, last - STEPS_OF_REST) : last]
        if (count := len(rest)) < 3:
            return last
        expected = np.polyfit(np.arange(-count, 0), rest, 1)[1]
        doubt = 1 + (4 * count + 2) / (count * (count - 1))  # the variance of that forecast's error, in noises
        if np.square((poses[last] - expected) / noise).mean() < STRAYED * doubt:
            return last
    return first - EARLIEST_STEPS


def _runs(mask: Mask) -> Runs:
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
