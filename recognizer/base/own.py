"""The wearer's signs, which lie over the base model's. They hold no NaN, so that a model file can store them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from device.data.channels import BODY_CHANNELS
from device.data.frames import Frames
from device.data.takes import Take
from recognizer.arrays import Floats, Indices
from recognizer.base.points import CHANNELS, held_over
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
        counts = np.array([len(each) for each in by_take])
        return cls(weights.fingerprint, counts, steps.embeddings, steps.details, steps.phases)

    @property
    def end_to_end(self) -> Steps:
        return Steps(self.embeddings, self.details, self.phases)

    def by_take(self, weights: Weights) -> list[Steps]:
        """Empty, unless these weights made them."""
        stored, rest = (self.embeddings, self.details, self.phases), Steps.of_rest(0, weights)
        shapes = [(self.counts.sum(), each.shape[1]) for each in (rest.embeddings, rest.details, rest.phases)]
        if self.fingerprint != weights.fingerprint or [each.shape for each in stored] != shapes:
            return []
        return self.end_to_end.split(self.counts)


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
        times, readings = zip(*(_thinned(take.frames) for take in kept), strict=True)
        labels, counts = tuple(take.signs for take in kept), np.array([len(each) for each in times])
        return cls(labels, counts, np.concatenate(times), np.concatenate(readings))

    def takes(self) -> list[Take]:
        return [Take("", self.frames(number), signs) for number, signs in enumerate(self.labels)]

    def frames(self, number: int) -> Frames:
        """Of one take."""
        end = self.frame_counts[: number + 1].sum()
        rows = slice(end - self.frame_counts[number], end)
        readings = self.readings[rows].astype(np.float64)
        return Frames(CHANNELS, self.times[rows].astype(np.float64), np.where(readings == MISSING, np.nan, readings))

    @property
    def seconds(self) -> Floats:
        """Of each take."""
        return self.times[np.cumsum(self.frame_counts) - 1]


def newest(takes: Sequence[Take]) -> list[Take]:
    """The takes are oldest first. One is left out if all of its signs have enough newer ones."""
    counts: Counter[str] = Counter()
    kept: list[Take] = []
    for take in reversed(takes):
        if any(counts[sign] < TAKES_OF_A_SIGN for sign in take.signs):
            counts.update(set(take.signs))
            kept.append(take)
    return kept[::-1]


def _thinned(frames: Frames) -> tuple[Floats, Floats]:
    """Times and readings to store: the first frame with a hand in each tick of RATE_HZ, and the first and the last."""
    times, (hands, body) = frames.times - frames.times[0], np.hsplit(frames.select(CHANNELS), [-len(BODY_CHANNELS)])
    with_hands = np.flatnonzero(~np.isnan(hands).all(axis=1))
    _, firsts = np.unique(np.floor(times[with_hands] * RATE_HZ + 1e-3), return_index=True)
    kept = np.union1d(with_hands[firsts], [0, len(frames) - 1])
    readings = np.hstack([hands[kept], held_over(body.T).T[kept]])  # the body may come in frames of its own
    readings[~(np.abs(readings) <= np.finfo(np.float16).max)] = MISSING
    return times[kept].astype(np.float32), readings.astype(np.float16)
