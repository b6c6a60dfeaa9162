"""One of Google's models, on one core."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from device.camera.opencv import cv2
from device.camera.tracker import Image
from device.data.errors import HandsayError
from device.data.frames import Floats

STANDARD_ERROR = 2
_silencing = threading.Lock()


class Network:
    """`black` is the value that the model expects of a black pixel; white is 1."""

    def __init__(self, content: bytes, black: float = 0.0) -> None:
        try:
            from ai_edge_litert.interpreter import Interpreter  # slow to import, and a glove never needs it
        except ImportError:
            raise HandsayError("Bare hands need LiteRT, which this computer lacks. Find them by colour.") from None

        self._model = Interpreter(model_content=content, num_threads=1)
        with _silent_terminal():
            self._model.allocate_tensors()
        (given,) = self._model.get_input_details()
        self.pixels = int(given["shape"][1])  # along each side of the square that it is given
        self._input = given["index"]
        self._outputs = [each["index"] for each in sorted(self._model.get_output_details(), key=lambda e: e["name"])]
        self._levels = np.linspace(black, 1, 256, dtype=np.float32)

    def run(self, image: Image, *outputs: int) -> list[Floats]:
        """These outputs, numbered in the order of their names, without their axes of length 1."""
        self._model.set_tensor(self._input, cv2.LUT(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), self._levels)[None])
        self._model.invoke()
        return [np.atleast_1d(self._model.get_tensor(self._outputs[each]).squeeze()).astype(float) for each in outputs]


@contextmanager
def _silent_terminal() -> Iterator[None]:
    """LiteRT announces itself on standard error from C++, and has no setting to stop that."""
    with _silencing, Path(os.devnull).open("wb") as nowhere:
        terminal = os.dup(STANDARD_ERROR)
        os.dup2(nowhere.fileno(), STANDARD_ERROR)
        try:
            yield
        finally:
            os.dup2(terminal, STANDARD_ERROR)
            os.close(terminal)
