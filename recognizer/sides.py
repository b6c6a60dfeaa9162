"""Two like sensors, one on each arm, may reach the computer under each other's name, and differently in each take."""

import numpy as np

from device.data.channels import GLOVE, channel
from recognizer.arrays import Floats, Indices
from recognizer.features import FeatureSpec


def opposite_columns(channels: tuple[str, ...]) -> Indices:
    """Each glove channel's like on the other arm. Any other channel is its own."""
    names = (
        each.opposite if each.source == GLOVE and each.opposite in channels else each.name
        for each in map(channel, channels)
    )
    return np.array([channels.index(name) for name in names])


def sides_swapped(spec: FeatureSpec, features: Floats) -> Floats:
    opposite = opposite_columns(spec.channels)
    levels, changes = (half[:, opposite] * spec.scale[opposite] / spec.scale for half in np.hsplit(features, 2))
    return np.hstack([np.clip(levels + (spec.centre[opposite] - spec.centre) / spec.scale, *spec.limits), changes])
