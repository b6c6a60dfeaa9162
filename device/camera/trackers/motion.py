"""Whether a part of the picture has changed, at a hundredth of the cost of asking a model."""

from collections.abc import Iterable

import numpy as np

from device.camera.opencv import cv2
from device.camera.tracker import Image
from device.data.frames import Floats

BLOCK = 8  # pixels a side, over which a sensor's noise averages out
CHANGED_LEVELS, MOVED_LEVELS = 12, 20  # of 255: a finger has stirred; an arm has passed
LEAST_MOVED_SHARE = 0.004  # of the picture
MARGIN = 0.25  # around a hand, of its extent


class Glance:
    """A picture as the brightness of its blocks."""

    def __init__(self, image: Image) -> None:
        self.size = image.shape[1], image.shape[0]
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        rows, columns = (max(1, side // BLOCK) for side in grey.shape)
        whole_blocks = grey[: rows * BLOCK, : columns * BLOCK]  # which OpenCV averages much faster
        self._levels = cv2.resize(whole_blocks, (columns, rows), interpolation=cv2.INTER_AREA)

    def changed_around(self, points: Floats, since: "Glance") -> bool:
        return bool((self._changes(since)[_blocks_around(points)] > CHANGED_LEVELS).any())

    def moved_apart_from(self, hands: Iterable[Floats], since: "Glance") -> Floats:
        """The places, (blocks, 2) in pixels, where something as large as a hand has moved."""
        moved = self._changes(since) > MOVED_LEVELS
        for points in hands:
            moved[_blocks_around(points)] = False
        places = (np.argwhere(moved)[:, ::-1] + 0.5) * BLOCK
        return places if len(places) >= LEAST_MOVED_SHARE * moved.size else places[:0]

    def _changes(self, since: "Glance") -> Image:
        return np.asarray(cv2.absdiff(self._levels, since._levels))


def _blocks_around(points: Floats) -> tuple[slice, slice]:
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    margin = MARGIN * (high - low).max()
    (left, top), (right, bottom) = (np.array([low - margin, high + margin + BLOCK]) // BLOCK).clip(0).astype(int)
    return slice(top, bottom), slice(left, right)
