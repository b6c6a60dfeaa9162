"""Patches of the hand's colour: their place, size, direction and shape, in the pixels of their mask."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from device.camera.opencv import cv2
from device.data.frames import Floats

Plane = NDArray[np.uint8]  # (height, width)

LEAST_AREA = 0.001  # of the picture
MOST_BLOBS = 5
PATCH, BINS = 32, 6
SHAPE_LENGTH = 2 * 2 * BINS
_HALF = np.arange(PATCH) * 2 // PATCH
CELLS = _HALF[:, None] * 2 + _HALF


@dataclass(frozen=True, eq=False)
class Blob:
    outline: NDArray[np.int32]  # (points, 2)
    centre: Floats
    size: float  # the root of its area
    axis: tuple[float, float]  # cosine and sine of twice the main axis's angle, times the elongation from 0 to 1

    def shape(self, lightness: Plane) -> Floats:
        """Gradient directions by quarter, at (row * 2 + column) * 6 + bin, with a length of 1.

        Bin b is centred on 30 b degrees from x towards y, so a mirror swaps the columns and turns b into -b mod 6.
        """
        mask = np.zeros(lightness.shape, np.uint8)
        cv2.fillPoly(mask, [self.outline], (1,))
        # The outline counts the same against any background; creases inside it count relative to the light.
        relief = mask * (1 + lightness / np.float32(max(1, cv2.mean(lightness, mask)[0])))
        side = 2 * round(self.size) + 1
        around = cv2.getRectSubPix(relief, (side, side), (float(self.centre[0]), float(self.centre[1])))
        patch = cv2.resize(around, (PATCH, PATCH), interpolation=cv2.INTER_AREA if side > PATCH else cv2.INTER_LINEAR)
        down, across = np.gradient(cv2.GaussianBlur(patch, (0, 0), 1))
        place = np.arctan2(down, across) / np.pi * BINS
        lower, strength = np.floor(place).astype(int), np.hypot(down, across)
        votes = np.zeros(SHAPE_LENGTH)
        for bins in (lower, lower + 1):
            weights = strength * (1 - abs(place - bins))
            votes += np.bincount((CELLS * BINS + bins % BINS).ravel(), weights.ravel(), SHAPE_LENGTH)
        return votes / max(float(np.linalg.norm(votes)), 1e-9)


def blobs_in(mask: Plane) -> list[Blob]:
    """The largest few, once specks are dropped and pinholes filled."""
    outlines, _ = cv2.findContours(cv2.medianBlur(mask, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    blobs = []
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:MOST_BLOBS]:
        moments = cv2.moments(outline)
        if (area := moments["m00"]) > LEAST_AREA * mask.size:
            spread = moments["mu20"] + moments["mu02"]
            axis = (moments["mu20"] - moments["mu02"]) / spread, 2 * moments["mu11"] / spread
            centre = np.array([moments["m10"], moments["m01"]]) / area
            blobs.append(Blob(outline.reshape(-1, 2).astype(np.int32), centre, area**0.5, axis))
    return blobs
