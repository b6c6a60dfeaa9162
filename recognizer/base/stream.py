"""Linked hands in, the encoder's steps out, as they come."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np
from boltons.iterutils import chunked_iter
from numpy.typing import DTypeLike

from device.data.frames import Frames
from recognizer.arrays import Floats, Indices, Mask, log_softmax
from recognizer.base.encoder import EXTRA_OUTPUTS, GAP, SIGN_PHASES, STRIDE
from recognizer.base.layers import unit
from recognizer.base.tracks import RATE_HZ, both_ways
from recognizer.base.weights import Weights
from recognizer.base.windows import Linked, Window, resampled_take

HABIT_GROWTH, FIRMEST_HABIT = 0.05, 1.5  # log odds that earlier signs lend to one hand's being dominant
BATCH_TAKES = 12


@dataclass(frozen=True, eq=False)
class Steps:
    embeddings: Floats  # (steps, embedding) of unit length
    details: Floats  # (steps, width) of unit length: what embeddings learn to ignore may mark a wearer's sign
    phases: Floats  # (steps, 1 + SIGN_PHASES) log probabilities

    @classmethod
    def joined(cls, pieces: Sequence["Steps"]) -> "Steps":
        parts = zip(*((each.embeddings, each.details, each.phases) for each in pieces), strict=True)
        return cls(*(np.concatenate(part) for part in parts))

    @classmethod
    def of_rest(cls, count: int, weights: Weights) -> "Steps":
        phases = np.full((count, 1 + SIGN_PHASES), -30, np.float32)
        phases[:, GAP] = 0
        widths = weights.prototypes.shape[1], len(weights.encoder.stem[1])
        embeddings, details = (np.zeros((count, width), np.float32) for width in widths)
        return cls(embeddings, details, phases)

    def __len__(self) -> int:
        return len(self.phases)

    def __getitem__(self, rows: slice | Mask | Indices) -> "Steps":
        return Steps(self.embeddings[rows], self.details[rows], self.phases[rows])

    def astype(self, precision: DTypeLike) -> "Steps":
        return Steps(*(each.astype(precision) for each in (self.embeddings, self.details, self.phases)))

    def split(self, counts: Iterable[int]) -> list["Steps"]:
        return [self[first:end] for first, end in pairwise(accumulate(counts, initial=0))]

    @property
    def in_full(self) -> Floats:
        """What the wearer's states score."""
        return np.hstack([self.embeddings, self.details])

    @property
    def signing(self) -> Floats:
        """The probability that each step lies within a sign."""
        return 1 - np.exp(self.phases[:, GAP])


class StepStream:
    def __init__(self, weights: Weights) -> None:
        self._encoder, self._none = weights.encoder, Steps.of_rest(0, weights)
        self._window, self._blocks, self._blender = Window(RATE_HZ, STRIDE), weights.encoder.stream(), _Blender()

    def push(self, linked: Linked) -> Steps:
        if not (due := self._window.push(linked)):
            return self._none
        inputs = self._encoder.inputs(both_ways([due.tracks]), due.first_frame)
        return self._blender.steps(*self._blocks.push(*inputs, linked.last))


def steps_of_each(weights: Weights, takes: Iterable[Frames]) -> Iterator[Steps]:
    """Of whole takes, none of them empty. Neighbours of one length are encoded together, which is quicker."""
    for _, alike in groupby((resampled_take(weights.gauge, frames, RATE_HZ) for frames in takes), len):
        for batch in chunked_iter(alike, BATCH_TAKES):
            outputs, details = weights.encoder.outputs(both_ways(batch))
            for row in range(0, len(outputs), 2):
                yield _Blender().steps(outputs[row : row + 2], details[row : row + 2])


class _Blender:
    """The encoder knows right-handed signing best, so it reads a take and its mirror image.

    Each step is a blend that favours whichever looks right-handed. A mirrored take therefore gives the same steps.
    """

    def __init__(self) -> None:
        self._habit = 0.0

    def steps(self, outputs: Floats, details: Floats) -> Steps:
        embeddings, phases = unit(outputs[..., :-EXTRA_OUTPUTS]), log_softmax(outputs[..., -EXTRA_OUTPUTS:-1])
        signing = 1 - np.exp(phases[..., GAP]).mean(axis=0)
        odds = (outputs[0, :, -1] - outputs[1, :, -1]) / 2
        for step, evidence in enumerate((HABIT_GROWTH * odds * signing).tolist()):
            self._habit = max(-FIRMEST_HABIT, min(self._habit + evidence, FIRMEST_HABIT))
            odds[step] += self._habit
        lean = np.tanh(odds / 2)[:, None]
        shares = np.stack([1 + lean, 1 - lean]) / 2
        embeddings, details, phases = ((shares * each).sum(axis=0) for each in (embeddings, details, phases))
        return Steps(unit(embeddings), unit(details), log_softmax(phases))
