"""Features from the colour tracker's patches."""

import numpy as np

from recognizer.arrays import Floats, Mask
from recognizer.hands.pair import dominant_first

SHAPE = ("cos", "sin", *(f"shape_{number}" for number in range(24)))
CHANNELS = NEEDED = [f"camera.blob{hand}_{name}" for hand in range(2) for name in ("x", "y", "size", *SHAPE)]
FEATURES = tuple(f"camera.{hand}_patch_{name}" for hand in ("main", "other") for name in SHAPE)
# The description is 2 rows x 2 columns x 6 directions. In a mirror the columns swap, and the directions reverse.
MIRRORED = np.arange(24).reshape(2, 2, 6)[:, ::-1, [0, 5, 4, 3, 2, 1]].ravel()


def describe_blobs(
    times: Floats, values: Floats, rng: np.random.Generator | None
) -> tuple[Floats, Floats, Floats, Mask]:
    """As `describe_landmarks`. A lone patch does not tell which hand it is, so it is never mirrored."""
    blobs = values.reshape(len(values), 2, -1).copy()
    blobs[np.isnan(blobs).any(axis=2) | (blobs[..., 2] <= 0)] = np.nan
    main, other, on_right = dominant_first(times, blobs, blobs[..., :2], blobs[..., 2])
    hands = np.stack([main.rows, other.rows], axis=1)
    if on_right:
        hands[..., [0, 4]] *= -1
        hands[..., 5:] = hands[..., 5 + MIRRORED]
    if rng is not None:
        hands[..., :2] *= np.exp(rng.normal(0, 0.12, 2))
        hands[..., :2] += rng.normal(0, 0.25 * np.nanmedian(hands[..., 2]), 2)
    return (
        np.nan_to_num(hands[..., 3:]).reshape(len(times), -1),
        hands[..., :2],
        hands[..., 2],
        np.column_stack([main.seen, other.seen]),
    )
