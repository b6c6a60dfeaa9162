"""Sorts features into hand shape, position and movement, by the words in their channels' names."""

import re
from collections.abc import Sequence

import numpy as np

from device.frames import source_of
from recognizer.arrays import Indices

SHAPE = re.compile(r"flex|curl|bend|splay|joint|finger|shape|thumb|index|middle|ring|little|pinky|(^|_)f\d")
MOVEMENT = re.compile(r"gyr|linacc|(^|_)g[xyz]$")


def source_columns(channels: Sequence[str]) -> dict[str, Indices]:
    return _grouped([source_of(channel) for channel in channels] * 2)


def stream_columns(channels: Sequence[str]) -> dict[str, Indices]:
    """Every channel's change is movement. A level that no word explains counts as position."""
    kinds = [
        "shape" if SHAPE.search(name) else "movement" if MOVEMENT.search(name) else "position" for name in channels
    ]
    kinds += ["movement"] * len(channels)
    return _grouped([f"{source_of(channel)} {kind}" for channel, kind in zip([*channels] * 2, kinds, strict=True)])


def _grouped(names: list[str]) -> dict[str, Indices]:
    return {name: np.flatnonzero(np.array(names) == name) for name in sorted(set(names))}
