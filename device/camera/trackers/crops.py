"""The upright square around a hand or a body that a landmark model expects. Everything is in the picture's pixels."""

from dataclasses import dataclass

import numpy as np

from device.camera.opencv import cv2
from device.camera.tracker import Image
from device.data.frames import Floats

STEADY_POINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # no fingertips, which would make the crop jump


@dataclass(frozen=True, eq=False)
class Crop:
    centre: Floats  # (2,)
    axes: Floats  # (2, 2): the crop's right and down, as unit rows
    side: float

    @classmethod
    def of_palm(cls, centre: Floats, size: Floats, wrist: Floats, knuckle: Floats) -> "Crop":
        axes = _axes(knuckle - wrist)
        return cls(centre - 0.5 * size[1] * axes[1], axes, 2.6 * float(size.max()))

    @classmethod
    def of_landmarks(cls, points: Floats) -> "Crop":
        flat = points[:, :2]
        axes = _axes(flat[9] / 2 + (flat[5] + flat[13]) / 4 - flat[0])
        upright = flat[STEADY_POINTS] @ axes.T
        size = np.ptp(upright, axis=0)
        centre = upright.min(axis=0) + size * (0.5, 0.4)
        return cls(centre @ axes, axes, 2.0 * float(size.max()))

    @classmethod
    def of_body(cls, hips: Floats, overhead: Floats) -> "Crop":
        return cls(hips, _axes(overhead - hips), 2.5 * float(np.linalg.norm(overhead - hips)))

    def cut(self, image: Image, pixels: int) -> Image:
        steps = self.axes * self.side / pixels
        corner = self.centre - steps.sum(axis=0) * (pixels - 1) / 2 - 0.5  # OpenCV counts from a pixel's middle
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = np.column_stack([steps.T, corner])
        return np.asarray(cv2.warpAffine(image, matrix, (pixels, pixels), flags=flags, borderMode=cv2.BORDER_REPLICATE))

    def to_picture(self, points: Floats) -> Floats:
        """From (points, 3) in fractions of the crop."""
        return np.column_stack([self.centre + (points[:, :2] - 0.5) @ self.axes * self.side, points[:, 2] * self.side])


def _axes(up: Floats) -> Floats:
    angle = np.arctan2(up[0], -up[1])
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
