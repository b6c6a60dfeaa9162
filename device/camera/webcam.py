"""A camera that the system knows: built in, or on USB."""

import sys

import numpy as np

from device.camera.feed import Grabbed
from device.camera.opencv import cv2
from device.camera.tracker import Image
from device.data.errors import HandsayError

WANTED = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FPS: 30}
MAC_ADVICE = "allow it when macOS asks, or in System Settings, Privacy & Security, Camera"


def opens_at_once() -> bool:
    """Windows may take seconds, and macOS refuses until the wearer has answered its question."""
    return sys.platform == "linux"


class Webcam:
    def __init__(self, number: int) -> None:
        self._number, self._capture = number, cv2.VideoCapture(number)
        if not self._capture.isOpened():
            advice = (
                MAC_ADVICE if sys.platform == "darwin" else "plug it in, allow it, or close other programs that use it"
            )
            raise HandsayError(f"cannot open camera {number}: {advice}")
        for setting, value in WANTED.items():
            self._capture.set(setting, value)

    def read(self) -> Grabbed:
        if not self._capture.grab():
            raise self._unplugged()
        return self._picture

    def close(self) -> None:
        self._capture.release()

    def _picture(self) -> Image:
        worked, image = self._capture.retrieve()
        if not worked:
            raise self._unplugged()
        return np.asarray(image, np.uint8)

    def _unplugged(self) -> HandsayError:
        return HandsayError(f"camera {self._number} was unplugged")
