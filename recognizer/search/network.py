"""A sign graph laid out as flat arrays of HMM states, for the search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.grammars.graph import BEGINNING, SignGraph
from recognizer.topology import END, SKIP, START, STAY, STEP, Topology

MAX_REMEMBERED_LINKS = 2_000_000


class Links:
    """Weighted links (source, target, weight), grouped by target."""

    def __init__(self, links: ArrayLike, target_count: int, precision: DTypeLike = float) -> None:
        table = np.reshape(links, (-1, 3))
        # A dead link into each target that has none, so that no group is empty.
        unreached = np.flatnonzero(np.bincount(table[:, 1].astype(np.intp), minlength=target_count) == 0)
        table = np.vstack([table, np.column_stack(np.broadcast_arrays(0, unreached, IMPOSSIBLE))])
        table = table[np.argsort(table[:, 1], kind="stable")]
        self._sources, self._weights = table[:, 0].astype(np.intp), table[:, 2].astype(precision)
        self._bounds = np.searchsorted(table[:, 1], np.arange(target_count + 1))
        # The first targets have one link each, and so nothing to choose among. In a list of sentences, nearly all do.
        self._lone = int((self._bounds == np.arange(target_count + 1)).sum()) - 1
        self._choices = self._bounds[self._lone : -1]

    def reversed(self, source_count: int) -> "Links":
        """The same links, grouped by source."""
        targets = np.arange(len(self._bounds) - 1).repeat(np.diff(self._bounds))
        return Links(np.column_stack([targets, self._sources, self._weights]), source_count)

    def best(self, source_scores: Floats) -> Floats:
        totals, count = source_scores.take(self._sources) + self._weights, len(self._bounds) - 1
        if self._lone < count:
            totals[self._lone : count] = np.maximum.reduceat(totals, self._choices)
        return totals[:count]

    def into_one(self, target: int) -> tuple[Indices, Floats]:
        links = slice(self._bounds[target], self._bounds[target + 1])
        return self._sources[links], self._weights[links]

    def into(self, targets: Indices, onward: Floats) -> tuple[Indices, Floats]:
        """The sources of all links into `targets`, with each link's weight added to its target's `onward`."""
        firsts = self._bounds[targets]
        counts = self._bounds[targets + 1] - firsts
        links = np.arange(counts.sum()) + np.repeat(firsts - (np.cumsum(counts) - counts), counts)
        return self._sources[links], self._weights[links] + np.repeat(onward, counts)


@dataclass(frozen=True, eq=False)
class Grid:
    """A row for each different chain, padded to one length, so that any few nodes' can be picked out."""

    rows: Indices  # (nodes,)
    states: Indices  # (rows, longest chain)
    moves: Floats  # (3, rows, longest chain) within the chain


class Network:
    """Every node's chain of states, end to end in one row of slots. The last two nodes are the start and the end."""

    def __init__(self, graph: SignGraph, topology: Topology) -> None:
        self.transitions = topology.moves
        self.signs: list[str] = []
        self.chains: list[Indices] = []
        copies = []  # of each of the graph's nodes: one for every way of making its sign
        for sign in graph.signs:
            variants = topology.variants[sign]
            copies.append(range(len(self.chains), len(self.chains) + len(variants)))
            self.signs += [sign] * len(variants)
            self.chains += variants
        self.start, self.end = len(self.chains), len(self.chains) + 1
        self.chains += [START, END]
        entries = [
            (junction, copy, weight - topology.sign_cost)
            for junction, node, weight in graph.entries
            for copy in copies[node]
        ]
        exits = [(copy, junction, weight) for node, junction, weight in graph.exits for copy in copies[node]]
        endings = [(junction, self.end, weight) for junction, weight in graph.endings.items()]
        entries += endings
        exits.append((self.start, BEGINNING, 0.0))
        self._junction_count = graph.junction_count
        self.precision = self.transitions.dtype  # of the forward pass
        self.entries = Links(entries, len(self.chains), self.precision)
        self.exits = Links(exits, graph.junction_count, self.precision)
        # For a node that can be reached in only one way, the signs from the start of the sentence up to its own.
        self.beginnings: dict[int, tuple[str, ...]] = {
            copy: tuple(graph.signs[node] for node in way)
            for way in graph.single_ways().values()
            for copy in (copies[way[-1]] if way else ())
        } | {self.start: ()}
        self._predecessors: dict[bytes, tuple[Indices, Floats]] = {}
        self._remembered_links = 0

        lengths = np.array([len(chain) for chain in self.chains])
        self.states = np.concatenate(self.chains)
        self.last = np.cumsum(lengths) - 1
        self.first = self.last - lengths + 1
        self.stay, self.step, self.skip = (self.transitions[self.states, move] for move in (STAY, STEP, SKIP))
        # Moves that leave a chain must go by the links, not into whichever chain lies next to it.
        self.step_out, self.skip_out = self.step[self.last], self.skip[self.last - 1]
        self.step[self.last] = self.skip[self.last - 1] = IMPOSSIBLE

    @cached_property
    def grid(self) -> Grid:
        _, nodes, rows = np.unique(self.states[self.first], return_index=True, return_inverse=True)
        first, last = self.first[nodes, None], self.last[nodes, None]
        padded = first + np.arange((last - first).max() + 1)
        slots = np.minimum(padded, last)
        moves = np.where(padded <= last, [self.stay[slots], self.step[slots], self.skip[slots]], IMPOSSIBLE)
        return Grid(rows, self.states[slots], moves)

    @cached_property
    def _onward(self) -> tuple[Links, Links]:
        return self.exits.reversed(len(self.chains)), self.entries.reversed(self._junction_count)

    def entered_from(self, nodes: Indices, leaving: Floats) -> Floats:
        """The best score of entering each node, when only these few are left."""
        at_junctions, entering = np.full(self._junction_count, IMPOSSIBLE), np.full(len(self.chains), IMPOSSIBLE)
        onward_exits, onward_entries = self._onward
        np.maximum.at(at_junctions, *onward_exits.into(nodes, leaving))
        junctions = np.flatnonzero(at_junctions > IMPOSSIBLE)
        np.maximum.at(entering, *onward_entries.into(junctions, at_junctions[junctions]))
        return entering

    def predecessors(self, node: int) -> tuple[Indices, Floats]:
        """The nodes that can come just before this one, each with its best weight."""
        junctions, onward = self.entries.into_one(node)
        key = junctions.tobytes() + onward.tobytes()  # under a free grammar, all signs share one answer
        if (known := self._predecessors.get(key)) is None:
            nodes, weights = self.exits.into(junctions, onward)
            best_first = np.argsort(-weights)
            nodes, firsts = np.unique(nodes[best_first], return_index=True)
            if self._remembered_links > MAX_REMEMBERED_LINKS:
                self._predecessors, self._remembered_links = {}, 0
            self._predecessors[key] = known = nodes, weights[best_first][firsts]
            self._remembered_links += len(nodes)
        return known
