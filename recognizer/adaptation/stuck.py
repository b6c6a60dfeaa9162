"""Tells a sensor that has stuck from one that is merely still, such as a straight finger's at the end of its range."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from device.data.frames import Frames
from recognizer.arrays import Floats, Mask
from recognizer.features import FeatureSpec

FLAT = 0.01  # standard deviations, from a take's least reading to its greatest
NEAR = 0.4  # to a level at which training saw the channel still
FAR_BEYOND = 2.0
NEVER = [[1e3], [-1e3]]
LEAST_READINGS = 6


@dataclass(frozen=True, eq=False)
class Condition:
    """Of the glove's channels in one take."""

    mute: Mask  # flat or far out of range, so that it tells nothing of its gain or offset
    stuck: Mask
    faulty: bool  # a sensor is stuck or dead and no camera makes up for it, so the take shows nothing of habits
    beyond: Floats  # how far a live channel mostly lay beyond its limits, which clipping hides in the features

    @classmethod
    def of(cls, frames: Frames, spec: FeatureSpec, still: Floats | None) -> "Condition":
        """Nothing counts as stuck in a glove that lies idle, or without `still` ranges, which older models lack."""
        levels, of_glove = _flat_levels(frames, spec), spec.of_glove
        flat = ~np.isnan(levels)
        readings = (frames.select(spec.channels) - spec.centre) / spec.scale
        dead = np.isnan(readings).all(axis=0) & of_glove
        live = (of_glove & ~flat & ~dead).any()
        least, most = (-np.inf, np.inf) if still is None or not live else still
        stuck = of_glove & ((levels < least - NEAR) | (levels > most + NEAR))
        excess = np.fmax(readings - spec.limits[1], 0) + np.fmin(readings - spec.limits[0], 0)
        beyond = (np.median(excess, axis=0) if excess.any() else 0.0) * (of_glove & ~flat)
        return cls(
            flat | (np.abs(beyond) > FAR_BEYOND),
            stuck,
            bool(live and (stuck | dead).any() and not spec.has_camera),
            beyond,
        )


def still_ranges(takes: Iterable[Frames], spec: FeatureSpec) -> Floats:
    """(2, channels): between which levels these takes were flat. If never, the range is backwards."""
    ranges = np.tile(NEVER, len(spec.channels))
    for number, levels in enumerate(np.transpose([_flat_levels(frames, spec) for frames in takes])):
        if len(flat := levels[~np.isnan(levels)]):
            ranges[:, number] = np.quantile(flat, [0.02, 0.98])
    return ranges


def without(features: Floats, channels: Mask) -> Floats:
    return np.where(np.append(channels, channels), np.nan, features)


def _flat_levels(frames: Frames, spec: FeatureSpec) -> Floats:
    """The level of each glove channel that never changed, and NaN for the others. Clipped features would lie."""
    readings = frames.select(spec.channels)
    least, most = np.fmin.reduce(readings, initial=np.nan), np.fmax.reduce(readings, initial=np.nan)
    flat = (most - least < FLAT * spec.scale) & ((~np.isnan(readings)).sum(axis=0) >= LEAST_READINGS)
    return np.where(flat & spec.of_glove, (least - spec.centre) / spec.scale, np.nan)
