"""Single poses of a right hand, (..., 21, 3), in palms from its middle."""

import numpy as np
from scipy.spatial.transform import Rotation

from recognizer.arrays import Floats
from recognizer.base.features import BENDS, PARENTS
from recognizer.base.points import centres, sizes
from recognizer.hands.landmarks import PALM, SPANS, TIPS
from training.clips import Clip


def poses_of(clip: Clip) -> Floats:
    """(frames, 21, 3). The size is the whole clip's, so a hand that points at the lens stays foreshortened."""
    hand = clip.hands[:, :, 0]
    own = sizes(hand)
    return ((hand - centres(hand)[:, None]) / np.sqrt(own * np.median(own))).T


def bones_of(poses: Floats) -> Floats:
    return poses[..., 1:, :] - poses[..., PARENTS, :]


def from_bones(bones: Floats) -> Floats:
    fingers = bones.reshape(*bones.shape[:-2], 5, 4, 3).cumsum(axis=-2).reshape(bones.shape)
    poses = np.concatenate([np.zeros_like(fingers[..., :1, :]), fingers], axis=-2)
    return poses - poses[..., PALM, :].mean(axis=-2, keepdims=True)


def turned(poses: Floats, x: float = 0, y: float = 0, z: float = 0) -> Floats:
    """By these radians about the picture's axes. Positive x tips the fingers towards the lens."""
    return poses @ Rotation.from_rotvec([x, y, z]).as_matrix().T.astype(np.float32)


def turns_onto(poses: Floats, target: Floats) -> Floats:
    """The rotations (poses, 3, 3) that bring each palm nearest to the target's, when multiplied from the right."""
    left, _, right = np.linalg.svd(np.einsum("npa,pb->nab", poses[:, PALM], target[PALM]))
    left[:, :, -1] *= np.sign(np.linalg.det(left @ right))[:, None]
    return left @ right


def facing_as(poses: Floats, target: Floats) -> Floats:
    """Turned to face as the target does."""
    return poses @ turns_onto(poses, target)


def fingering(poses: Floats) -> Floats:
    """Measures of the fingers of a hand that faces the lens."""
    bones = bones_of(poses)
    bones = bones / (np.linalg.norm(bones, axis=-1, keepdims=True) + 0.05)
    spans = np.linalg.norm(poses[..., SPANS[:, 0], :] - poses[..., SPANS[:, 1], :], axis=-1)
    gaps = 5 * np.diff(poses[..., TIPS, 0])  # below 0 where two fingers cross
    return np.concatenate([(bones[..., BENDS, :] * bones[..., BENDS + 1, :]).sum(axis=-1), spans, gaps], axis=-1)


def upright(poses: Floats, turns: Floats) -> Floats:
    """Turned only as far as those rotations turn within the picture, which needs no depth."""
    angles = np.arctan2(turns[:, 0, 1] - turns[:, 1, 0], turns[:, 0, 0] + turns[:, 1, 1])
    return (poses @ Rotation.from_euler("z", angles[:, None]).as_matrix().mT).astype(np.float32)
