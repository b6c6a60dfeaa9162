"""The forward pass of the search: the best score of leaving each node at each frame, exactly or within a beam."""

from functools import reduce

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.search.network import Network

# Of the nodes in the beam, the share that may be left in any one frame. It bounds the work of the backward search.
LEAVING_SHARE = 0.1
MANY_NODES, LEADING_NODES, LEADING_FRAMES = 1500, 20, 6


class ExactTrellis:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._slots = np.full(len(network.states), IMPOSSIBLE, network.precision)
        self._entering: Floats = np.full(len(network.chains), IMPOSSIBLE)
        self._entering[network.start] = 0.0
        self._leaving: list[Floats] = []
        self._table: tuple[Floats, Floats] | None = None

    def advance(self, scores: Floats) -> None:
        net, slots, entering = self._network, self._slots, self._entering
        before_last = net.last - 1
        # Each is written from one slot and read at the slot that the move leads to.
        stepped, skipped = np.full((2, len(slots) + 2), IMPOSSIBLE, net.precision)
        step_from, step_to, skip_from, skip_to = stepped[1:-1], stepped[:-2], skipped[2:], skipped[:-2]
        for frame in scores:
            np.add(slots, net.step, out=step_from)
            np.add(slots, net.skip, out=skip_from)
            step_to[net.first] = entering
            slots += net.stay
            np.maximum(slots, step_to, out=slots)
            np.maximum(slots, skip_to, out=slots)
            slots += frame.take(net.states)
            leaving = np.maximum(slots.take(net.last) + net.step_out, slots.take(before_last) + net.skip_out)
            entering = net.entries.best(net.exits.best(leaving))
            self._leaving.append(leaving)
        self._entering, self._table = entering, None

    def through(self, nodes: Indices, weights: Floats, after: Floats) -> Floats:
        """For each node, its weight and the best over all frames of leaving it then and scoring that frame's `after`.

        Among very many nodes, those behind the leading ones may be underrated: no list is long enough to reach them.
        """
        if self._table is None:
            table = np.array(self._leaving)
            self._table = table, table.max(axis=1)
        (table, peaks), after = self._table, after.astype(self._network.precision)

        if len(nodes) < MANY_NODES:
            return np.asarray((table.take(nodes, axis=1) + after[:, None]).max(axis=0) + weights)

        def over(frames: Indices) -> Floats:
            return np.asarray(reduce(np.maximum, (table[frame] + after[frame] for frame in frames))[nodes] + weights)

        # The likeliest few frames set a score that most others cannot reach, whichever node is left in them.
        ceilings = peaks + after + weights.max()
        floor = np.partition(over(np.argsort(ceilings)[-LEADING_FRAMES:]), -LEADING_NODES)[-LEADING_NODES]
        return over(np.flatnonzero(ceilings >= min(floor, ceilings.max())))


class BeamTrellis:
    """Advances only the `width` best nodes, so a frame's work and memory hardly depend on the size of the network.

    A count serves better than a margin of score: it needs no tuning to a model, and bounds the worst case.
    """

    def __init__(self, network: Network, width: int) -> None:
        self._network, self._width = network, width
        self._nodes: Indices = np.empty(0, np.intp)
        self._slots: Floats = np.empty((0, network.grid.states.shape[1]))  # a row for each of those nodes
        self._entering: Floats = np.full(len(network.chains), IMPOSSIBLE)
        self._entering[network.start] = 0.0
        self._left: list[tuple[Indices, Floats]] = []  # by frame
        self._table: tuple[Indices, Indices, Floats] | None = None

    def advance(self, scores: Floats) -> None:
        net, self._table = self._network, None
        for frame in scores:
            self._step(frame)
            nodes, slots = self._nodes, self._slots.ravel()
            last = np.arange(0, len(slots), self._slots.shape[1]) + net.last[nodes] - net.first[nodes]
            leaving = np.maximum(slots[last] + net.step_out[nodes], slots[last - 1] + net.skip_out[nodes])
            kept = self._best(nodes, leaving, max(1, int(LEAVING_SHARE * self._width)))
            self._left.append((nodes[kept], leaving[kept]))
            self._entering = net.entered_from(*self._left[-1])

    def through(self, nodes: Indices, weights: Floats, after: Floats) -> Floats:
        """As in the exact trellis, but of the frames in which the beam let each node be left."""
        if self._table is None:
            left, scores = zip(*self._left, strict=True)
            frames = np.arange(len(left)).repeat([len(each) for each in left])
            self._table = frames, np.concatenate(left), np.concatenate(scores)
        frames, all_left, leaving = self._table
        totals = np.full(len(self._network.chains), IMPOSSIBLE)
        np.maximum.at(totals, all_left, leaving + after[frames])
        return totals[nodes] + weights

    def _step(self, frame: Floats) -> None:
        grid, nodes, slots, entering = self._network.grid, self._nodes, self._slots.ravel(), self._entering
        rows = grid.rows[nodes]
        stay, step, skip = grid.moves.take(rows, axis=1).reshape(3, -1)
        stay += slots
        np.maximum(stay[1:], np.add(step, slots, out=step)[:-1], out=stay[1:])
        np.maximum(stay[2:], np.add(skip, slots, out=skip)[:-2], out=stay[2:])
        moved = stay.reshape(self._slots.shape)
        np.maximum(moved[:, 0], entering[nodes], out=moved[:, 0])
        moved += frame.take(grid.states.take(rows, axis=0))
        # A node outside the beam competes on its first state alone, and gets a row only if it wins a place.
        entering[nodes] = IMPOSSIBLE
        fresh = np.flatnonzero(entering > IMPOSSIBLE)
        nodes = np.concatenate([nodes, fresh])
        merits = np.append(reduce(np.maximum, moved.T), entering[fresh] + frame[grid.states[grid.rows[fresh], 0]])
        kept = self._best(nodes, merits, self._width)
        old = kept.searchsorted(len(moved))
        self._nodes, self._slots = nodes[kept], np.full((len(kept), *moved.shape[1:]), IMPOSSIBLE)
        self._slots[:old] = moved.take(kept[:old], axis=0)
        self._slots[old:, 0] = merits[kept[old:]]

    def _best(self, nodes: Indices, scores: Floats, count: int) -> Indices:
        """The places of the best, in order. The start and the end always stay: every sentence needs them."""
        if len(scores) <= count:
            return np.flatnonzero(scores > IMPOSSIBLE)
        kept = nodes >= self._network.start
        kept[np.argpartition(scores, -count)[-count:]] = True
        return np.flatnonzero(kept & (scores > IMPOSSIBLE))
