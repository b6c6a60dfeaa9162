"""Array types. Scores are natural logarithms throughout."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

IMPOSSIBLE = -np.inf


def sums_by(groups: Indices, rows: Floats, group_count: int) -> Floats:
    """The sum of each group's rows: (groups, columns)."""
    width = rows.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    return np.asarray(np.bincount(cells, rows.ravel(), group_count * width), float).reshape(group_count, width)


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
