"""MediaPipe's points of hands and body, and how to tell a hand from other numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from device.data.frames import Floats

POINTS = 21
BODY_POINTS = (0, 11, 12)  # of MediaPipe's pose: the nose, and the left and right shoulders
FINGER_BONES = np.array([(point, point + 1) for point in range(1, POINTS) if point % 4]).T
LONGEST_BONE = 1.7  # over the mean distance between a hand's points. Points in any other order give about 2.
FRAMES_JUDGED = 40
FRACTIONS = 5  # of a picture: a hand may reach a little beyond it, and a pixel's number is far higher


@dataclass(frozen=True, eq=False)
class Landmarks:
    hands: list[Floats]  # each (frames, 21, 2 or 3), the right one first
    body: Floats | None = None  # (frames, 3, 2)

    @property
    def parts(self) -> list[Floats]:
        return self.hands if self.body is None else [*self.hands, self.body]


def absent(points: Floats) -> NDArray[np.bool_]:
    """The frames in which the part was not seen. Programs write zeros, or -1, for those."""
    return ~(np.fmax.reduce(points[..., :2], axis=1) > np.fmin.reduce(points[..., :2], axis=1)).any(axis=1)


def are_hands(hands: list[Floats]) -> bool:
    """Whether a hand was seen, and each joint lies near the next as in a real hand."""
    seen = [points for hand in hands if len(points := hand[~absent(hand), :, :2])]
    return bool(seen) and all(_longest_bone(each[:: len(each) // FRAMES_JUDGED + 1]) < LONGEST_BONE for each in seen)


def mean_bone(hands: list[Floats]) -> float:
    points = np.concatenate([hand[~absent(hand), :, :2] for hand in hands])
    return round(float(np.nanmean(np.abs(points[:, FINGER_BONES[0]] - points[:, FINGER_BONES[1]]))), 9)


def is_upright(body: Floats) -> bool:
    """Whether the nose is above the shoulders, or there is no body to judge."""
    seen = body[~absent(body)]
    return not len(seen) or bool(np.mean(seen[:, 0, 1] < seen[:, 1:, 1].min(axis=1)) > 0.9)


def _longest_bone(points: Floats) -> float:
    distances = np.linalg.norm(points[:, :, None] - points[:, None], axis=3)
    return float(np.median(distances[:, *FINGER_BONES].max(axis=1) / distances.mean(axis=(1, 2))))
