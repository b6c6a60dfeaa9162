"""A simple hand, for pictures and for the simulated signer."""

from itertools import pairwise
from math import pi

import numpy as np

from device.data.frames import Floats

# A pose is five finger curls (0 straight, 1 bent), roll, pitch and yaw in radians, and a position in metres.
# At zero, the palm is down and the fingers point away, along y; x is to the right and z is up.
CURLS, ANGLES, POSITION = slice(0, 5), slice(5, 8), slice(8, 11)
REST = np.array([0.3, 0.3, 0.35, 0.4, 0.4, 0.0, -1.2, 0.0, 0.1, 0.0, -0.2])
CALIBRATION_POSES = {
    "REST": REST,
    "FLAT": np.zeros(11),
    "FIST": np.array([1.0] * 5 + [0] * 6),
    "PALM-UP": np.array([0.0] * 5 + [pi, 0, 0] + [0] * 3),
    "THUMB-UP": np.array([0.0] * 5 + [pi / 2, 0, 0] + [0] * 3),
    "FINGERS-UP": np.array([0.0] * 5 + [0, pi / 2, 0] + [0] * 3),
}
# Of a right hand, in metres from the wrist: where each finger starts, and its three bones.
KNUCKLES = np.array([[-0.028, 0.02, 0], [-0.03, 0.088, 0], [-0.008, 0.092, 0], [0.013, 0.087, 0], [0.033, 0.077, 0]])
BONES = np.outer([0.095, 0.085, 0.095, 0.088, 0.07], [0.45, 0.31, 0.24])
SPLAY = np.array([-0.75, -0.1, 0.0, 0.08, 0.2])
BENDS = np.array([1.4, 3.1, 4.1])  # of each bone in a closed finger
FINGER_CHAINS = [(0, *range(1 + 4 * finger, 5 + 4 * finger)) for finger in range(5)]
PALM = (0, 1, 5, 9, 13, 17)
PARTS = [PALM, *(pair for chain in FINGER_CHAINS for pair in pairwise(chain[1:]))]  # the palm, and then each bone


def landmarks(pose: Floats) -> Floats:
    """The wrist, then each finger from base to tip, thumb first: (21, 3)."""
    bends = np.outer(pose[CURLS], BENDS)
    sideways = np.repeat(SPLAY[:, None], 3, axis=1)
    sideways[0] += bends[0] * 0.5  # the thumb folds across the palm
    bends[0] *= 0.25
    bones = np.stack([np.sin(sideways) * np.cos(bends), np.cos(sideways) * np.cos(bends), -np.sin(bends)], axis=2)
    joints = KNUCKLES[:, None] + np.cumsum(np.pad(bones * BONES[..., None], ((0, 0), (1, 0), (0, 0))), axis=1)
    x, y, z = np.vstack([np.zeros(3), joints.reshape(20, 3)]).T
    roll, pitch, yaw = pose[ANGLES]
    z, x = turned(z, x, -roll)
    y, z = turned(y, z, -pitch)
    x, y = turned(x, y, -yaw)
    return np.column_stack([x, y, z]) + pose[POSITION]


def turned(first: Floats, second: Floats, angle: Floats) -> tuple[Floats, Floats]:
    """A vector's two parts, as seen from axes turned by `angle`."""
    return first * np.cos(angle) + second * np.sin(angle), second * np.cos(angle) - first * np.sin(angle)
