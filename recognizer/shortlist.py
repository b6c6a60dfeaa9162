"""Among very many signs, a glance at a take picks the few that are worth searching for."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from device.data.takes import NOT_SIGNING
from recognizer.arrays import Floats, Indices
from recognizer.grammars.graph import BEGINNING, SignGraph
from recognizer.model import Model
from recognizer.search.network import Network
from recognizer.topology import END, SHARED_STATES

STATES_GLANCED, FRAMES_APART = 8, 2
PAR = 0.6  # of the way from a frame's mean score to its best
TOO_SHORT = -1e4  # the merit of a sign that does not fit into the take
LEAST_SIGNS, SIGNS_A_FRAME = 20, 0.25  # that are shortlisted: a longer take may hold more signs
SENTENCES = 32  # of a list, that are shortlisted
MISSED_SIGN = -0.5  # the least that a sign adds to a sentence's merit, where the likeliest sign adds 1


class Glance:
    """A rough search for each of these signs by itself, with some of its states and some of the frames."""

    def __init__(self, model: Model, signs: Collection[str]) -> None:
        self.signs = sorted(signs)
        variants = [model.topology.variants[sign] for sign in self.signs]
        self._firsts = np.cumsum([0, *map(len, variants[:-1])])
        firsts, lengths = np.array([(chain[0], len(chain) - 1) for chains in variants for chain in chains]).T
        shares = (np.arange(STATES_GLANCED) + 0.5) / STATES_GLANCED
        glanced = firsts + np.outer(shares, lengths).astype(np.intp)
        self._score = model.scorer.of_states(glanced.ravel())

    def merits(self, observations: Floats) -> Floats:
        """Of each sign: how far it beats the par of the frames, over whichever stretch of the take suits it best."""
        scores = self._score(observations[::FRAMES_APART])
        scores -= PAR * scores.max(axis=1, keepdims=True) + (1 - PAR) * scores.mean(axis=1, keepdims=True)
        by_state = scores.reshape(len(scores), STATES_GLANCED, -1)
        # The best sum that ends in each state. The first rows lie before the sign, which may begin at any frame.
        sums = np.full((3 + STATES_GLANCED, by_state.shape[2]), TOO_SHORT, scores.dtype)
        sums[2] = 0
        best = sums[-1].copy()
        for frame in by_state:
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
    """For grammars that `can_be_shortlisted`."""

    def __init__(self, model: Model, grammars: Mapping[str, SignGraph]) -> None:
        self._topology = model.topology
        self._resting = np.append(np.arange(SHARED_STATES), model.topology.chains.get(NOT_SIGNING, END))
        self._glance = Glance(model, {sign for graph in grammars.values() for sign in graph.signs})
        numbers = {sign: number for number, sign in enumerate(self._glance.signs)}
        self._grammars = {name: _Narrower(graph, numbers) for name, graph in grammars.items()}

    def of(self, observations: Floats) -> Shortlist:
        merits, wanted = self._glance.merits(observations), LEAST_SIGNS + int(SIGNS_A_FRAME * len(observations))
        networks = {
            name: Network(grammar.likeliest(merits, wanted), self._topology) for name, grammar in self._grammars.items()
        }
        states = np.concatenate([self._resting, *(network.states for network in networks.values())])
        return Shortlist(networks, np.unique(states))


def can_be_shortlisted(graph: SignGraph) -> bool:
    """Leaving signs out must leave whole sentences. So it is if they are a list, or if each sign is one by itself."""
    if graph.endings.keys() <= graph.single_ways().keys():
        return bool(graph.endings.keys() - {BEGINNING})
    firsts = {node for junction, node, _ in graph.entries if junction == BEGINNING}
    lasts = {node for node, junction, _ in graph.exits if junction in graph.endings}
    return len(firsts & lasts) == len(graph.signs)


class _Narrower:
    """Cuts one grammar down to its likeliest part."""

    def __init__(self, graph: SignGraph, numbers: Mapping[str, int]) -> None:
        self._graph, self._numbers = graph, np.array([numbers[sign] for sign in graph.signs])
        self._entries, self._exits = defaultdict[int, dict[int, float]](dict), defaultdict[int, dict[int, float]](dict)
        for junction, node, weight in sorted(graph.entries, key=lambda entry: entry[2]):
            self._entries[node][junction] = weight
        for node, junction, weight in sorted(graph.exits, key=lambda exit: exit[2]):
            self._exits[node][junction] = weight
        ways = graph.single_ways()
        self._sentences = (
            [ways[end] for end in graph.endings if ways[end]] if graph.endings.keys() <= ways.keys() else []
        )
        self._sentence_nodes = np.array([node for sentence in self._sentences for node in sentence])
        self._sentence_firsts = np.cumsum([0, *map(len, self._sentences[:-1])])

    def likeliest(self, merits: Floats, wanted: int) -> SignGraph:
        if not self._sentences:
            return self._part(_best(merits[self._numbers], wanted).tolist())
        least = merits[_best(merits, wanted)].min()
        gains = np.maximum((merits - least) / max(merits.max() - least, 1e-9), MISSED_SIGN)
        totals = np.add.reduceat(gains[self._numbers[self._sentence_nodes]], self._sentence_firsts)
        return self._part({node for each in _best(totals, SENTENCES) for node in self._sentences[each]})

    def _part(self, nodes: Collection[int]) -> SignGraph:
        nodes = sorted(nodes)
        junctions = dict.fromkeys([BEGINNING, *(junction for node in nodes for junction in self._exits[node])])
        renumbered = {old: new for new, old in enumerate(junctions)}
        part = SignGraph([self._graph.signs[node] for node in nodes], junction_count=len(renumbered))
        for new, node in enumerate(nodes):
            entries = self._entries[node]
            part.entries += [(renumbered[old], new, entries[old]) for old in entries.keys() & renumbered.keys()]
            part.exits += [(new, renumbered[old], weight) for old, weight in self._exits[node].items()]
        endings = self._graph.endings
        part.endings = {new: endings[old] for old, new in renumbered.items() if old in endings}
        return part


def _best(merits: Floats, count: int) -> Indices:
    return np.argpartition(merits, -min(count, len(merits)))[-count:]
