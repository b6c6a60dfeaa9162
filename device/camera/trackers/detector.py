"""A model that proposes boxes with keypoints: of palms, or of people."""

from collections.abc import Sequence

import numpy as np

from device.camera.opencv import cv2
from device.camera.tracker import Image
from device.camera.trackers.network import Network
from device.data.frames import Floats

SAME_OVERLAP = 0.3


class Detector:
    """`grids` says how its boxes are anchored: for each grid, the cells along a side and the boxes in a cell."""

    def __init__(self, network: Network, grids: Sequence[tuple[int, int]]) -> None:
        self._network = network
        centres = [(np.indices((cells, cells, each))[1::-1].reshape(2, -1).T + 0.5) / cells for cells, each in grids]
        self._anchors = np.concatenate(centres) * network.pixels

    def boxes(self, image: Image, least_score: float) -> list[Floats]:
        """The likeliest first. Each is (rows, 2) in the picture's pixels: its centre, its size, then its keypoints."""
        pixels, size = self._network.pixels, np.array(image.shape[1::-1])
        width, height = np.maximum(1, np.rint(size * pixels / size.max())).astype(int)
        left, top = (pixels - width) // 2, (pixels - height) // 2
        square = np.zeros((pixels, pixels, 3), np.uint8)
        square[top : top + height, left : left + width] = cv2.resize(image, (width, height))
        raw, logits = self._network.run(square, 0, 1)
        scores = 1 / (1 + np.exp(-logits.clip(-50, 50)))
        kept = np.flatnonzero(scores >= least_score)
        boxes = raw.reshape(len(raw), -1, 2)[kept]
        boxes[:, [0, *range(2, boxes.shape[1])]] += self._anchors[kept, None] - (left, top)
        return _merged(boxes * size / (width, height), scores[kept])


def _merged(boxes: Floats, scores: Floats) -> list[Floats]:
    merged = []
    while len(boxes):
        best = scores.argmax()
        low, high, areas = boxes[:, 0] - boxes[:, 1] / 2, boxes[:, 0] + boxes[:, 1] / 2, boxes[:, 1].prod(axis=1)
        shared = (np.minimum(high, high[best]) - np.maximum(low, low[best])).clip(0).prod(axis=1)
        same = shared > SAME_OVERLAP * (areas + areas[best] - shared)
        same[best] = True
        merged.append(np.average(boxes[same], axis=0, weights=scores[same]))
        boxes, scores = boxes[~same], scores[~same]
    return merged
