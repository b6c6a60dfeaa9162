"""When each letter of a known word was made."""

from collections.abc import Sequence

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Indices
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.handshapes import HANDSHAPE_OF

SHORTEST = 2  # frames


def letter_edges(evidence: Evidence, letters: Sequence[str]) -> Indices:
    """The frame at which each starts, and the end of the last. With too few frames, they are shared out evenly."""
    if len(evidence) < SHORTEST * len(letters):
        return np.linspace(0, len(evidence), len(letters) + 1).astype(np.intp)
    shapes = np.maximum(evidence.shapes[:, [HANDSHAPE_OF[letter] for letter in letters]], -5)
    frames = 0.5 * shapes + 0.7 * np.log((evidence.busy + 0.02) / (1.02 - evidence.busy))[:, None]
    sums = np.concatenate([np.zeros((1, len(letters))), frames.cumsum(axis=0)]).T
    starts, reached, options = np.append(np.clip(evidence.starts, -5, 3), 0), np.zeros(len(evidence) + 1), []
    for total in sums:
        options.append(reached + starts - total)
        reached = np.append([IMPOSSIBLE] * SHORTEST, np.maximum.accumulate(options[-1])[:-SHORTEST]) + total
    edges = [int(reached.argmax())]
    for beginning in reversed(options):
        edges.insert(0, int(beginning[: edges[0] - SHORTEST + 1].argmax()))
    return np.array(edges)
