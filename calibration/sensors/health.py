"""Finds sensors that are dead, stuck or clipped, in frames of a hand that was moving."""

from dataclasses import dataclass

import numpy as np

from device.data.channels import Kind, channel
from device.data.frames import Frames

# Where common converters run out: 8, 10 and 12 bits, and signed 16 bits.
RAILS = (255, 1023, 4095, 32767, -32768)
CLIPPED_SHARE = 0.1
MIN_FRAMES = 5
# Roughness is a channel's mean squared step over its variance. It is 2 for pure noise, and near 0 for a bending finger.
NOISE_ROUGHNESS, BENDING_ROUGHNESS, MIN_FRAMES_FOR_NOISE = 1.6, 0.3, 100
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
    faults, jittering = [], _jittering(frames)
    for name, column in zip(frames.channels, frames.values.T, strict=True):
        readings = column[~np.isnan(column)]
        if not readings.any():
            faults.append(Fault(name, "dead"))
        elif any(end in RAILS and (readings == end).mean() > CLIPPED_SHARE for end in (readings.min(), readings.max())):
            faults.append(Fault(name, "clipped"))
        elif readings.min() == readings.max() or name in jittering:
            faults.append(Fault(name, "stuck"))
    return faults


def _jittering(frames: Frames) -> list[str]:
    """The finger sensors that show only noise while most bend. A broken wire seldom reads just one value."""
    roughness = {}
    for name, column in zip(frames.channels, frames.values.T, strict=True):
        readings = column[~np.isnan(column)]
        if channel(name).kind is Kind.SHAPE and len(readings) >= MIN_FRAMES_FOR_NOISE and readings.var():
            roughness[name] = np.square(np.diff(readings)).mean() / readings.var()
    # Over half, so that the idle one of two gloves is not blamed.
    hand_moved = 2 * sum(each < BENDING_ROUGHNESS for each in roughness.values()) > len(roughness)
    return [name for name, each in roughness.items() if hand_moved and each > NOISE_ROUGHNESS]
