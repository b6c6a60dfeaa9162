"""What a glove could sense of a hand, measured from its landmarks: the columns of `recognizer.parts.shipped`."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from recognizer.arrays import Floats
from recognizer.base.layers import unit
from recognizer.hands.landmarks import PALM
from recognizer.parts.shipped import MOTION, STAGES, WIDTH, columns
from training.clips import CLIP_HZ, Clip

KNUCKLES = [5, 9, 13, 17]
# Travelling in shoulder widths, turning in radians and changing shape in reaches, each a second.
TREMOR = np.array([0.08, 0.2, 0.13])  # what the tracker shows of a hand that is held still
SLOWEST, EFFORT = np.array([0.15, 0.4, 0.3]), np.array([1.0, 0.3, 0.5])
STILLNESS = np.append(np.zeros(len(MOTION) - len(TREMOR)), np.log(TREMOR + SLOWEST))
RESTING_PLACE = (0.0, 2.0)  # of a hand that is out of view
EFFORT_SHARE = 0.7  # stages divide the effort more than the time, lest a long hold fill them
STAGE_WIDTH = 0.4  # of the bell that averages a stage's frames, in stages
SEEN_SHARE = 0.5  # of the frames, for the other hand to count as used


def stages_of(clip: Clip) -> Floats:
    """(STAGES, 2 hands, WIDTH). The shape and turn of a hand that is not used are NaN."""
    during = np.arange(clip.start, clip.end)
    if clip.seen[0, during].sum() >= STAGES:
        during = during[clip.seen[0, during]]
    hands = np.full((len(during), 2, WIDTH), np.nan)
    hands[:, 1, MOTION], hands[:, 1, columns("place")] = STILLNESS, RESTING_PLACE
    for hand in range(1 + bool(clip.seen[1, during].mean() > SEEN_SHARE)):
        points = clip.hands[:, :, hand].T.astype(float) * [1 - 2 * hand, 1, 1]  # the left is mirrored
        hands[:, hand] = measured(gaussian_filter1d(points, 1, axis=0, mode="nearest"))[during]
    effort = (np.exp(hands[:, 0, columns("pace")]) - SLOWEST) @ EFFORT + 1e-6
    shares = EFFORT_SHARE * effort / effort.sum() + (1 - EFFORT_SHARE) / len(during)
    places = (np.cumsum(shares) - shares / 2) * STAGES - 0.5
    weights = np.exp(-0.5 * np.square((places - np.arange(STAGES)[:, None]) / STAGE_WIDTH)) + 1e-9
    return np.tensordot(weights / weights.sum(axis=1, keepdims=True), hands, 1)


def measured(points: Floats) -> Floats:
    """From a right hand's (frames, 21, 3) to (frames, WIDTH)."""
    along = unit(points[:, KNUCKLES].mean(axis=1) - points[:, 0])
    facing = unit(np.cross(along, points[:, 5] - points[:, 17]))
    axes = np.stack([along, np.cross(facing, along), facing], axis=1)
    fingers = points[:, 1:].reshape(-1, 5, 4, 3) - points[:, None, :1]
    bones = np.diff(fingers, axis=2, prepend=0)
    joints, lengths = _angles(bones[:, :, :-1], bones[:, :, 1:]), np.linalg.norm(bones, axis=-1)
    reach = np.linalg.norm(fingers[:, :, -1], axis=-1) / lengths.sum(axis=-1)
    chord = np.linalg.norm(fingers[:, :, -1] - fingers[:, :, 0], axis=-1) / lengths[:, :, 1:].sum(axis=-1)
    palm = lengths[:, 1:, 0].mean(axis=1, keepdims=True)
    thumb = np.column_stack(
        [
            joints[:, 0, 1:],
            reach[:, 0],
            chord[:, 0],
            np.linalg.norm(points[:, 4, None] - points[:, [17, 13]], axis=-1) / palm,
            np.einsum("tij,tj->ti", axes[:, :2], points[:, 4] - points[:, 5]) / palm,
            np.einsum("tij,tj->ti", axes[:, :2], unit(bones[:, 0, -1])),
        ]
    )
    bend = joints.sum(axis=-1) - 2 * (reach + chord)  # the tracker's angles alone are noisy in a fist
    place = points[:, PALM, :2].mean(axis=1)
    velocity, spin = _rate(place), np.einsum("tij,tkj->tik", _rate(axes), axes)
    turning = spin[:, [1, 2, 0], [2, 0, 1]]
    speeds = np.column_stack([np.linalg.norm(each, axis=1) for each in (velocity, turning, _rate(reach))])
    return np.column_stack(
        [
            thumb,
            np.stack([bend, joints[..., 0], joints[..., 1]], axis=-1)[:, 1:].reshape(len(points), -1),
            _angles(bones[:, 1:-1, 1], bones[:, 2:, 1]),
            *(axes[..., axis] for axis in (1, 0, 2)),
            place,
            velocity,
            turning,
            np.log(speeds + SLOWEST),
        ]
    )


def _angles(first: Floats, second: Floats) -> Floats:
    return np.arccos(np.clip((unit(first) * unit(second)).sum(axis=-1), -1, 1))


def _rate(values: Floats) -> Floats:
    return np.gradient(values, axis=0) * CLIP_HZ
