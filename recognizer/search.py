"""Viterbi search through a network, frame by frame, and then its N best sign sequences.

The forward pass keeps, for every frame, the best score of leaving each node. That is an exact forecast for an A*
search that grows sentences backwards from the end, so they come out best first with their true Viterbi scores
(the tree-trellis method).
"""

import heapq
from dataclasses import dataclass
from itertools import count

import numpy as np

from recognizer.alignment import scores_to_go
from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.network import Network

# An ambiguous grammar can spell one sentence in very many ways. After this many repeats, the list ends early.
MAX_REPEATS = 200


@dataclass(frozen=True)
class Hypothesis:
    signs: tuple[str, ...]
    score: float


@dataclass(frozen=True, eq=False)
class _Ending:
    """The last signs of a sentence, and the nodes that could come before them, best first."""

    signs: tuple[str, ...]
    to_go: Floats  # (frames + 1,) the best score from starting these signs at each frame
    nodes: Indices
    weights: Floats
    totals: Floats  # of the best whole sentence through each node


class Search:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._slots = np.full(len(network.states), IMPOSSIBLE)
        self._entering: Floats = np.full(len(network.chains), IMPOSSIBLE)
        self._entering[network.start] = 0.0
        self._scores: list[Floats] = []
        self._leaving: list[Floats] = []

    def advance(self, scores: Floats) -> None:
        """Take in more frames: (frames, states) from any frame scorer."""
        net, slots, entering = self._network, self._slots, self._entering
        before_last = net.last - 1
        for frame in scores:
            moved = slots + net.stay
            np.maximum(moved[1:], (slots + net.step)[:-1], out=moved[1:])
            np.maximum(moved[2:], (slots + net.skip)[:-2], out=moved[2:])
            moved[net.first] = np.maximum(moved[net.first], entering)
            slots = moved + frame[net.states]
            leaving = np.maximum(slots[net.last] + net.step_out, slots[before_last] + net.skip_out)
            entering = net.entries.best(net.exits.best(leaving))
            self._leaving.append(leaving)
        self._slots, self._entering = slots, entering
        self._scores.append(scores)

    def best(self, wanted: int) -> list[Hypothesis]:
        """The best different sentences of at least one sign, were the take to end here. None if it is too short."""
        if not self._leaving:
            return []
        net, scores, leaving = self._network, np.concatenate(self._scores).T, np.array(self._leaving)
        queue: list[tuple[float, int, _Ending, int]] = []
        newest_first = count(0, -1)

        def offer(ending: _Ending, rank: int) -> None:
            if rank < len(ending.nodes) and ending.totals[rank] > IMPOSSIBLE:
                heapq.heappush(queue, (-ending.totals[rank], next(newest_first), ending, rank))

        def extend(node: int, signs: tuple[str, ...], after: Floats, total: float) -> None:
            chain = net.chains[node]
            to_go = scores_to_go(scores[chain], net.transitions[chain], after)[0]
            nodes, weights = net.predecessors(node)
            totals = (leaving[:, nodes] + to_go[1:, None]).max(axis=0) + weights
            order = np.argsort(-totals, kind="stable")
            # The best is `total` but for rounding. Making it so finishes one sentence before starting on its ties.
            offer(_Ending(signs, to_go, nodes[order], weights[order], totals[order] - totals[order[0]] + total), 0)

        if leaving[-1, net.end] > IMPOSSIBLE:
            extend(net.end, (), np.append(np.full(len(leaving), IMPOSSIBLE), 0.0), leaving[-1, net.end])
        found: dict[tuple[str, ...], float] = {}
        repeats = 0
        while queue and len(found) < wanted and repeats < MAX_REPEATS:
            _, _, ending, rank = heapq.heappop(queue)
            offer(ending, rank + 1)
            node, total = int(ending.nodes[rank]), float(ending.totals[rank])
            if node != net.start:
                extend(node, (net.signs[node], *ending.signs), ending.to_go + ending.weights[rank], total)
            elif ending.signs in found:
                repeats += 1
            elif ending.signs:
                found[ending.signs] = total
        return [Hypothesis(signs, score) for signs, score in found.items()]
