"""The signer's two hands and body through time, in fractions of the picture from its middle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats

RATE_HZ = 16
BRIDGED_SECONDS = 0.3  # a hand that is lost for longer is absent


@dataclass(frozen=True, eq=False)
class Tracks:
    """In training, a batch axis comes just before the frames."""

    hands: Floats  # (3, 21, 2, frames), the right hand first; NaN while one is unseen; z is 0 if unknown
    body: Floats  # (2, 3, frames) nose and shoulders; NaN while unknown
    aspect: Floats  # (frames,) the picture's width over its height, as far as it is known by then

    @classmethod
    def empty(cls) -> "Tracks":
        return cls(np.empty((3, 21, 2, 0), np.float32), np.empty((2, 3, 0), np.float32), np.empty(0, np.float32))

    def __len__(self) -> int:
        return self.aspect.shape[-1]

    def __getitem__(self, frames: slice) -> "Tracks":
        return Tracks(self.hands[..., frames], self.body[..., frames], self.aspect[..., frames])

    def then(self, later: "Tracks") -> "Tracks":
        pairs = (self.hands, later.hands), (self.body, later.body), (self.aspect, later.aspect)
        return Tracks(*(np.concatenate(pair, axis=-1) for pair in pairs))

    def unstretched(self) -> Floats:
        """The hands in picture heights. Depth comes on the width's scale."""
        hands = self.hands.copy()
        hands[::2] *= self.aspect
        return hands

    def mirrored(self) -> "Tracks":
        hands, body = self.hands[:, :, ::-1].copy(), self.body.copy()
        hands[0] *= -1
        body[0] *= -1
        return Tracks(hands, body, self.aspect)

    def resampled(self, times: Floats, wanted: Floats) -> "Tracks":
        """These frames, which were taken at `times`, as they would be at the `wanted` times."""
        hands = np.stack([_bridged(self.hands[:, :, hand], times, wanted) for hand in range(2)], axis=2)
        latest = np.maximum(times.searchsorted(wanted, "right") - 1, 0)
        return Tracks(hands, self.body[..., latest], self.aspect[latest])


def batched(several: Sequence[Tracks]) -> Tracks:
    parts = zip(*((each.hands, each.body, each.aspect) for each in several), strict=True)
    return Tracks(*(np.stack(part, axis=-2) for part in parts))


def both_ways(several: Sequence[Tracks]) -> Tracks:
    """A batch of each of them, directly followed by its mirror image."""
    return batched([way for tracks in several for way in (tracks, tracks.mirrored())])


def _bridged(hand: Floats, times: Floats, wanted: Floats) -> Floats:
    seen = np.flatnonzero(~np.isnan(hand[0, 0]))
    if not len(seen):
        return np.full((3, 21, len(wanted)), np.nan, np.float32)
    place = times[seen].searchsorted(wanted, "right")
    before, after = seen[np.maximum(place - 1, 0)], seen[np.minimum(place, len(seen) - 1)]
    since, until = np.abs(wanted - times[before]), np.abs(times[after] - wanted)
    bridged = (before < after) & (since + until <= BRIDGED_SECONDS)
    share = np.where(bridged, since / np.maximum(since + until, 1e-9), until < since).astype(np.float32)
    share[~bridged & (np.minimum(since, until) > 0.6 / RATE_HZ)] = np.nan
    return hand[..., before] * (1 - share) + hand[..., after] * share
