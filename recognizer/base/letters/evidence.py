"""What the letter network made of each frame of one hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats, log_softmax
from recognizer.base.letters.handshapes import HANDSHAPES
from recognizer.base.letters.network import RESTS, SPELLS


@dataclass(frozen=True, eq=False)
class Evidence:
    """There may be an axis for the two hands before the frames."""

    shapes: Floats  # (frames, HANDSHAPES) log probabilities
    activities: Floats  # (frames, ACTIVITIES) log probabilities
    starts: Floats  # (frames,) log odds that a letter starts
    looks: Floats  # (frames, width) the hand's shape in that frame alone, to compare with the wearer's letters

    @classmethod
    def of(cls, outputs: Floats, looks: Floats) -> "Evidence":
        shapes, activities = outputs[..., : len(HANDSHAPES)], outputs[..., len(HANDSHAPES) : -1]
        return cls(log_softmax(shapes), log_softmax(activities), outputs[..., -1], looks)

    @classmethod
    def joined(cls, pieces: Sequence["Evidence"]) -> "Evidence":
        """Of both hands."""
        parts = zip(*((each.shapes, each.activities, each.starts, each.looks) for each in pieces), strict=True)
        return cls(*(np.concatenate(part, axis=1) for part in parts))

    def __len__(self) -> int:
        return self.starts.shape[-1]

    def __getitem__(self, where: int | slice | tuple[int | slice, slice]) -> "Evidence":
        return Evidence(self.shapes[where], self.activities[where], self.starts[where], self.looks[where])

    @property
    def spelling(self) -> Floats:
        """The probability that the hand spells."""
        return np.exp(self.activities[..., SPELLS])

    @property
    def busy(self) -> Floats:
        """The probability that it spells or signs."""
        return 1 - np.exp(self.activities[..., RESTS])

    def of_spelling_hand(self) -> "Evidence":
        """A hand that is merely held in view may look like one long letter, so new letters count most."""
        starting = 1 / (1 + np.exp(-self.starts))
        return self[int(((self.spelling + 0.2 * self.busy) * (0.3 + starting)).sum(axis=1).argmax())]
