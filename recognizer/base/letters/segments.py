"""The segmental CRF: a letter is scored as one whole segment, on what no single frame shows.

A segment runs from one cut to another. Cuts are the frames at which anything might start, so a letter that is held for
three seconds costs no more to search than one that is over in a sixth.
"""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.handshapes import HANDSHAPE_OF, MOVING

SPAN = 20  # the most cuts that one segment passes
FAINTEST_START = -4.0  # log odds
FLOOR, USUAL_PACE = 1e-3, 8  # a probability, and the frames in a fluent letter
# The weights of a segment's features come first in the CRF's, and then those of a word's.
SHAPE_FEATURES, TIMING_FEATURES = 3, 13
BIGRAM, DOUBLED = -2, -1
WEIGHT_COUNT = SHAPE_FEATURES + TIMING_FEATURES + 2


@dataclass(frozen=True, eq=False)
class Segments:
    """Every stretch of one hand's frames that may be a letter, by the cut that it ends at and the cuts it passes."""

    evidence: Evidence
    scores: Floats  # (cuts - 1, SPAN, HANDSHAPES)
    lengths: Indices  # (cuts - 1, SPAN) in frames


def cuts_of(evidence: Evidence) -> Indices:
    """The first frame and the end are among them."""
    resting = evidence.busy < 0.5
    likeliest = np.where(resting, -1, evidence.shapes.argmax(axis=1))
    changes = np.flatnonzero(np.diff(likeliest)) + 1
    return np.unique(np.concatenate([[0, len(evidence)], changes, np.flatnonzero(_start_peaks(evidence))]))


def segment_features(evidence: Evidence, cuts: Indices) -> tuple[Floats, Floats, Floats]:
    """For the segments (cuts - 1, SPAN), by the cut that they end at and the cuts that they pass:

    the features of each hand shape (..., HANDSHAPES, SHAPE_FEATURES), those of any (..., TIMING_FEATURES), and 0 for a
    segment that exists. Frames outside every segment are rest, which scores nothing.
    """
    firsts, lasts = _ends(cuts)
    begin, end = cuts[firsts], cuts[lasts]
    frames = (end - begin).astype(np.float32)

    def total(values: Floats) -> Floats:
        sums = np.concatenate([np.zeros_like(values[:1]), values.cumsum(axis=0)])
        return sums[end] - sums[begin]

    shapes, busy, peaks = (
        np.logaddexp(evidence.shapes, np.float32(np.log(FLOOR))),
        evidence.busy,
        _start_peaks(evidence),
    )
    starting = 1 / (1 + np.exp(-evidence.starts))
    settled = (1.05 - starting) * (busy + 0.05)
    held = shapes.copy()  # most of a slow J looks like I, and only its peak tells
    for moving, still in MOVING.items():
        held[:, HANDSHAPE_OF[moving]] = np.logaddexp(*shapes[:, [HANDSHAPE_OF[moving], HANDSHAPE_OF[still]]].T)
    mean = total(held * settled[:, None]) / total(settled)[..., None]
    peak = np.maximum.accumulate(np.maximum.reduceat(shapes, cuts[:-1])[firsts], axis=1)
    pace = _pace(busy, starting * peaks)
    shorter = np.minimum(np.log(frames / pace), 0)
    passed = total(peaks * -np.log(1 + FLOOR - starting)) + (peaks * np.log(1 + FLOOR - starting))[begin]
    timing = [
        np.ones_like(frames),
        np.log(starting + FLOOR)[begin],
        peaks[begin],
        passed,
        passed * USUAL_PACE / max(pace, USUAL_PACE),
        np.log(frames),
        1 / frames,
        shorter,
        shorter**2,
        np.maximum(np.log(frames / pace), 0),
        total(np.log(busy + FLOOR)) / frames,
        np.minimum.accumulate(np.minimum.reduceat(np.log(busy + 0.05), cuts[:-1])[firsts], axis=1),
        total(np.log(busy + 0.05) - np.log(1.05 - busy)) / np.sqrt(pace),
    ]
    of_shapes = np.stack([mean, peak, mean * (frames / pace)[..., None]], axis=-1)
    return of_shapes, np.stack(timing, axis=-1), np.where(lasts > np.arange(SPAN), 0, IMPOSSIBLE)


def scored_segments(evidence: Evidence, weights: Floats) -> Segments:
    shapes, timing, missing = segment_features(evidence, cuts := cuts_of(evidence))
    of_any = timing @ weights[SHAPE_FEATURES:BIGRAM] + missing
    scores = (shapes @ weights[:SHAPE_FEATURES] + of_any[..., None]).astype(np.float32)
    firsts, lasts = _ends(cuts)
    return Segments(evidence, scores, cuts[lasts] - cuts[firsts])


def _ends(cuts: Indices) -> tuple[Indices, Indices]:
    lasts = np.arange(1, len(cuts))[:, None]
    return np.maximum(lasts - 1 - np.arange(SPAN), 0), lasts


def _pace(busy: Floats, starts: Floats) -> float:
    """The frames in a letter. The mean is over frames, so that a few false starts hardly move it."""
    lengths = np.add.reduceat(busy, np.union1d([0], np.flatnonzero(starts > 0.4)))
    return float(1 + lengths @ lengths / (1 + lengths.sum()))


def _start_peaks(evidence: Evidence) -> Floats:
    around = np.pad(evidence.starts, 1, constant_values=FAINTEST_START)
    peaks = (evidence.starts > np.maximum(around[:-2], FAINTEST_START)) & (evidence.starts >= around[2:])
    return peaks.astype(np.float32)
