"""The landmarks that the base model reads.

Arrays of points have the axis (x, y, z) first, the point next and time last. NumPy then works along long rows, which
makes training's features several times cheaper. Of two hands, the signer's right comes first.
"""

import numpy as np

from device.data.channels import BODY_CHANNELS
from recognizer.arrays import Floats
from recognizer.hands import landmarks

CHANNELS = (*landmarks.CHANNELS, *BODY_CHANNELS)
NEEDED = tuple(landmarks.NEEDED)
TINY = 1e-6
SHOULDERS_IN_PALMS = 3.2  # the usual ratio, in a picture taken from the front
SHOULDERS_IN_NECKS = 1.8  # a neck is the drop from the nose to the shoulders


def hands_and_body(values: Floats) -> tuple[Floats, Floats]:
    """Rows of CHANNELS as hands (3, 21, 2 slots, frames), NaN unless whole, and the body (2, 3, frames).

    x is measured from the picture's middle, so that a mirror only changes its sign.
    """
    readings = np.where(np.abs(values) < 1 / TINY, values, np.nan).T
    hands = readings[: -len(BODY_CHANNELS)].reshape(2, 21, 3, -1).transpose(2, 1, 0, 3).copy()
    body = readings[-len(BODY_CHANNELS) :].reshape(3, 2, -1).transpose(1, 0, 2).copy()
    depths = hands[2] - hands[2, 0]
    hands[2] = np.where(np.isnan(depths), 0, depths)
    hands[:2] -= 0.5
    hands[:, :, ~(sizes(hands) > TINY) | np.isnan(hands).any(axis=(0, 1))] = np.nan
    return hands.astype(np.float32), (body - 0.5).astype(np.float32)


def held_over(values: Floats) -> Floats:
    """With each NaN replaced by the last reading before it."""
    latest = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(values.shape[-1])), axis=-1)
    return np.take_along_axis(values, latest, axis=-1)


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("a...,a...->...", vectors, vectors))


def centres(hands: Floats) -> Floats:
    return hands[:, landmarks.PALM].mean(axis=1)


def sizes(hands: Floats) -> Floats:
    """A palm's length, from the picture alone. The longer bones count most, since the others are foreshortened."""
    bones = hands[:2, landmarks.BONES[:, 0]] - hands[:2, landmarks.BONES[:, 1]]
    squares = np.einsum("a...,a...->...", bones, bones)
    weights = (landmarks.LENGTHS**-4 / len(landmarks.LENGTHS)).astype(hands.dtype)
    return 1.15 * np.sqrt(np.sqrt(np.einsum("b,b...->...", weights, squares * squares)))


def shoulder_width(body: Floats, aspect: Floats | float) -> Floats:
    """In picture heights. The neck has a say, because it does not depend on the aspect ratio or on a turn."""
    across = np.hypot((body[0, 1] - body[0, 2]) * aspect, body[1, 1] - body[1, 2])
    neck = SHOULDERS_IN_NECKS * (body[1, 1:].mean(axis=0) - body[1, 0])
    return np.sqrt(across * np.clip(neck, 0.5 * across, 2 * across))
