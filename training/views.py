"""Films made-up sentences: other hands, another place for the camera, and a tracker's faults."""

import numpy as np

from recognizer.arrays import Floats, Mask
from recognizer.base.features import PARENTS
from recognizer.base.hat import from_hat
from recognizer.base.points import SHOULDERS_IN_NECKS, centres, sizes
from recognizer.base.tracks import Tracks

HAT_SHARE, NO_BODY_SHARE, NO_DEPTH_SHARE, SHAKY_SHARE = 0.08, 0.3, 0.3, 0.3
SHOULDERS, NOSE_HEIGHT = 0.42, 0.2  # in a usual picture's heights
BODY = np.array([[0, 0.5, -0.5], [0, 1 / SHOULDERS_IN_NECKS, 1 / SHOULDERS_IN_NECKS]], np.float32)


def normal(rng: np.random.Generator, spread: float, *shape: int) -> Floats:
    return spread * rng.standard_normal(shape, np.float32)


def turns(rng: np.random.Generator, count: int, spread: float) -> Floats:
    """Random rotations (3, 3, count), of about `spread` radians about each axis, and less in the picture's plane."""
    x, y, z = normal(rng, spread / 2, 3, count) * np.array([[0.8], [1.2], [0.6]], np.float32)
    skew = np.array([[0 * x, -z, y], [z, 0 * x, -x], [-y, x, 0 * x]])
    square = np.einsum("abn,bcn->acn", skew, skew)
    return np.eye(3, dtype=np.float32)[..., None] + 2 * (skew + square) / (1 + x * x + y * y + z * z)


def restyled(hands: Floats, rng: np.random.Generator, strength: float) -> Floats:
    """Hands (3, 21, 2, rows, frames) in shoulder widths, as another signer might hold and move them in each row."""
    rows = hands.shape[3]
    middles = centres(hands)
    bones = hands[:, 1:] - hands[:, PARENTS]
    bones *= np.exp(normal(rng, 0.08 * strength, 20, 1, rows, 1) + normal(rng, 0.1, rows, 1))
    bones += normal(rng, 0.007 * strength, 3, 20, 2, rows, 1)
    fingers = bones.reshape(3, 5, 4, *bones.shape[2:])
    for joint in range(1, 4):
        fingers[:, :, joint] += fingers[:, :, joint - 1]
    shapes = np.concatenate([np.zeros_like(bones[:, :1]), fingers.reshape(bones.shape)], axis=1)
    shapes -= centres(shapes)[:, None]
    view = turns(rng, rows, 0.2 * strength)
    wrists = np.einsum("abr,bchr->achr", view, turns(rng, 2 * rows, 0.14 * strength).reshape(3, 3, 2, rows))
    shapes = sum(
        (wrists[:, axis, None, ..., None] * shapes[axis] for axis in range(1, 3)),
        wrists[:, 0, None, ..., None] * shapes[0],
    )
    middles[2] = -0.1 - 0.3 * np.clip(middles[1], 0, 1.2)
    middles = np.einsum("abr,bhrt->ahrt", view, middles) * np.exp(normal(rng, 0.1 * strength, 3, 1, rows, 1))
    middles += normal(rng, 0.05 * strength, 3, 1, rows, 1) + normal(rng, 0.025 * strength, 3, 2, rows, 1)
    middles[2] = 0
    return shapes + middles[:, None]


def filmed(hands: Floats, seen: Mask, rng: np.random.Generator, losing: float = 1.0) -> Tracks:
    """`seen` is (2, rows, frames). `losing` scales how often the tracker loses a hand."""
    rows, frames = seen.shape[1:]

    def some(share: float) -> Mask:
        return np.less(rng.random(rows), share)

    width = rng.uniform(0.22, 0.65, (rows, 1)).astype(np.float32)
    nose = normal(rng, 0.09, 2, 1, rows, 1) - np.array([0, 0.18], np.float32)[:, None, None, None]
    body = (BODY[..., None, None] + normal(rng, 0.03, 2, 3, rows, 1)) * width + nose + np.zeros(frames, np.float32)
    picture = hands * width
    picture[:2] += nose[:, None]
    hatted = some(HAT_SHARE)
    pitch = rng.uniform(0.75, 1.35, (hatted.sum(), 1))
    picture[:, :, :, hatted] = from_hat(hands[:, :, :, hatted], pitch) * rng.uniform(0.8, 1.4, pitch.shape)
    shaky = some(SHAKY_SHARE)
    shaken = picture[:, :, :, shaky]
    shake = sizes(shaken) * rng.uniform(0.01, 0.05, (shaky.sum(), 1)).astype(np.float32)
    picture[:, :, :, shaky] = shaken + shake * (normal(rng, 1, *shaken.shape) + normal(rng, 1, 3, 1, *shake.shape))
    picture[2] *= np.exp(normal(rng, 0.2, rows, 1)) * ~some(NO_DEPTH_SHARE)[:, None]
    body[:, :, hatted | some(NO_BODY_SHARE)] = np.nan
    body[:, 1:, some(0.05)] = np.nan
    body[:, :, some(0.1)[:, None] & (np.arange(frames) < rng.integers(12, size=(rows, 1)))] = np.nan
    picture = _mistracked(picture, seen, rng, losing)
    return Tracks(picture, body, np.exp(normal(rng, 0.11, rows, 1) + np.zeros(frames, np.float32)))


def _mistracked(hands: Floats, seen: Mask, rng: np.random.Generator, losing: float) -> Floats:
    """Hands are lost for a moment, above all the weak one, and now and then they are taken for each other."""
    rows, frames = seen.shape[1:]

    def moments(chance: float, longest: int) -> Mask:
        starts = rng.random((rows, frames)) < chance * losing
        ends = np.where(starts, np.arange(frames) + rng.integers(1, longest + 1, size=starts.shape), 0)
        return np.maximum.accumulate(ends, axis=-1) > np.arange(frames)

    seen = seen & ~np.stack([moments(0.012, 5), moments(0.02, 10)])
    hands *= np.where(seen, np.float32(1), np.float32(np.nan))
    swapped = moments(0.003, 5)
    hands[:, :, :, swapped] = hands[:, :, ::-1, swapped]
    return hands
