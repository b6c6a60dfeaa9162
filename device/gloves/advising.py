"""What the wearer should be told of a glove that is sending, over one connection."""

from collections.abc import Sequence

from device.data.frames import LONGEST_GAP_SECONDS
from device.gloves.finger_range import FingerRange
from device.protocols.decoder import Sample
from device.source import FINGER_RANGE, RATE

OPEN_AND_CLOSE = "Open your hand, then make a fist, so that the glove finds its range"
TOO_SLOW = "the glove sends too slowly. Make it send faster, 20 lines a second or more"
SLOW_ARRIVALS = 2  # in a row: one gap is only a silence


class Adviser:
    def __init__(self, finds_own_range: bool) -> None:
        self._range = FingerRange() if finds_own_range else None
        self._arrived_at: float | None = None
        self._slow_arrivals = 0

    def restart(self) -> None:
        self._range = self._range and FingerRange()

    def advice(self, samples: Sequence[Sample], now: float) -> dict[str, str]:
        """The advice on each subject, now that these samples have arrived together. Empty advice withdraws it."""
        slow = self._arrived_at is not None and (now - self._arrived_at) / len(samples) > LONGEST_GAP_SECONDS
        self._arrived_at, self._slow_arrivals = now, self._slow_arrivals + 1 if slow else 0
        if self._range and not self._range.found:
            for sample in samples:
                readings = zip(sample.channels, sample.values, strict=True)
                self._range.see([value for name, value in readings if not name.endswith("_splay")])
        return {
            FINGER_RANGE: OPEN_AND_CLOSE if self._range and not self._range.found else "",
            RATE: f"Signs are missed: {TOO_SLOW}" if self._slow_arrivals >= SLOW_ARRIVALS else "",
        }
