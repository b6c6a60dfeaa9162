"""Finds the rest before and after the signing, so that the first alignment does not teach it as part of a sign.

A sign that has learned rest is as likely as no sign at all, and so gets deleted. Rest is not just stillness, since many
signs are held: it is the pose in which takes of different labels all begin, or all end.
"""

from collections.abc import Sequence

import numpy as np

from recognizer.arrays import Floats, Indices

NEAR_REST = 0.15  # of the mean squared distance from it
LEAST_LABELS = 4


def resting_frames(takes: Sequence[Floats], label_count: int) -> Indices:
    """For the features of one wearing's takes, how many frames of rest begin each and end it: (takes, 2)."""
    counts = np.zeros((len(takes), 2), np.intp)
    levels = [np.nan_to_num(features[:, : features.shape[1] // 2]) for features in takes]
    for side, direction in enumerate((1, -1)) if label_count >= LEAST_LABELS else ():
        rest = np.median([rows[::direction][0] for rows in levels], axis=0)
        distances = [np.square(rows[::direction] - rest).sum(axis=1) for rows in levels]
        near = NEAR_REST * np.concatenate(distances).mean()
        counts[:, side] = [np.argmax(each > near) for each in distances]
    return counts
