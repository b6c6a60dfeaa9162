"""Cuts a large grammar down to the part that a take is likeliest to be in."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.grammars.graph import BEGINNING, SignGraph

SENTENCES = 32  # that are kept of a list of sentences
MISSED_SIGN = -0.5  # the least that a sign adds to a sentence's merit, where the likeliest sign adds 1


def can_be_narrowed(graph: SignGraph) -> bool:
    """Whole sentences must be left. They are if the grammar is a list, or if each sign is a sentence by itself."""
    firsts = {node for junction, node, _ in graph.entries if junction == BEGINNING}
    lasts = {node for node, junction, _ in graph.exits if junction in graph.endings}
    return bool(graph.signs) and (len(firsts & lasts) == len(graph.signs) or bool(_sentences(graph)))


class Narrower:
    """`numbers` gives each sign's place among the merits."""

    def __init__(self, graph: SignGraph, numbers: Mapping[str, int]) -> None:
        self._graph, self._numbers = graph, np.array([numbers[sign] for sign in graph.signs])
        # By node and then by junction. Of two links between the same pair, the better is kept.
        self._entries, self._exits = defaultdict[int, dict[int, float]](dict), defaultdict[int, dict[int, float]](dict)
        for junction, node, weight in sorted(graph.entries, key=lambda link: link[2]):
            self._entries[node][junction] = weight
        for node, junction, weight in sorted(graph.exits, key=lambda link: link[2]):
            self._exits[node][junction] = weight
        self._sentences = _sentences(graph)
        different = [{numbers[graph.signs[node]] for node in sentence} for sentence in self._sentences]
        self._sentence_signs = np.array([sign for signs in different for sign in signs])
        self._sentence_firsts = np.cumsum([0, *map(len, different[:-1])])

    def likeliest(self, merits: Floats, wanted: int) -> SignGraph:
        """The part with the `wanted` best signs. Of a list, it is the sentences that have the most of those."""
        if not self._sentences:
            return self._part(_best(merits[self._numbers], wanted).tolist())
        least = merits[_best(merits, wanted)].min()
        gains = np.maximum((merits - least) / max(merits.max() - least, 1e-9), MISSED_SIGN)
        totals = np.add.reduceat(gains[self._sentence_signs], self._sentence_firsts)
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


def _sentences(graph: SignGraph) -> list[tuple[int, ...]]:
    """The nodes of each, if the grammar is a list of sentences."""
    ways = graph.single_ways()
    return [ways[end] for end in graph.endings if ways[end]] if graph.endings.keys() <= ways.keys() else []


def _best(merits: Floats, count: int) -> Indices:
    return np.argpartition(merits, -min(count, len(merits)))[-count:]
