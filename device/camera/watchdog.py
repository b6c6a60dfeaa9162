"""Tells a camera that works from one that is silent or frozen. Its clock is the caller's."""

import numpy as np

from device.camera.pictures import is_dark
from device.camera.tracker import Image

OPEN_SECONDS = 30.0  # longer than a search for a Bluetooth device
BOOT_SECONDS = 5.0
SILENT_SECONDS = 2.0


class Watchdog:
    """It outlasts each opening, so that a camera that comes back with the same picture is still frozen."""

    def __init__(self) -> None:
        self._last: Image | None = None
        self.reopening(0.0)

    def reopening(self, now: float) -> None:
        self._began, self._repeating = now, False
        self._heard_at: float | None = None

    def is_fresh(self, image: Image, time: float) -> bool:
        """A sensor's noise makes every picture differ, except in the dark."""
        self._repeating = self._last is not None and np.array_equal(image, self._last) and not is_dark(image)
        if not self._repeating:
            self._last, self._heard_at = image, time
        return not self._repeating

    def complaint(self, now: float, opened_at: float | None) -> str:
        if opened_at is None:
            return "the camera does not answer" if now - self._began > OPEN_SECONDS else ""
        if now <= (opened_at + BOOT_SECONDS if self._heard_at is None else self._heard_at + SILENT_SECONDS):
            return ""
        return "the camera's picture is frozen" if self._repeating else "the camera sends no pictures"
