"""Finds the frames that a profile holds already."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from device.data.frames import Floats
from device.data.takes import Take


class Known:
    """Compares readings alone, since times, cuts and labels depend on the options and on the file's path."""

    def __init__(self, takes: Iterable[Take]) -> None:
        self._lengths: dict[bytes, set[int]] = {}  # of the takes that start with each frame
        self._digests = set()
        for take in takes:
            values = take.frames.values
            if len(values) > 1:
                self._lengths.setdefault(values[0].tobytes(), set()).add(len(values))
                self._digests.add(digest_of(values))

    def rows_of(self, values: Floats) -> NDArray[np.bool_]:
        """Which rows belong to a run that is a known take."""
        known = np.zeros(len(values), bool)
        row = 0
        while self._lengths and row < len(values):
            lengths = self._lengths.get(values[row].tobytes(), ())
            found = [length for length in lengths if digest_of(values[row : row + length]) in self._digests]
            known[row : row + max(found, default=0)] = True
            row += max(found, default=1)
        return known


def digest_of(values: Floats) -> bytes:
    return hashlib.sha256(values.tobytes()).digest()
