"""Runs the two models on one picture: one proposes palms, the other confirms a hand and places its 21 points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from device.camera.tracker import Image
from device.camera.trackers.crops import Crop
from device.camera.trackers.detector import Detector
from device.camera.trackers.hand_models import HandModels
from device.camera.trackers.network import Network
from device.data.frames import Floats

PALM_GRIDS = ((24, 2), (12, 6))
LEAST_PALM_SCORE = 0.3  # below MediaPipe's 0.5, as the landmark model has the last word
LEAST_ENLARGED_SCORE = 0.45  # in a part of the picture, where palms are plainer and fainter proposals seldom pay
LEAST_PRESENCE = 0.5
MOST_PALMS = 6
DEPTH_SCALE = 0.4  # MediaPipe divides the model's z by this
PALM_POINTS = [0, 5, 9, 13, 17]

Region = tuple[int, int, int, int]  # left, top, right and bottom, in pixels


@dataclass(frozen=True, eq=False)
class Hand:
    points: Floats  # (21, 3) in pixels
    presence: float
    rightness: float  # 0 for a left hand, 1 for a right

    @property
    def centre(self) -> Floats:
        return self.points[PALM_POINTS, :2].mean(axis=0)

    @property
    def size(self) -> float:
        """The palm's length, which neither the hand's shape nor its turning changes much."""
        return float(np.linalg.norm(self.points[PALM_POINTS[1:]] - self.points[0], axis=1).max())

    def is_same(self, other: "Hand") -> bool:
        apart = np.linalg.norm(self.points[:, :2] - other.points[:, :2], axis=1).mean()
        return bool(apart < 0.45 * max(self.size, other.size))


class HandFinder:
    def __init__(self, models: HandModels) -> None:
        self._palms = Detector(Network(models.palm), PALM_GRIDS)
        self._landmarks = Network(models.landmark)

    def search(self, image: Image, known: Sequence[Hand] = (), within: Region | None = None) -> list[Hand]:
        """The hands in the picture, other than those already known. The smaller the region, the smaller they may be."""
        hands = list(known)
        left, top, right, bottom = within or (0, 0, *image.shape[1::-1])
        part = image[top:bottom, left:right]
        least_score = LEAST_PALM_SCORE if part.size == image.size else LEAST_ENLARGED_SCORE
        for box in self._palms.boxes(part, least_score)[:MOST_PALMS]:
            palm, wrist, knuckle = box[[0, 2, 4]] + (left, top)
            if any(np.linalg.norm(palm - hand.centre) < 0.4 * hand.size for hand in hands):
                continue
            found = self._look(image, Crop.of_palm(palm, box[1], wrist, knuckle))
            if found and not any(map(found.is_same, hands)):
                hands.append(found)
        return hands[len(known) :]

    def follow(self, image: Image, points: Floats) -> Hand | None:
        """The hand that is expected at about these points, if it is there."""
        return self._look(image, Crop.of_landmarks(points))

    def _look(self, image: Image, crop: Crop) -> Hand | None:
        pixels = self._landmarks.pixels
        points, presence, rightness = self._landmarks.run(crop.cut(image, pixels), 0, 1, 2)
        if presence[0] < LEAST_PRESENCE or crop.side < 1:
            return None
        points = points.reshape(21, 3) / pixels / (1, 1, DEPTH_SCALE)
        return Hand(crop.to_picture(points), float(presence[0]), float(rightness[0]))
