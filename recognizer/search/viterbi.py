"""Viterbi search through a network, frame by frame, and then its N best sign sequences.

The forward pass keeps, for every frame, the best score of leaving each node. That is an exact forecast for an A*
search that grows sentences backwards from the end, so they come out best first with their true Viterbi scores
(the tree-trellis method). In a large network the forward pass keeps to a beam, and may miss a sentence.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.search.alignment import ChainScores, columns_of
from recognizer.search.network import Network
from recognizer.search.trellis import BeamTrellis, ExactTrellis

# An ambiguous grammar can spell one sentence in very many ways. After this many repeats, the list ends early.
MAX_REPEATS = 200
MOST_BRANCHES = 300  # from one ending: no list is long enough to reach more
# Picking nodes out costs about three times what advancing them in a row does, so a beam pays only beyond this size.
EXACT_NODES, BEAM_NODES = 8000, 3000
ROUNDING = 1e-4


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
    def __init__(self, network: Network, beam_nodes: int | None = None) -> None:
        """By default only a large network gets a beam. One as wide as the network is no beam."""
        self._network, size = network, len(network.chains)
        width = beam_nodes or (BEAM_NODES if size > EXACT_NODES else size)
        self._trellis = BeamTrellis(network, width) if width < size else ExactTrellis(network)
        self._scores: list[Floats] = []
        self._found: list[Hypothesis] = []
        self._finding: Iterator[Hypothesis] = iter(())

    def advance(self, scores: Floats) -> None:
        """Take in more frames: (frames, states) from any frame scorer."""
        self._trellis.advance(scores)
        self._scores.append(scores)
        self._found, self._finding = [], _best_first(self._network, self._trellis, self._scores)

    def best(self, wanted: int) -> list[Hypothesis]:
        """The best different sentences of at least one sign, were the take to end here. None if it is too short."""
        self._found += islice(self._finding, max(wanted - len(self._found), 0))
        return sorted(self._found[:wanted], key=lambda each: -each.score)


def _best_first(net: Network, trellis: ExactTrellis | BeamTrellis, scores: Sequence[Floats]) -> Iterator[Hypothesis]:
    if not (frame_count := sum(map(len, scores))):
        return
    chains: dict[int, ChainScores] = {}  # by a chain's first state: the N best are mostly the same few signs
    queue: list[tuple[float, int, _Ending, int]] = []
    newest_first = count(0, -1)

    def offer(ending: _Ending, rank: int) -> None:
        if rank < len(ending.nodes):
            heapq.heappush(queue, (-ending.totals[rank], next(newest_first), ending, rank))

    def extend(node: int, signs: tuple[str, ...], after: Floats, total: float) -> None:
        chain = net.chains[node]
        if (key := int(chain[0])) not in chains:
            chains[key] = ChainScores(columns_of(scores, chain).T, net.transitions[chain])
        to_go = chains[key].to_go(after)[0]
        nodes, weights = net.predecessors(node)
        totals = trellis.through(nodes, weights, to_go[1:])
        possible = np.flatnonzero(totals > IMPOSSIBLE)
        if len(possible) > MOST_BRANCHES:
            possible = np.flatnonzero(totals >= np.partition(totals, -MOST_BRANCHES)[-MOST_BRANCHES])
        order = possible[np.argsort(-totals[possible], kind="stable")]
        totals = totals[order]
        # The best is `total` but for rounding, unless the beam lost a better way through these signs. Making it
        # so finishes one sentence before starting on its ties.
        if len(totals) and totals[0] - total < ROUNDING:
            totals = totals - totals[0] + total
        offer(_Ending(signs, to_go, nodes[order], weights[order], totals), 0)

    at_the_end = np.append(np.full(frame_count, IMPOSSIBLE), 0.0)
    if (top := trellis.through(np.array([net.end]), np.zeros(1), at_the_end[1:])[0]) > IMPOSSIBLE:
        extend(net.end, (), at_the_end, top)
    found: set[tuple[str, ...]] = set()
    repeats = 0
    while queue and repeats < MAX_REPEATS:
        _, _, ending, rank = heapq.heappop(queue)
        offer(ending, rank + 1)
        node, total = int(ending.nodes[rank]), float(ending.totals[rank])
        if node not in net.beginnings:
            extend(node, (net.signs[node], *ending.signs), ending.to_go + ending.weights[rank], total)
        elif (signs := (*net.beginnings[node], *ending.signs)) in found:
            repeats += 1
        elif signs:
            found.add(signs)
            yield Hypothesis(signs, total)
