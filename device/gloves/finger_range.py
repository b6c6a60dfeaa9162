"""Whether a LucidGlove has found its fingers' range.

Its firmware stretches each finger over the extremes seen since it started. Until the hand has opened and closed, those
are the extremes of its noise, and a still hand reads as fingers that leap about.
"""

from collections import deque
from collections.abc import Sequence
from statistics import fmean

STEADY_SAMPLES = 8
STEADY_SHARE = 0.15  # of the full scale: how far a finger that is held may wander in those samples
OPEN_SHARE, CLOSED_SHARE = 0.35, 0.65
SMALLEST_SCALE, LARGER_SCALE = 1023, 4095


class FingerRange:
    def __init__(self) -> None:
        self._recent: deque[Sequence[float]] = deque(maxlen=STEADY_SAMPLES)
        self._scale = SMALLEST_SCALE
        self._levels_held: tuple[float, float] = (LARGER_SCALE, 0)

    @property
    def found(self) -> bool:
        """True once the hand has been held both open and closed."""
        least, most = self._levels_held
        return least < OPEN_SHARE * self._scale and most > CLOSED_SHARE * self._scale

    def see(self, curls: Sequence[float]) -> None:
        self._recent.append(curls)
        if max(curls) > SMALLEST_SCALE:
            self._scale = LARGER_SCALE
        wander = max(max(finger) - min(finger) for finger in zip(*self._recent, strict=False))
        if len(self._recent) == STEADY_SAMPLES and wander < STEADY_SHARE * self._scale:
            self._levels_held = min(self._levels_held[0], fmean(curls)), max(self._levels_held[1], fmean(curls))
