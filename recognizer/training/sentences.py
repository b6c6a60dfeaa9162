"""Labelled takes as features, ready to be aligned pass after pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from device.data.errors import HandsayError
from device.data.takes import NOT_SIGNING, Take
from recognizer.adaptation.stuck import still_ranges
from recognizer.arrays import Floats, Indices
from recognizer.drift import Drift, Levels, Readings
from recognizer.features import FeatureSpec
from recognizer.recipe import Recipe
from recognizer.scoring.scorer import Scorer
from recognizer.search.alignment import align
from recognizer.sides import sides_swapped
from recognizer.topology import Topology
from recognizer.training.resting import resting_frames

FRAMES_PER_BATCH = 3000
SWAP_LEAD = 0.05  # a frame
LEAST_SWAPPED = 0.05  # of the takes: fewer are chance


@dataclass(frozen=True, eq=False)
class Alignment:
    states: Indices  # of every frame of every take, end to end
    moves: Floats  # (states, 3) how often each stayed, stepped and skipped
    scores: Floats  # (takes,)

    @property
    def score(self) -> float:
        return float(self.scores.sum())


class Sentences:
    def __init__(self, takes: Sequence[Take], spec: FeatureSpec, topology: Topology) -> None:
        # Batches need chains of one length, and are cheapest when their takes share signs.
        chains = {take.signs: topology.sentence(take.signs) for take in takes}
        self.takes = sorted(takes, key=lambda take: (len(chains[take.signs]), take.signs))
        self._chains = [chains[take.signs] for take in self.takes]
        features = [spec.extract(take.frames) for take in self.takes]
        # A take with fewer frames than states is slowed down to fit.
        features = [
            rows.repeat(-(-len(chain) // len(rows)), axis=0) for chain, rows in zip(self._chains, features, strict=True)
        ]
        self.frame_counts = np.array([len(rows) for rows in features])
        self.firsts = np.append(0, np.cumsum(self.frame_counts))
        self._as_read = np.concatenate(features, dtype=np.float32)
        self.features, self._spec = self._as_read.copy(), spec
        self._drifts: list[Drift] = []
        self.swapped = np.zeros(len(takes), bool)  # whose arms came under each other's names
        numbers: dict[tuple[str, str], int] = {}
        self.wearings = np.array([numbers.setdefault(take.wearing, len(numbers)) for take in self.takes])

    def by_frame(self, by_take: Indices) -> Indices:
        return by_take.repeat(self.frame_counts)

    def even_states(self) -> Indices:
        """The flat start: every state of a sentence gets an equal share of the frames between its rests."""
        features, rests = np.split(self._as_read, self.firsts[1:-1]), np.zeros((len(self.takes), 2), np.intp)
        for wearing in range(self.wearings.max() + 1):
            own = np.flatnonzero(self.wearings == wearing)
            rests[own] = resting_frames([features[take] for take in own], len({self.takes[take].signs for take in own}))
        rests[[len(take.signs) == 1 for take in self.takes]] = 0  # a lone sign gains from its way out of rest and back
        return np.concatenate(list(map(_evenly, self._chains, self.frame_counts, rests)))

    def still_ranges(self) -> Floats:
        return still_ranges((take.frames for take in self.takes), self._spec)

    def undo_drift(
        self, levels: Levels, states: Indices, usable: Indices | slice = slice(None), leaks: bool = False
    ) -> list[Drift]:
        """Bring each wearing's features onto the states' levels, judging by the `usable` frames."""
        judged = np.zeros(len(states), bool)
        judged[usable] = True
        by_wearing = (rows[judged[rows]] for rows in self._rows_by_wearing)
        channels = self._spec.channels if leaks else ()
        self._drifts = [levels.drift(Readings.of(self._as_read[rows], states[rows]), channels) for rows in by_wearing]
        self.features[:] = self._undrifted(self._as_read)
        return self._drifts

    def sort_sides(self, topology: Topology, scorer: Scorer) -> bool:
        """Swap the arms of the takes that fit clearly better so, and say whether any did."""
        other_way, scores = sides_swapped(self._spec, self._as_read), []
        for features in (other_way, self._as_read):
            self.features[:] = self._undrifted(features)
            scores.append(self.aligned(topology, scorer, self.observed(scorer)).scores)
        better = scores[0] - scores[1] > SWAP_LEAD * self.frame_counts
        if not better.any() or (self.swapped ^ better).mean() < LEAST_SWAPPED:
            return False
        self.swapped ^= better
        np.copyto(self._as_read, other_way, where=better.repeat(self.frame_counts)[:, None])
        self.features[:] = self._undrifted(self._as_read)
        return True

    def observed(self, scorer: Scorer, frames: Indices | None = None) -> Floats:
        """Of those frames, or of all."""
        frames = np.arange(len(self.features)) if frames is None else frames
        takes = self.firsts.searchsorted(frames, side="right") - 1
        blocks = np.array_split(
            np.column_stack([frames, self.firsts[takes], self.firsts[takes + 1]]), len(frames) // FRAMES_PER_BATCH + 1
        )
        return np.concatenate([scorer.observe(self.features, *block.T) for block in blocks])

    def aligned(self, topology: Topology, scorer: Scorer, observations: Floats) -> Alignment:
        states, moves, take_scores = [], np.zeros((topology.state_count, 3)), []
        for first, end in self._batches():
            chains, counts = np.array(self._chains[first:end]), self.frame_counts[first:end]
            used, columns = np.unique(chains, return_inverse=True)
            scores = scorer.score(observations[self.firsts[first] : self.firsts[end]], used)
            frames = np.arange(counts.max())
            rows = (self.firsts[first:end] - self.firsts[first])[:, None] + np.minimum(frames, counts[:, None] - 1)
            totals, places = align(scores[rows, columns.T[:, :, None]], topology.transitions[chains.T], counts)
            real = frames < counts[:, None]
            states.append(chains[np.nonzero(real)[0], places[:, :-1][real]])
            np.add.at(moves, (states[-1], np.diff(places)[real]), 1)
            take_scores.append(totals)
        return Alignment(np.concatenate(states), moves, np.concatenate(take_scores))

    def _undrifted(self, features: Floats) -> Floats:
        features = features.copy()
        for rows, drift in zip(self._rows_by_wearing, self._drifts, strict=False):
            features[rows] = drift.undo(features[rows])
        return features

    @cached_property
    def _rows_by_wearing(self) -> list[Indices]:
        wearings = self.by_frame(self.wearings)
        return np.split(np.argsort(wearings, kind="stable"), np.cumsum(np.bincount(wearings))[:-1])

    def _batches(self) -> Iterator[tuple[int, int]]:
        def batch_of(take: int) -> tuple[int, int]:
            return len(self._chains[take]), self.firsts[take] // FRAMES_PER_BATCH

        for _, group in groupby(range(len(self._chains)), batch_of):
            takes = list(group)
            yield takes[0], takes[-1] + 1


def _evenly(chain: Indices, count: int, rests: Indices) -> Indices:
    """Rest that leaves too few frames for the signs is not believed."""
    before, after = rests if count - rests.sum() >= len(chain) // 2 else (0, 0)
    signing = count - before - after
    return chain[np.clip((np.arange(count) - before) * len(chain) // signing, 0, len(chain) - 1)]


def trainable(takes: Iterable[Take]) -> list[Take]:
    return [take for take in takes if take.labelled and take.frames.seconds and take.frames.has_hands]


def require_signing(takes: Sequence[Take]) -> list[Take]:
    usable = trainable(takes)
    if not any(sign != NOT_SIGNING for take in usable for sign in take.signs):
        raise HandsayError("nothing to learn from: no take has both signs in its label and more than one frame")
    return usable


def with_new_signs(topology: Topology, takes: Sequence[Take], spec: FeatureSpec, recipe: Recipe) -> Topology:
    """A sign gets states in proportion to its typical share of the takes that hold it."""
    seconds: dict[str, list[float]] = {}
    for take in takes:
        for sign in take.signs:
            seconds.setdefault(sign, []).append(take.frames.seconds / len(take.signs))
    new = sorted(seconds.keys() - set(topology.signs))
    lengths = np.clip(
        np.rint([np.median(seconds[sign]) * spec.rate_hz / recipe.frames_per_state for sign in new]),
        *recipe.states_per_sign,
    )
    return topology.with_signs(dict(zip(new, map(int, lengths), strict=True)))
