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
SMOOTHING = 1.0  # frames
MOST_SENSED = 1e4  # far beyond any standardised reading


@dataclass(frozen=True, eq=False)
class Sensing:
    """An encoder that gives only what can be predicted of a sign: each channel's level, and how much it varies."""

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
    counts: Floats  # (rows,) frames
    sums: Floats  # (rows, 2 x channels) of what `Sensing` gave, and of its squares
    squares: Floats

    @classmethod
    def none(cls, features: FeatureSpec) -> "Examples":
        empty = np.zeros((OUTSIDE, 2 * len(features.channels)))
        return cls(features, (), np.zeros(OUTSIDE), empty, empty)

    @property
    def is_sound(self) -> bool:
        rows = OUTSIDE + STATES * len(self.signs)
        return (
            self.counts.shape == (rows,)
            and self.features.centre.shape == self.features.scale.shape == (len(self.features.channels),)
            and self.features.limits.shape == (2, len(self.features.channels))
            and 0 < self.features.rate_hz < 1e4
            and self.sums.shape == self.squares.shape == (rows, 2 * len(self.features.channels))
            and len(self.shipped[0]) > 1
            and bool((self.counts >= 0).all() and self.counts[OUTSIDE:].all() and self.features.scale.all())
            and all(bool((np.abs(each) < MOST_SENSED).all()) for each in (self.means, self.variances))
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

    @cached_property
    def shipped(self) -> tuple[list[int], list[int]]:
        """The places of those of its signs that the base model knows, and their numbers there."""
        numbers = dict(enumerate(map(shipped_parts().number_of, self.signs)))
        found = {place: number for place, number in numbers.items() if number is not None}
        return list(found), list(found.values())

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
        rows = np.concatenate([rows[outside], *owners])
        sensed = sensed[np.concatenate([np.flatnonzero(outside), *frames])]
        total = OUTSIDE + STATES * len(known)
        return replace(
            self,
            signs=known,
            counts=_added(self.counts, np.bincount(rows, minlength=total).astype(float)),
            sums=_added(self.sums, sums_by(rows, sensed, total)),
            squares=_added(self.squares, sums_by(rows, np.square(sensed), total)),
        )


def by_sign(rows: Floats) -> Floats:
    """(signs, STATES, outputs), without the rows outside a sign."""
    return rows[OUTSIDE:].reshape(-1, STATES, rows.shape[1])


def _added(earlier: Floats, more: Floats) -> Floats:
    more[: len(earlier)] += earlier
    return more
