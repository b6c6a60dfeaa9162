"""Features from 21 landmarks a hand."""

import numpy as np

from recognizer.arrays import Floats, Mask
from recognizer.hands.pair import Hand, dominant_first

CHANNELS = [f"camera.hand{hand}_{axis}{point}" for hand in range(2) for point in range(21) for axis in "xyz"]
NEEDED = [name for name in CHANNELS if "_z" not in name]
PALM, TIPS = [0, 5, 9, 13, 17], [4, 8, 12, 16, 20]
BENDING = [3, 4, 6, 8, 10, 12, 14, 16, 18, 20]  # joints and tips that move towards the palm
# Bones that keep their length, and that length in a usual hand, in palms.
BONES = np.array([(0, 5), (0, 9), (0, 17), (5, 17), (5, 13), (5, 6), (9, 10), (13, 14), (1, 2), (2, 3)])
LENGTHS = np.array([1.0, 0.97, 0.85, 0.6, 0.42, 0.42, 0.46, 0.42, 0.37, 0.33])
MAIN_POINTS, OTHER_POINTS = [0, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 17, 18, 20], [0, 4, 5, 8, 12, 17, 20]
SPANS = np.array(
    [
        *((0, tip) for tip in TIPS),
        (4, 8),
        (4, 12),
        (4, 16),
        (4, 20),
        (8, 12),
        (12, 16),
        (16, 20),
        (4, 6),
        (4, 10),
        (4, 14),
        (5, 8),
        (9, 12),
    ]
)
FEATURES = tuple(
    f"camera.{name}"
    for name in (
        *(f"main_shape_{axis}{point}" for point in MAIN_POINTS for axis in "xy"),
        *(f"main_shape_z{point}" for point in (*TIPS, 17)),
        *(f"main_shape_{first}_to_{second}" for first, second in SPANS),
        *(f"other_shape_{axis}{point}" for point in OTHER_POINTS for axis in "xy"),
        *(f"other_shape_0_to_{tip}" for tip in TIPS),
    )
)


def describe_landmarks(
    times: Floats, values: Floats, rng: np.random.Generator | None
) -> tuple[Floats, Floats, Floats, Mask]:
    """FEATURES (frames, features); the hands' centres (frames, 2, 2) and sizes; and when each was seen (frames, 2)."""
    points = values.reshape(len(values), 2, 21, 3) - [0.5, 0.5, 0]
    points[..., 2] = np.nan_to_num(points[..., 2])
    points[np.isnan(points).any(axis=(2, 3))] = np.nan
    points[..., [0, 2]] *= _aspect(points)  # depth comes on the width's scale
    doubt = 0.0 if rng is None else rng.normal(0, 0.7)
    main, other, on_right = dominant_first(times, points, points[:, :, PALM, :2].mean(axis=2), _sizes(points), doubt)
    hands = np.stack([main.rows, other.rows], axis=1)
    if _is_left_hand(main, on_right):
        hands[..., 0] *= -1
    if rng is not None:
        hands = _from_elsewhere(hands, rng)
    sizes, centres = _sizes(hands), hands[:, :, PALM].mean(axis=2)
    shapes = np.nan_to_num((hands - centres[:, :, None]) / sizes[..., None, None])
    spans = np.linalg.norm(shapes[:, :, SPANS[:, 0]] - shapes[:, :, SPANS[:, 1]], axis=3)
    parts = (
        shapes[:, 0, MAIN_POINTS, :2],
        shapes[:, 0, [*TIPS, 17], 2],
        spans[:, 0],
        shapes[:, 1, OTHER_POINTS, :2],
        spans[:, 1, :5],
    )
    features = np.hstack([part.reshape(len(times), -1) for part in parts])
    return features, centres[..., :2], sizes, np.column_stack([main.seen, other.seen])


def _bones(points: Floats) -> Floats:
    return (points[..., BONES[:, 0], :] - points[..., BONES[:, 1], :]) / LENGTHS[:, None]


def _sizes(points: Floats) -> Floats:
    """From the longer bones as seen, since the others are foreshortened."""
    return np.sort(np.linalg.norm(_bones(points), axis=-1), axis=-1)[..., len(BONES) // 2 :].mean(axis=-1) + 1e-9


def _aspect(points: Floats) -> float:
    """The picture's width over its height: that under which the bones come nearest to their usual proportions."""
    seen = ~np.isnan(points[..., 0, 0])
    some = np.flatnonzero(seen.any(axis=1))[:: seen.sum() // 100 + 1]
    squares = np.square(_bones(points[some][seen[some]]))
    wide, tall = squares[..., 0] + squares[..., 2] + 1e-12, squares[..., 1] + 1e-12
    # Guesses are relative to the readings' own proportion, so that a stretched picture gives just the same hands.
    guesses = tall.mean() / wide.mean() * np.geomspace(0.1, 10, 61)
    lengths = np.sqrt(guesses[:, None, None] * wide + tall)
    return float(np.sqrt(guesses[(lengths.std(axis=2) / lengths.mean(axis=2)).mean(axis=1).argmin()]))


def _is_left_hand(main: Hand, on_right: bool | None) -> bool:
    """Fingers and thumb bend towards the palm, which tells the hands apart if there is depth. Else its side must."""
    points = main.rows[main.seen]
    if points[..., 2].any():
        normals = np.cross(points[:, 5] - points[:, 0], points[:, 17] - points[:, 0])
        bends = points[:, BENDING].mean(axis=1) - points[:, PALM].mean(axis=1)
        return bool(np.einsum("fi,fi", normals, bends) < 0)
    return bool(points[:, 0, 0].mean() > 0) if on_right is None else on_right


def _from_elsewhere(hands: Floats, rng: np.random.Generator) -> Floats:
    """For training: as if seen from a little way off, and with somewhat other fingers."""
    turn = np.eye(3) + rng.normal(0, [[0.08, 0.12, 0.2], [0.12, 0.08, 0.2], [0.2, 0.2, 0.15]]) * (
        hands[:, 0, :, 2].any() or [[1, 1, 0], [1, 1, 0], [0, 0, 0]]
    )
    size = np.nanmedian(_sizes(hands))
    wrists = hands[:, :, :1]
    shapes = (hands - wrists) @ turn + rng.normal(0, 0.025 * size, (21, 3)) * [1, 1, hands[:, 0, :, 2].any()]
    return shapes + wrists * np.exp(rng.normal(0, 0.12, 3)) + rng.normal(0, 0.25 * size, 3) * [1, 1, 0]
