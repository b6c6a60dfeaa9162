"""The dominant hand and the other, from two slots of detections."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats, Indices, Mask
from recognizer.hands.linking import link

PATH_WORTH = 0.6  # of a hand size travelled in a second, against a hand size of height
LEAST_FRAMES = 3


@dataclass(frozen=True, eq=False)
class Hand:
    rows: Floats  # (frames, ...) what the detector gave, with gaps filled in; NaN if it was never seen
    seen: Mask  # (frames,)


def dominant_first(
    times: Floats, rows: Floats, centres: Floats, sizes: Floats, doubt: float = 1.0
) -> tuple[Hand, Hand, bool | None]:
    """The two hands, and whether the dominant one is on the picture's right (None if it is alone).

    rows: (frames, 2, ...); centres: (frames, 2, 2), y downwards; sizes: (frames, 2). The dominant hand is the one that
    is higher and moves more. `doubt` multiplies the left one's claim.
    """
    slots = link(times, centres[..., 0] + 1j * centres[..., 1], sizes)
    size, lowest = np.nanmedian(sizes), np.nanmax(centres[..., 1])
    hands, claims = [], []
    for own in slots.T:
        seen = own >= 0
        frames = np.flatnonzero(seen)
        places = centres[frames, own[seen]] / size
        # Every third place, so that jitter does not pass for movement.
        path = np.linalg.norm(np.diff(places[::LEAST_FRAMES], axis=0), axis=1).sum()
        claims.append(
            (lowest / size - places[:, 1] + 0.5).sum() * np.ptp(times) / len(times)
            + PATH_WORTH * path
            + len(frames) * 1e-6
        )
        hands.append(Hand(_filled(times, frames, rows[frames, own[seen]]), seen))
    on_right = bool(claims[1] > doubt * claims[0])
    main, other = hands[::-1] if on_right else hands
    if other.seen.sum() < LEAST_FRAMES:
        return main, Hand(other.rows * np.nan, other.seen & False), None
    return main, other, on_right


def _filled(times: Floats, frames: Indices, rows: Floats) -> Floats:
    if not len(frames):
        return np.full((len(times), *rows.shape[1:]), np.nan)
    place = np.interp(times, times[frames], np.arange(len(frames)))
    before = place.astype(int)
    share = (place - before).reshape(-1, *[1] * (rows.ndim - 1))
    return rows[before] * (1 - share) + rows[np.minimum(before + 1, len(frames) - 1)] * share
