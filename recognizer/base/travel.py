"""How far the hands have gone in a take. The encoder sees a second or two, in which a still hand may be a sign."""

import numpy as np

from recognizer.base.points import TINY, sizes
from recognizer.base.tracks import Tracks


class Travel:
    def __init__(self) -> None:
        self._lowest, self._highest = np.full((2, 2, 21, 2), np.nan)  # of each point, in x and y
        self._palm = TINY

    def add(self, tracks: Tracks) -> None:
        if len(tracks):
            self._lowest = np.fmin(self._lowest, np.fmin.reduce(tracks.hands[:2], axis=-1))
            self._highest = np.fmax(self._highest, np.fmax.reduce(tracks.hands[:2], axis=-1))
            self._palm = float(np.fmax.reduce(sizes(tracks.hands), axis=None, initial=self._palm))

    @property
    def saw_a_hand(self) -> bool:
        return self._palm > TINY

    @property
    def palms(self) -> float:
        """The mean range of the points of the hand that moved more."""
        return float(np.nan_to_num(np.hypot(*(self._highest - self._lowest)).mean(axis=0)).max() / self._palm)
