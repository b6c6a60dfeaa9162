"""Examples of one frame each, as takes that can be learned from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.channels import CAMERA, source_of
from device.data.frames import Frames
from device.data.takes import Take

HELD_SECONDS, HELD_FRAMES = 1.0, 20
TREMOR = 0.5  # of the differences between a sign's examples


def with_stills_held(takes: Sequence[Take]) -> list[Take]:
    """A still is held for a second, unless its sign has longer takes: then it is only a recording that failed.

    A glove trembles as its examples differ, since a model of perfect stillness would fit no real hand.
    """
    examples: defaultdict[object, list[Take]] = defaultdict(list)
    for take in takes:
        if take.labelled and len(take.frames):
            examples[take.signs, take.frames.channels].append(take)
    held, rng = {}, np.random.default_rng(0)
    for alike in examples.values():
        if all(len(take.frames) == 1 for take in alike):
            channels, shapes = alike[0].frames.channels, np.concatenate([take.frames.values for take in alike])
            spread = np.nan_to_num(shapes.std(axis=0)) * [source_of(name) != CAMERA for name in channels]
            for take, shape in zip(alike, shapes, strict=True):
                values = shape + rng.normal(0, TREMOR, (HELD_FRAMES, len(shape))) * spread
                held[take] = replace(take, frames=Frames(channels, np.linspace(0, HELD_SECONDS, HELD_FRAMES), values))
    return [held.get(take, take) for take in takes]
