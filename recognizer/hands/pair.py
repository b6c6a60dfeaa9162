"""The dominant hand and the other, from two slots of detections."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats, Indices, Mask
from recognizer.hands.linking import link

# A hand's claim to be dominant adds up, in hand sizes: its highest reach, its mean height and how widely it ranges.
SPEED_WORTH, PRESENCE_WORTH = 0.3, 0.7  # of a hand size a second, and of being seen throughout
LONGEST_STEP = 0.7  # a longer one is a slip of the tracker
LEAST_FRAMES = 3


@dataclass(frozen=True, eq=False)
class Hand:
    rows: Floats  # (frames, ...) what the detector gave, with gaps filled in; NaN if it was never seen
    seen: Mask  # (frames,)


def dominant_first(
    times: Floats, rows: Floats, centres: Floats, sizes: Floats, doubt: float = 0.0
) -> tuple[Hand, Hand, bool | None]:
    """The two hands, and whether the dominant one is on the picture's right (None if it is alone).

    rows: (frames, 2, ...); centres: (frames, 2, 2), y downwards; sizes: (frames, 2). The dominant hand is the one that
    is higher and moves more. `doubt` is added to the left one's claim.
    """
    slots = link(times, centres[..., 0] + 1j * centres[..., 1], sizes)
    size, lowest = np.nanmedian(sizes), np.nanquantile(centres[..., 1], 0.95)
    hands, claims = [], []
    for own in slots.T:
        seen = own >= 0
        frames = np.flatnonzero(seen)
        claims.append(_claim((centres[frames, own[seen]] - [0, lowest]) / size, times))
        hands.append(Hand(_filled(times, frames, rows[frames, own[seen]]), seen))
    on_right = bool(claims[1] > claims[0] + doubt)
    main, other = hands[::-1] if on_right else hands
    if other.seen.sum() < LEAST_FRAMES:
        return main, Hand(other.rows * np.nan, other.seen & False), None
    return main, other, on_right


def _claim(places: Floats, times: Floats) -> float:
    if len(places) < LEAST_FRAMES:
        return -100.0 * (LEAST_FRAMES - len(places))
    heights, ranging = -places[:, 1], np.linalg.norm(places - np.median(places, axis=0), axis=1).mean()
    # Every third place, so that jitter does not pass for movement.
    steps = np.minimum(np.linalg.norm(np.diff(places[::LEAST_FRAMES], axis=0), axis=1), LONGEST_STEP)
    speed, presence = steps.sum() / max(np.ptp(times), 1e-3), len(places) / len(times)
    height = np.quantile(heights, 0.85) + np.maximum(heights, 0).mean() * presence
    return float(height + ranging + SPEED_WORTH * speed + PRESENCE_WORTH * presence)


def _filled(times: Floats, frames: Indices, rows: Floats) -> Floats:
    if not len(frames):
        return np.full((len(times), *rows.shape[1:]), np.nan)
    place = np.interp(times, times[frames], np.arange(len(frames)))
    before = place.astype(int)
    share = (place - before).reshape(-1, *[1] * (rows.ndim - 1))
    return rows[before] * (1 - share) + rows[np.minimum(before + 1, len(frames) - 1)] * share
