"""One pass over a take's steps: their scores, and a search of them under each grammar."""

from collections.abc import Mapping

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.base.doubt import Reading
from recognizer.base.encoder import SIGN_PHASES
from recognizer.base.states import States
from recognizer.base.stream import Steps
from recognizer.search.alignment import Path, columns_of
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search
from recognizer.topology import END, SHARED_STATES, START, Topology

BOOK = "book"  # a grammar of this name says which signs belong to some phrase
RULED_OUT = -1e4  # the score of a step that is known not to be spelling. The search needs it to be finite


class StepPass:
    """The topology is that of the states, with SPELLED_WORD as one more sign."""

    def __init__(self, states: States, topology: Topology, networks: Mapping[str, Network]) -> None:
        self._states, self._topology, self._networks = states, topology, networks
        self._searches = {name: Search(network) for name, network in networks.items()}
        self._steps: list[Steps] = []
        self._cosines: list[Floats] = []  # by step
        self._spelling: Floats = np.empty(0)
        self._scores: list[Floats] = []  # in pieces
        self._readings: dict[tuple[str, ...], Reading] = {}

    def advance(self, steps: Steps, spelling: Floats) -> None:
        """`spelling` is how much better than its best state each step scores as part of a spelled word."""
        of_signs = self._states.scores_from(steps, cosines := self._states.cosines(steps))
        spelled = of_signs.max(axis=1, keepdims=True) + spelling[:, None].astype(of_signs.dtype)
        self._steps.append(steps)
        self._cosines += list(cosines)
        self._spelling = np.append(self._spelling, spelling)
        self._search(np.hstack([of_signs, spelled.repeat(SIGN_PHASES, axis=1)]), spelling)

    def rule_out_spelling(self, rows: Indices) -> bool:
        """Search all of the steps again, knowing that those are no part of a spelled word.

        False if that was known already, as it may be under a grammar that demands a spelled word.
        """
        if (self._spelling[rows] == RULED_OUT).all():
            return False
        scores, self._scores = np.concatenate(self._scores), []
        scores[rows, -SIGN_PHASES:] = self._spelling[rows] = RULED_OUT
        self._searches = {name: Search(network) for name, network in self._networks.items()}
        self._search(scores, self._spelling)
        return True

    @property
    def steps(self) -> Steps:
        if len(self._steps) > 1:
            self._steps = [Steps.joined(self._steps)]
        return self._steps[0]

    @property
    def resting_score(self) -> float:
        return float(columns_of(self._scores, START[:1]).sum())

    def best(self, grammar: str, wanted: int) -> list[Hypothesis]:
        return self._searches[grammar].best(wanted)

    def reading(self, signs: tuple[str, ...]) -> Reading:
        """With each sign's steps. A state scores as the best of its variants' at that place, to spare trying each."""
        if signs not in self._readings:
            ways = [self._topology.variants[sign] for sign in signs]
            chains = [
                np.concatenate([START, *(_like(each[0], each[min(variant, len(each) - 1)]) for each in ways), END])
                for variant in range(max(map(len, ways), default=1))
            ]
            scores = np.max([columns_of(self._scores, chain) for chain in chains], axis=0)
            places = Path.through(chains[0], scores, self._topology).signs
            fits = [
                self._states.fits(self.steps[rows], np.array([self._cosines[row] for row in rows])) for rows in places
            ]
            self._readings[signs] = Reading(signs, places, np.array(fits))
        return self._readings[signs]

    def _search(self, scores: Floats, spelling: Floats) -> None:
        for name, search in self._searches.items():
            if name == BOOK and (spelling > 0).any():
                pausing = scores.copy()
                pausing[spelling > 0, :SHARED_STATES] = scores[spelling > 0, -1:]
                search.advance(pausing)
            else:
                search.advance(scores)
        self._scores.append(scores)
        self._readings.clear()


def _like(model: Indices, chain: Indices) -> Indices:
    """The chain's states, spread over the length of another. Both end in the state of moving on."""
    if len(chain) == len(model):
        return chain
    return np.append(chain[np.linspace(0, len(chain) - 2, len(model) - 1).round().astype(int)], chain[-1])
