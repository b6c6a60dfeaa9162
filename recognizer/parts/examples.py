"""What a glove read in each stage of the signs that it was taught. This is all that a model stores for borrowing."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recognizer.arrays import Floats, Indices, sums_by
from recognizer.features import FeatureSpec
from recognizer.parts.shipped import STAGES, shipped_parts
from recognizer.scoring.encoder import EncoderInput

STATES = STAGES + 2  # of a sign, with a hold before and after
OUTSIDE = 3  # rows that belong to no sign: before the first, after the last, and between two
BEFORE, AFTER, BETWEEN = range(OUTSIDE)
REACH = 4
STILL = 0.15  # in a channel's standard deviations: less unrest than this is noise
SMOOTHING = 1.0


@dataclass(frozen=True, eq=False)
class Sensing:
    """An encoder of what can be foreseen of a sign: each channel's level, and how much it is stirring."""

    input: EncoderInput
    kind: str = "sensing"

    @classmethod
    def of(cls, features: FeatureSpec) -> "Sensing":
        count = len(features.channels)
        return cls(EncoderInput(features, np.arange(count), np.ones(count), np.arange(-REACH, REACH + 1)))

    def encode(self, windows: Floats) -> Floats:
        windows = windows.reshape(len(windows), len(self.input.context), len(self.input.columns))
        bell = np.exp(-0.5 * np.square(self.input.context / SMOOTHING))
        return np.hstack([bell / bell.sum() @ windows, np.log(windows.std(axis=1) + STILL)])


@dataclass(frozen=True, eq=False)
class Examples:
    """A row for each of OUTSIDE, and then STATES rows for each sign."""

    features: FeatureSpec
    signs: tuple[str, ...]
    takes: Floats  # (signs,) that held each
    counts: Floats  # (rows,) frames
    sums: Floats  # (rows, 2 x channels) of what `Sensing` gave, and of its squares
    squares: Floats

    @classmethod
    def none(cls, features: FeatureSpec) -> "Examples":
        empty = np.zeros((OUTSIDE, 2 * len(features.channels)))
        return cls(features, (), np.zeros(0), np.zeros(OUTSIDE), empty, empty)

    @property
    def is_sound(self) -> bool:
        rows = OUTSIDE + STATES * len(self.signs)
        return (
            (self.takes.shape, self.counts.shape) == ((len(self.signs),), (rows,))
            and self.sums.shape == self.squares.shape == (rows, 2 * len(self.features.channels))
            and bool((self.takes > 0).all() and (self.counts[OUTSIDE:] > 0).all())
        )

    @cached_property
    def offered(self) -> frozenset[str]:
        return frozenset(shipped_parts().signs)

    @cached_property
    def means(self) -> Floats:
        return self.sums / np.maximum(self.counts, 1e-9)[:, None]

    @cached_property
    def variances(self) -> Floats:
        """About those means."""
        return np.maximum(self.squares / np.maximum(self.counts, 1e-9)[:, None] - np.square(self.means), 0)

    def with_take(self, signs: tuple[str, ...], sensed: Floats, bounds: Indices) -> "Examples":
        """`bounds` are each sign's first frame and its end: (signs, 2)."""
        known = tuple(dict.fromkeys(self.signs + signs))
        rows = np.full(len(sensed), BETWEEN)
        rows[: bounds[0, 0]], rows[bounds[-1, 1] :] = BEFORE, AFTER
        outside = np.ones(len(sensed), bool)
        frames, owners = [], []
        for sign, (first, end) in zip(signs, bounds, strict=True):
            outside[first:end], count = False, max(end - first, STATES)  # a brief sign's frames are used twice
            frames.append(first + np.arange(count) * (end - first) // count)
            owners.append(OUTSIDE + STATES * known.index(sign) + np.arange(count) * STATES // count)
        rows, sensed = (
            np.concatenate([rows[outside], *owners]),
            sensed[np.concatenate([np.flatnonzero(outside), *frames])],
        )
        total = OUTSIDE + STATES * len(known)
        return replace(
            self,
            signs=known,
            takes=_added(self.takes, np.isin(known, signs).astype(float)),
            counts=_added(self.counts, np.bincount(rows, minlength=total).astype(float)),
            sums=_added(self.sums, sums_by(rows, sensed, total)),
            squares=_added(self.squares, sums_by(rows, np.square(sensed), total)),
        )


def _added(earlier: Floats, more: Floats) -> Floats:
    more[: len(earlier)] += earlier
    return more
