"""The letter network's input: the right hand's shape as the signs' encoder has it, and a little of where it is."""

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.features import known, recent_mean, shapes_of
from recognizer.base.points import SHOULDERS_IN_PALMS, TINY, centres, lengths, sizes
from recognizer.base.tracks import Tracks

LETTER_HZ = 24  # four frames for each letter of a quick speller
TRACED = [0, 8, 20]  # the wrist, and the fingertips that draw Z and J


def letter_features(tracks: Tracks, first_frame: int = 0) -> tuple[Floats, Floats]:
    """The shape, and the place and movement, each (features, ..., frames) from `first_frame` on. 0 where unknown."""
    hands = tracks.unstretched()
    own_palms = sizes(hands) + TINY
    palm = recent_mean(own_palms)
    shape = shapes_of(hands[:, :, :1, ..., first_frame:], np.sqrt(own_palms[:1] * palm)[..., first_frame:])
    in_palms = np.stack([tracks.aspect, np.ones_like(palm)]) / palm
    middles = centres(tracks.hands[:2])
    moving = np.concatenate([middles, tracks.hands[:2, TRACED, 0]], axis=1)
    steps = np.diff(moving, axis=-1, prepend=np.float32(np.nan)) * in_palms[:, None]
    apart = (middles[:, 0] - middles[:, 1]) * in_palms
    from_nose = (middles[:, 0] - tracks.body[:, 0]) * in_palms / SHOULDERS_IN_PALMS
    parts = [
        ~np.isnan(own_palms),
        ~np.isnan(from_nose[0]),
        np.arcsinh(10 * steps),
        2 * np.tanh(apart / 2),
        3 * np.exp(-lengths(apart)),
        2 * np.tanh(from_nose),
    ]
    places = np.concatenate([part.reshape(-1, *palm.shape) for part in parts], dtype=np.float32)
    return known(shape[:, 0]), known(places[..., first_frame:])
