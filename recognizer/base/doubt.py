"""Whether a take is too unlike signing, or too unlike the expected signs, for its list to be trusted.

A sign's shortfall is how much worse it fits its steps than the best of all signs does, in cosine.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats, Indices, Mask
from recognizer.base.states import States
from recognizer.base.stream import Steps

LEAST_TRAVEL = 0.25  # palms
LEAST_SIGNING = 0.6  # the mean probability of signing, within the clearest sign
LEAST_FIT = 0.3
USUAL_FIT = 0.5  # shortfalls are measured from this where even the best sign fits worse
LOOSE_SHORTFALL = 0.08  # the mean that is allowed for expected signs in any order
# A long phrase is unlikely to fit by chance, so its mean may be this much for each of its signs, up to the widest.
PHRASE_SHORTFALL, WIDEST_SHORTFALL = 0.09, 0.33
LEAST_COVERED = 0.55  # the share of the signing that such a phrase must account for


@dataclass(frozen=True, eq=False)
class Reading:
    signs: Sequence[str]
    rows: Sequence[Indices]  # the steps of each
    fits: Floats  # (signs, the topology's signs) how well any sign fits those steps


def is_doubtful(steps: Steps, best: Reading) -> bool:
    clearest = max(steps.signing[rows].mean() for rows in best.rows)
    return bool(clearest < LEAST_SIGNING or best.fits.max() < LEAST_FIT)


def is_unexpected(steps: Steps, best: Reading, phrase: Reading | None, states: States, expected: Mask) -> bool:
    """`phrase` is the book's best reading and `expected` marks its signs. Without a book, any reading is a phrase."""
    shortfall = np.mean(best.fits.max(axis=1, initial=USUAL_FIT) - best.fits[:, expected].max(axis=1, initial=-1))
    return bool(shortfall > LOOSE_SHORTFALL) and not (phrase and _is_plausible(steps, phrase, states))


def _is_plausible(steps: Steps, phrase: Reading, states: States) -> bool:
    shortfalls = [
        fits.max(initial=USUAL_FIT) - fits[states.glosses == sign].max()
        for sign, fits in zip(phrase.signs, phrase.fits, strict=True)
    ]
    covered = steps.signing[np.concatenate(phrase.rows)].sum() / steps.signing.sum()
    allowed = min(PHRASE_SHORTFALL * len(phrase.signs), WIDEST_SHORTFALL)
    return bool(covered >= LEAST_COVERED and np.mean(shortfalls) <= allowed)
