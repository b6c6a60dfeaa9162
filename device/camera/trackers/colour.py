"""Gloved hands, which the landmark models mostly miss, as patches of a calibrated colour."""

import math

import numpy as np
from numpy.typing import NDArray

from device.camera.opencv import cv2
from device.camera.tracker import Image, Tracked
from device.camera.trackers.blobs import SHAPE_LENGTH, blobs_in
from device.camera.trackers.colour_model import ColourModel, lab, light_of, shrunk
from device.camera.trackers.slots import Sighting, Slots
from device.data.channels import CAMERA
from device.data.frames import Floats

READINGS = ("x", "y", "size", "cos", "sin", *(f"shape_{index}" for index in range(SHAPE_LENGTH)))
CHANNELS = tuple(f"{CAMERA}.blob{slot}_{reading}" for slot in range(2) for reading in READINGS)
STEPS = np.array([8, 4, 4], np.uint8)  # of L, a and b in the tables that stand in for the mixtures
TABLE_SHAPE = (32, 64, 64)
BOTTOM = 0.75  # of the picture's height


class ColourTracker:
    channels: tuple[str, ...] = CHANNELS
    rate_hz = math.inf

    def __init__(self, model: ColourModel, from_hat: bool = False) -> None:
        colours = (np.indices(TABLE_SHAPE).reshape(3, -1).T + 0.5) * STEPS - 0.5
        self._is_hand = model.is_hand(colours).astype(np.uint8)
        self._familiarity = model.log_background(colours)
        self._light, self._from_hat = model.light, from_hat
        self.restart()

    def restart(self) -> None:
        self._slots = Slots(self._from_hat)

    def track(self, image: Image) -> Tracked:
        small = shrunk(image)
        height, width = small.shape[:2]
        colours = lab(_relit(small, self._gains(small[::6, ::6])))
        blobs = blobs_in(self._is_hand[_entries(colours)])
        sightings = [Sighting(blob.centre, blob.size, blob.outline[:, 1].max() > BOTTOM * height) for blob in blobs]
        readings, marks = np.full((2, len(READINGS)), np.nan), []
        for slot, index in enumerate(self._slots.assign(sightings)):
            if index is not None:
                blob = blobs[index]
                place = (blob.centre + 0.5 - (width / 2, height / 2)) / height
                readings[slot] = [*place, blob.size / height, *blob.axis, *blob.shape(colours[..., 0].copy())]
                marks.append((np.vstack([blob.outline, blob.outline[:1]]) + 0.5) / (width, height))
        return Tracked(readings.ravel(), tuple(marks))

    def _gains(self, sample: Image) -> Floats:
        """What undoes a change of light. A change of scene shifts the median too, so the best fit decides which."""

        def fit(gains: Floats) -> float:
            # Without the second term, squeezing all colours together would always look like a better fit.
            return self._familiarity[_entries(lab(_relit(sample, gains)))].mean() + np.log(gains).sum()

        whole = self._light / light_of(sample)
        return max(np.ones(3), whole, np.full(3, whole.mean()), key=fit)


def _relit(image: Image, gains: Floats) -> Image:
    return np.asarray(cv2.transform(image, np.diag(gains)))


def _entries(colours: Image) -> NDArray[np.int32]:
    lightness, a, b = (colours[..., axis] // STEPS[axis] for axis in range(3))
    return (lightness.astype(np.int32) * TABLE_SHAPE[1] + a) * TABLE_SHAPE[2] + b
