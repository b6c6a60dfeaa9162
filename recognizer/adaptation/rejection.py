"""Whether a take is any taught sign at all.

Noise scatters a sign's frames all round its states. An untaught sign, or rest, lies to one side of whichever states
it is forced through. So the test is the size of the mean residual, eased by how clearly those states won. An encoder
is blind to whatever did not tell the taught signs apart, so a great residual in the features themselves counts too.
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recognizer.adaptation.mean_shifts import MeanShifts
from recognizer.adaptation.stuck import Condition
from recognizer.arrays import IMPOSSIBLE, Floats, Indices, Mask
from recognizer.topology import SHARED_STATES, Topology

LEAD_CREDIT = 0.04
# For the encoders, and for the features. A wearing whose every take is odd is judged against its own.
ODDNESS_LIMITS, ODDER_THAN_USUAL = np.array([-1.8, 0.6]), np.array([0.45, 1.0])
USUAL_QUANTILE = 0.8  # of the takes whose path kept close to the best states
CLEAN_SHORTFALL, CLEAN_TIMES_LOW = 0.4, 4.0  # or that many times the wearing's lower quartile
SURE_LEAD = 3.0  # of each sign that is learned from
REMEMBERED_TAKES = 40
USUAL_SIGNS = 3  # one untaught sign, made again and again, must not pass for the wearing's usual


@dataclass(frozen=True)
class Verdict:
    doubtful: bool
    sure: Mask  # the frames that may be learned from


class _Judged(NamedTuple):
    signs: frozenset[int]
    oddness: Floats


class Rejector:
    """For one wearing."""

    def __init__(self, topology: Topology, shifts: MeanShifts) -> None:
        self._topology, self._shifts = topology, shifts
        self._usual: deque[_Judged] = deque(maxlen=REMEMBERED_TAKES)
        self._shortfalls: deque[float] = deque(maxlen=REMEMBERED_TAKES)

    def judge(self, observations: Floats, states: Indices, margins: Floats, glove: Condition) -> Verdict:
        """By the frames' `margins_of`. A take from a faulty glove sets no standard for later ones."""
        signing = states >= SHARED_STATES
        leads, shortfalls = margins[:, signing]
        lead, shortfall, sure = leads.mean(), shortfalls.mean(), np.ones(len(states), bool)
        signs = np.cumsum(np.diff(self._topology.sign_of_state[states], prepend=-1) != 0)[signing]
        sure[signing] = np.bincount(signs, leads)[signs] > SURE_LEAD * np.bincount(signs)[signs]
        observations, states = observations[signing], states[signing]
        biases = self._shifts.biases(observations, states) + np.array([0, np.square(glove.beyond).mean()])
        oddness = np.log(biases + 1e-9) - [LEAD_CREDIT * lead, 0]
        doubtful = bool((oddness > self._limits()).any())
        if not glove.faulty:
            self._remember(_Judged(frozenset(self._topology.sign_of_state[states].tolist()), oddness), shortfall)
        return Verdict(doubtful, sure & (not glove.faulty and not doubtful))

    def _remember(self, take: _Judged, shortfall: float) -> None:
        self._shortfalls.append(shortfall)
        if shortfall < max(CLEAN_SHORTFALL, CLEAN_TIMES_LOW * sorted(self._shortfalls)[len(self._shortfalls) // 4]):
            self._usual.append(take)

    def _limits(self) -> Floats:
        if len({sign for each in self._usual for sign in each.signs}) < min(USUAL_SIGNS, len(self._topology.variants)):
            return ODDNESS_LIMITS
        usual = np.sort([each.oddness for each in self._usual], axis=0)[int(USUAL_QUANTILE * len(self._usual))]
        return np.maximum(ODDNESS_LIMITS, usual + ODDER_THAN_USUAL)


def margins_of(topology: Topology, states: Indices, scores: Floats, among: Indices | None = None) -> Floats:
    """Each frame's lead over the other signs, and its shortfall from the best state of all: (2, frames).

    The scores are of the states in `among`, which are in order, or of all.
    """
    signs = topology.sign_of_state if among is None else topology.sign_of_state[among]
    columns = states if among is None else among.searchsorted(states)
    own, rivals = scores[np.arange(len(states)), columns], scores[:, SHARED_STATES:].copy()
    rivals[signs[SHARED_STATES:] == signs[columns, None]] = IMPOSSIBLE
    leads = own - rivals.max(axis=1)
    return np.array([np.where(np.isfinite(leads), leads, 0), scores.max(axis=1) - own])
