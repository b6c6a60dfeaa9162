"""Puts samples on the computer's clock."""

from collections import deque
from collections.abc import Sequence
from math import inf
from statistics import median

import numpy as np

from device.data.frames import Floats
from device.protocols.decoder import Sample

MAX_BURST_SECONDS = 0.25
UNITS = (1.0, 1e-3, 1e-6)  # the seconds that one tick of a glove's clock may last
SECONDS_TO_FIND_UNIT = 0.5
MAX_DRIFT = 0.002  # of the glove's clock against ours
MAX_LAG_SECONDS = 1.0


class Stamper:
    """Uses the glove's own clock if it has one, since Bluetooth delivers in bursts."""

    def __init__(self, now: float) -> None:
        self.missed = 0  # frames that the glove's clock shows to be absent
        self._last = self._last_arrival = now
        self._first: tuple[float, float] | None = None  # arrival and device time
        self._last_device_time = -inf
        self._unit: float | None = None
        self._offset = inf
        self._steps: deque[float] = deque(maxlen=15)

    def stamp(self, samples: Sequence[Sample], now: float) -> Floats:
        """Times for samples that arrived together just now. They never run backwards, nor ahead of `now`."""
        ticks = [sample.device_time for sample in samples]
        times = None if None in ticks else self._by_device_clock(np.array(ticks), now)
        if times is None:
            step = min(now - self._last, MAX_BURST_SECONDS) / len(ticks)
            times = np.array([now - step * later for later in reversed(range(len(ticks)))])
        else:
            times = np.clip(times, self._last, now)
        self._last, self._last_arrival = times[-1], now
        return times

    def _by_device_clock(self, ticks: Floats, now: float) -> Floats | None:
        if np.isnan(ticks).any():
            return None
        steps = np.diff(ticks, prepend=self._last_device_time)
        self._last_device_time = ticks[-1]
        if self._first is None or steps.min() < 0:  # it has restarted, or wrapped round
            self._first, self._offset = (now, ticks[-1]), inf
            return None
        if self._unit is None and now - self._first[0] > SECONDS_TO_FIND_UNIT and steps.min() > 0:
            pace = (now - self._first[0]) / (ticks[-1] - self._first[1])
            self._unit = next((unit for unit in UNITS if 0.2 < pace / unit < 5), None)
        if self._unit is None:
            return None
        # The least delayed arrival tells best how the two clocks stand.
        offset = now - ticks[-1] * self._unit
        self._offset = min(self._offset + MAX_DRIFT * (now - self._last_arrival), offset)
        if offset - self._offset > MAX_LAG_SECONDS:
            self._offset = offset
        self._steps.extend(steps[-3:])
        if usual := median(self._steps):
            self.missed += int(np.maximum(steps / usual - 0.75, 0).astype(int).sum())
        return ticks * self._unit + self._offset
