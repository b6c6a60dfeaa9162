"""Among very many signs, a glance at a take picks the few that are worth searching for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from device.data.takes import NOT_SIGNING
from recognizer.arrays import Floats, Indices
from recognizer.grammars.graph import SignGraph
from recognizer.grammars.narrowing import Narrower
from recognizer.model import Model
from recognizer.search.network import Network
from recognizer.topology import END, SHARED_STATES

STATES_GLANCED, FRAMES_APART = 8, 2
PAR = 0.6  # a state gains from a frame if it scores above this share of the way from the frame's mean to its best
TOO_SHORT = -1e4  # the merit of a sign that does not fit into the take
LEAST_SIGNS, SIGNS_A_FRAME = 20, 0.25  # a longer take may hold more signs, and gets a longer shortlist


class Glance:
    """A rough search for each of these signs by itself, with some of its states and some of the frames."""

    def __init__(self, model: Model, signs: Collection[str], states: int = STATES_GLANCED) -> None:
        self.signs, self._states = sorted(signs), states
        variants = [model.topology.variants[sign] for sign in self.signs]
        self._firsts = np.cumsum([0, *map(len, variants[:-1])])
        firsts, lengths = np.array([(chain[0], len(chain) - 1) for chains in variants for chain in chains]).T
        shares = (np.arange(states) + 0.5) / states
        glanced = firsts + np.outer(shares, lengths).astype(np.intp)
        self._score = model.scorer.of_states(glanced.ravel())

    def scores(self, observations: Floats) -> Floats:
        """(frames, states glanced, the variants of all the signs)."""
        return self._score(observations).reshape(len(observations), self._states, -1)

    def merits(self, observations: Floats) -> Floats:
        """For each sign, what its states gain over whichever stretch of the take suits it best."""
        scores = self.scores(observations[::FRAMES_APART])
        scores -= PAR * scores.max(axis=(1, 2), keepdims=True) + (1 - PAR) * scores.mean(axis=(1, 2), keepdims=True)
        # The best sum that ends in each state. The first rows lie before the sign, which may begin at any frame.
        sums = np.full((3 + self._states, scores.shape[2]), TOO_SHORT, scores.dtype)
        sums[2] = 0
        best = sums[-1].copy()
        for frame in scores:
            within_one = np.maximum(sums[1:], sums[:-1])
            np.maximum(within_one[2:], within_one[:-2], out=sums[3:])  # a path stays, or moves up to three states on
            sums[3:] += frame
            np.maximum(best, sums[-1], out=best)
        return np.asarray(np.maximum.reduceat(best, self._firsts))


@dataclass(frozen=True, eq=False)
class Shortlist:
    networks: dict[str, Network]
    states: Indices  # all that they hold, and those of rest


class Shortlister:
    """For grammars that `can_be_narrowed`."""

    def __init__(self, model: Model, grammars: Mapping[str, SignGraph]) -> None:
        self._topology = model.topology
        self._resting = np.append(np.arange(SHARED_STATES), model.topology.chains.get(NOT_SIGNING, END))
        self._glance = Glance(model, {sign for graph in grammars.values() for sign in graph.signs})
        numbers = {sign: number for number, sign in enumerate(self._glance.signs)}
        self._grammars = {name: Narrower(graph, numbers) for name, graph in grammars.items()}

    def of(self, observations: Floats) -> Shortlist:
        merits, wanted = self._glance.merits(observations), LEAST_SIGNS + int(SIGNS_A_FRAME * len(observations))
        networks = {
            name: Network(grammar.likeliest(merits, wanted), self._topology) for name, grammar in self._grammars.items()
        }
        states = np.concatenate([self._resting, *(network.states for network in networks.values())])
        return Shortlist(networks, np.unique(states))
