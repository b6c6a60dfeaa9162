"""Finds the clips that are really spelled words, and the frames of their letters, with a letter network."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import convolve1d

from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.handshapes import HANDSHAPE_OF
from recognizer.base.letters.network import LetterNetwork
from recognizer.base.letters.timing import letter_edges
from recognizer.base.tracks import Tracks, batched
from training.clips import CLIP_HZ, Clip
from training.spelling.labelled import SpelledClip, played
from training.views import BODY, SHOULDERS

STEP = CLIP_HZ / LETTER_HZ
LEAST_FIT, LEAST_KNOWN_FIT = -1.5, -2.6  # the mean log probability of the letters, each in its clearest frame
LEAST_SPELLING, LEAST_COVERED = 0.05, 0.7  # shares of the frames in which the hand is busy
ABBREVIATED = {
    **{month: month[:3] for month in ("JANUARY", "FEBRUARY", "AUGUST", "OCTOBER", "NOVEMBER", "DECEMBER")},
    "SEPTEMBER": "SEPT",
    "APARTMENT": "APT",
    "AVENUE": "AVE",
    "REFRIGERATOR": "REF",
    "TELEVISION": "TV",
    "ADVERB": "ADV",
    "ADJECTIVE": "ADJ",
    "FLORIDA": "FLA",
    "PENNSYLVANIA": "PENN",
    "ALPHABET": "ABC",
}


def clip_evidence(clip: Clip, network: LetterNetwork) -> Evidence:
    hands = played(clip, np.arange(0, clip.seen.shape[1], STEP))
    body = BODY[..., None].repeat(len(hands), axis=-1)
    tracks = Tracks(hands.T * SHOULDERS, body * SHOULDERS, np.ones(len(hands), np.float32))
    return Evidence.of(*network.outputs(batched([tracks])))[0]


def spelled_among(clips: Sequence[Clip], network: LetterNetwork) -> dict[str, str]:
    """The letters of each take that spells its gloss, or "" if only a part of it does.

    Letters are sought one by one, in their order, so a clip is found even if the network would misread it. Once a gloss
    is known to be spelled by several signers, its other clips need to fit less well.
    """
    fitted = []
    for clip in clips:
        if (spellings := list(spellings_of(clip.sign))) and clip.seen[0].any():
            evidence = clip_evidence(clip, network)
            word = max((aligned(clip, letters, evidence) for letters in spellings), key=lambda each: each.fits.mean())
            spelling = evidence.spelling.sum() / evidence.busy.sum()
            covered = (
                evidence.busy[int(word.edges[0] / STEP) : int(word.edges[-1] / STEP) + 2].sum() / evidence.busy.sum()
            )
            if spelling > LEAST_SPELLING:
                fitted.append((word, covered > LEAST_COVERED))
    known = Counter(word.letters for word, _ in fitted if word.fits.mean() > LEAST_FIT)
    return {
        word.clip.take: word.letters if whole else ""
        for word, whole in fitted
        if word.fits.mean() > (LEAST_KNOWN_FIT if known[word.letters] > 1 else LEAST_FIT)
    }


def spellings_of(gloss: str) -> Iterator[str]:
    if gloss.isalpha() and len(gloss) > 1:
        yield gloss
    if gloss in ABBREVIATED:
        yield ABBREVIATED[gloss]


def aligned(clip: Clip, letters: str, evidence: Evidence) -> SpelledClip:
    edges, shapes = letter_edges(evidence, letters), evidence.shapes[:, [HANDSHAPE_OF[letter] for letter in letters]]
    smooth = convolve1d(shapes, [0.25, 0.5, 0.25], axis=0)
    clearest = np.array(
        [start + smooth[start : max(end, start + 1), at].argmax() for at, (start, end) in enumerate(pairwise(edges))]
    )
    fits = shapes[clearest, np.arange(len(letters))]
    return SpelledClip(clip, letters, np.maximum(edges - 0.5, 0) * STEP, clearest * STEP, fits)
