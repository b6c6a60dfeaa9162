"""Finds sensors that are dead, stuck or clipped, in frames of a hand that was moving."""

from dataclasses import dataclass

import numpy as np

from device.data.channels import Kind, channel
from device.data.frames import Floats, Frames

# Where common converters run out: 8, 10 and 12 bits, and signed 16 bits.
RAILS = (255, 1023, 4095, 32767, -32768)
CLIPPED_SHARE = 0.1
MIN_FRAMES = 5
# Pure noise has a mean squared step of twice its variance. A finger that bends has far less.
NOISE_STEP_RATIO, MIN_FRAMES_FOR_NOISE = 1.6, 100
MENDS = {
    "dead": "check its wires and solder joints",
    "stuck": "bend or turn it; if it still does not change, check its wires",
    "clipped": "choose a wider range in the firmware, or another resistor in its divider",
}


@dataclass(frozen=True)
class Fault:
    channel: str
    kind: str  # a key of MENDS

    def __str__(self) -> str:
        return f"{self.channel} is {self.kind}: {MENDS[self.kind]}"


def sensor_faults(frames: Frames) -> list[Fault]:
    if len(frames) < MIN_FRAMES:
        return []
    faults = []
    for name, column in zip(frames.channels, frames.values.T, strict=True):
        readings = column[~np.isnan(column)]
        if not readings.any():
            faults.append(Fault(name, "dead"))
        elif any(end in RAILS and (readings == end).mean() > CLIPPED_SHARE for end in (readings.min(), readings.max())):
            faults.append(Fault(name, "clipped"))
        elif readings.min() == readings.max() or _is_only_noise(name, readings):
            faults.append(Fault(name, "stuck"))
    return faults


def _is_only_noise(name: str, readings: Floats) -> bool:
    """A flex sensor with a broken wire seldom reads one value: it jitters around one, however the finger bends."""
    if channel(name).kind is not Kind.SHAPE or len(readings) < MIN_FRAMES_FOR_NOISE:
        return False
    return bool(np.square(np.diff(readings)).mean() > NOISE_STEP_RATIO * readings.var())
