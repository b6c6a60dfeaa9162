"""Ways in which a glove may differ from when it was taught, each a change to an array of readings."""

import re
from dataclasses import replace

import numpy as np


def places(channels, pattern):
    return [at for at, name in enumerate(channels) if re.search(pattern, name)]


def reordered(order):
    return lambda values: values[:, order]


def scaled(columns, gain, offset=0.0):
    def change(values):
        values = values.copy()
        values[:, columns] = values[:, columns] * gain + offset
        return values

    return change


def exchanged(count, one, other):
    order = np.arange(count)
    order[[*one, *other]] = [*other, *one]
    return reordered(order)


def changed(takes, change):
    return [replace(take, frames=replace(take.frames, values=change(take.frames.values))) for take in takes]


def held(signer, *poses):
    """The end of each, as a fit check keeps it."""
    takes = [signer.take([f"POSE:{pose}"]) for pose in poses]
    return [replace(take, frames=take.frames[-30:]) for take in takes]


def swapped(poses):
    return [replace(pose, frames=other.frames) for pose, other in zip(poses, poses[::-1], strict=True)]
