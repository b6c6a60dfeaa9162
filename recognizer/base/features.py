"""The encoder's input, for training and for recognition alike. The left hand is mirrored to look like a right one."""

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.points import SHOULDERS_IN_PALMS, TINY, centres, lengths, shoulder_width, sizes
from recognizer.base.tracks import Tracks
from recognizer.hands.landmarks import SPANS

HISTORY = 40  # frames over which the hands' usual size and place are taken
PARENTS = [0 if point % 4 == 1 else point - 1 for point in range(1, 21)]
BENDS = np.array([bone for bone in range(20) if bone % 4 != 3])  # each with the next bone of its finger
ENDS = [0, 4, 8, 12, 20]  # the wrist, and the tips that touch things
CONTACTS = [0, 4, 8, 9, 12, 20]


def features_of(tracks: Tracks, first_frame: int = 0) -> tuple[Floats, Floats]:
    """Each hand's shape (features, 2, ..., frames), and the places of both (features, ..., frames). 0 where unknown.

    They begin at `first_frame`. A frame's features depend on the HISTORY frames before it, and on none after it.
    """
    hands = tracks.unstretched()
    own_palms = sizes(hands) + TINY
    palm = recent_mean(own_palms)
    shapes = shapes_of(hands[..., first_frame:], np.sqrt(own_palms * palm)[..., first_frame:])
    # Differences are taken before the aspect ratio is applied, lest a change in its estimate pass for movement.
    in_palms = np.stack([tracks.aspect, np.ones_like(palm)]) / palm
    flat = tracks.hands[:2]
    parts = [
        ~np.isnan(own_palms),
        2 * np.log(own_palms / palm),
        *_movements(flat, in_palms),
        *_between_hands(flat, in_palms),
        *_on_body(flat, tracks, palm),
    ]
    places = np.concatenate([part.reshape(-1, *palm.shape) for part in parts], dtype=np.float32)
    return known(shapes), known(places[..., first_frame:])


def shapes_of(hands: Floats, palms: Floats) -> Floats:
    """Of both hands, or of the right one alone."""
    points = (hands - centres(hands)[:, None]) / palms
    points[0, :, 1:] *= -1
    bones = points[:, 1:] - points[:, PARENTS]
    bones /= lengths(bones) + 0.05
    bends = np.einsum("a...,a...->...", bones[:, BENDS], bones[:, BENDS + 1])
    spans = lengths(points[:, SPANS[:, 0]] - points[:, SPANS[:, 1]])
    first, last = points[:, 5] - points[:, 0], points[:, 17] - points[:, 0]
    normal = first[[1, 2, 0]] * last[[2, 0, 1]] - first[[2, 0, 1]] * last[[1, 2, 0]]
    has_depth = (points[2, 8] != 0) + 0 * palms
    parts = 1.5 * points, 1.5 * bones, 2 * bends - 1, 2.5 * spans - 2, 3 * normal, has_depth
    return np.concatenate([part.reshape(-1, *palms.shape) for part in parts])


def _movements(flat: Floats, in_palms: Floats) -> list[Floats]:
    middles, scale = centres(flat), in_palms[:, None]
    moving = np.concatenate([middles[:, None], flat[:, ENDS] - middles[:, None]], axis=1)
    steps = np.diff(moving, axis=-1, prepend=np.float32(np.nan)) * scale[:, None]
    usual = np.stack([recent_mean(axis) for axis in middles])
    return [np.arcsinh(6 * steps), 0.7 * (middles - usual[:, None]) * scale, 0.4 * middles * scale]


def _between_hands(flat: Floats, in_palms: Floats) -> list[Floats]:
    middles = centres(flat)
    apart = (middles[:, 0] - middles[:, 1]) * in_palms
    points = flat[:, CONTACTS] * in_palms[:, None, None]
    gaps = points[:, :, None, 0] - points[:, None, :, 1]
    return [0.7 * apart, 2 * np.tanh(apart), np.tanh(np.einsum("app...->ap...", gaps)), 3 * np.exp(-2 * lengths(gaps))]


def _on_body(flat: Floats, tracks: Tracks, palm: Floats) -> list[Floats]:
    width = shoulder_width(tracks.body, tracks.aspect)
    width = np.where(width > palm, width, SHOULDERS_IN_PALMS * palm)
    points = (flat[:, ENDS] - tracks.body[:, :1, None]) / width
    points[0] *= tracks.aspect
    return [~np.isnan(tracks.body[0, 0]), 1.5 * points, 1.5 * np.tanh(4 * points), 3 * np.exp(-3 * lengths(points))]


def recent_mean(values: Floats) -> Floats:
    """Over both hands and the last HISTORY frames: (2, ..., frames) to (..., frames). NaN if neither was seen."""
    seen = ~np.isnan(values)
    sums = np.cumsum([values.sum(axis=0, where=seen), seen.sum(axis=0)], axis=-1, dtype=np.float64)
    sums[..., HISTORY:] = sums[..., HISTORY:] - sums[..., :-HISTORY]
    return (sums[0] / np.where(sums[1] > 0, sums[1], np.nan)).astype(np.float32)


def known(features: Floats) -> Floats:
    features[np.isnan(features)] = 0
    return np.clip(features, -6, 6, out=features)
