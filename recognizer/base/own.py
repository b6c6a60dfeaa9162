"""The wearer's signs, which lie over the base model's. They hold no NaN, so that a model file can store them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from device.data.channels import channel
from device.data.frames import Frames
from device.data.takes import Take
from recognizer.arrays import Floats, Indices
from recognizer.base.points import CHANNELS
from recognizer.base.stream import Steps
from recognizer.base.tracks import RATE_HZ
from recognizer.base.weights import Weights

TAKES_OF_A_SIGN = 1000  # the newest are kept
MISSING = -np.inf


@dataclass(frozen=True, eq=False)
class OwnStates:
    """What one base model makes of the wearer's takes. A state's score is linear in a step's embedding and details."""

    fingerprint: str = ""  # of that base model
    signs: tuple[str, ...] = ()
    lengths: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # (signs,) states
    vectors: Floats = field(default_factory=lambda: np.empty((0, 0)))  # (1 + states, both), the gap's first
    biases: Floats = field(default_factory=lambda: np.empty(0))  # (1 + states,)


@dataclass(frozen=True, eq=False)
class OwnSteps:
    """What one base model's encoder made of the wearer's takes, so that teaching one more encodes only that one."""

    fingerprint: str = ""
    counts: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # (takes,)
    embeddings: Floats = field(default_factory=lambda: np.empty((0, 0), np.float16))  # end to end, as are the others
    details: Floats = field(default_factory=lambda: np.empty((0, 0), np.float16))
    phases: Floats = field(default_factory=lambda: np.empty((0, 0), np.float16))

    @classmethod
    def of(cls, weights: Weights, by_take: Sequence[Steps]) -> "OwnSteps":
        steps = Steps.joined(by_take)
        parts = (each.astype(np.float16) for each in (steps.embeddings, steps.details, steps.phases))
        return cls(weights.fingerprint, np.array([len(each) for each in by_take]), *parts)

    def by_take(self, weights: Weights) -> list[Steps]:
        """None, unless these weights made them."""
        stored, rest = (self.embeddings, self.details, self.phases), Steps.of_rest(0, weights)
        shapes = [(self.counts.sum(), each.shape[1]) for each in (rest.embeddings, rest.details, rest.phases)]
        if self.fingerprint != weights.fingerprint or [each.shape for each in stored] != shapes:
            return []
        steps = Steps(*(each.astype(np.float32) for each in stored))
        return [steps[end - count : end] for count, end in zip(self.counts, np.cumsum(self.counts), strict=True)]


@dataclass(frozen=True, eq=False)
class OwnSigns:
    """The takes themselves, end to end, so that a later base model can learn the signs again."""

    labels: tuple[tuple[str, ...], ...] = ()
    frame_counts: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # (takes,)
    times: Floats = field(default_factory=lambda: np.empty(0, np.float32))  # (frames,) from each take's start
    readings: Floats = field(default_factory=lambda: np.empty((0, len(CHANNELS)), np.float16))  # or MISSING
    states: OwnStates = field(default_factory=OwnStates)
    steps: OwnSteps = field(default_factory=OwnSteps)

    @classmethod
    def of(cls, takes: Sequence[Take]) -> "OwnSigns":
        if not (kept := newest(takes)):
            return cls()
        frames = [_thinned(take.frames) for take in kept]
        readings = np.concatenate([each.select(CHANNELS) for each in frames])
        return cls(
            tuple(take.signs for take in kept),
            np.array([len(each) for each in frames]),
            np.concatenate([each.times - each.times[0] for each in frames]).astype(np.float32),
            np.where(np.abs(readings) <= np.finfo(np.float16).max, readings, MISSING).astype(np.float16),
        )

    def takes(self) -> list[Take]:
        readings = np.where(self.readings == MISSING, np.nan, self.readings.astype(np.float64))
        frames, ends = Frames(CHANNELS, self.times.astype(np.float64), readings), np.cumsum(self.frame_counts)
        return [
            Take("", frames[end - count : end], signs)
            for signs, count, end in zip(self.labels, self.frame_counts, ends, strict=True)
        ]


def newest(takes: Sequence[Take]) -> list[Take]:
    """The takes are oldest first. One is left out if all of its signs have enough newer ones."""
    counts: Counter[str] = Counter()
    kept: list[Take] = []
    for take in reversed(takes):
        if any(counts[sign] < TAKES_OF_A_SIGN for sign in take.signs):
            counts.update(set(take.signs))
            kept.append(take)
    return kept[::-1]


def _thinned(frames: Frames) -> Frames:
    """The first frame with a hand in each tick of RATE_HZ, and the first and last of all."""
    values = frames.select(CHANNELS)
    latest = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))[:, None]))
    body = np.array([channel(name).of_body for name in CHANNELS])
    values = np.where(body, np.take_along_axis(values, latest, axis=0), values)  # it may come in frames of its own
    with_hands = np.flatnonzero(~np.isnan(values[:, ~body]).all(axis=1))
    _, firsts = np.unique(np.floor((frames.times[with_hands] - frames.times[0]) * RATE_HZ + 1e-3), return_index=True)
    return Frames(CHANNELS, frames.times, values)[np.union1d(with_hands[firsts], [0, len(frames) - 1])]
