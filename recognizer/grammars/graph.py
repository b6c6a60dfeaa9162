"""The plain graph of signs that the search is given, and the simplest ways to make one."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import log

BEGINNING = 0  # the junction where every sentence starts


@dataclass
class SignGraph:
    """Nodes hold a sign each. A sentence runs junction, node, junction, ... and ends at a junction in `endings`.

    Junctions keep the graph small: any of V signs after any other takes 2V links, not V squared.
    Weights are log probabilities.
    """

    signs: list[str] = field(default_factory=list)  # by node
    entries: list[tuple[int, int, float]] = field(default_factory=list)  # junction, node, weight
    exits: list[tuple[int, int, float]] = field(default_factory=list)  # node, junction, weight
    endings: dict[int, float] = field(default_factory=dict)
    junction_count: int = 1

    def add_junction(self) -> int:
        self.junction_count += 1
        return self.junction_count - 1

    def add_node(self, sign: str, leads_to: int) -> int:
        self.signs.append(sign)
        node = len(self.signs) - 1
        self.exits.append((node, leads_to, 0.0))
        return node

    def single_ways(self) -> dict[int, tuple[int, ...]]:
        """The junctions that can be reached in only one way, each with the nodes on that way.

        In a list of sentences that is all of them. Where signs may come in any order it is none.
        """
        entries_into = Counter(node for _, node, _ in self.entries)
        exits_into = Counter(junction for _, junction, _ in self.exits)
        entered_from = {node: junction for junction, node, _ in self.entries}
        ways: dict[int, tuple[int, ...]] = {} if exits_into[BEGINNING] else {BEGINNING: ()}
        for node, junction, _ in self.exits:  # one that is listed before its own way in is missed, at no harm
            if exits_into[junction] == entries_into[node] == 1 and entered_from[node] in ways:
                ways[junction] = (*ways[entered_from[node]], node)
        return ways

    def only(self, known: Collection[str]) -> "SignGraph":
        """The same graph without the sentences that need any other sign."""
        kept = {old: new for new, old in enumerate(node for node, sign in enumerate(self.signs) if sign in known)}
        return SignGraph(
            [self.signs[node] for node in kept],
            [(junction, kept[node], weight) for junction, node, weight in self.entries if node in kept],
            [(kept[node], junction, weight) for node, junction, weight in self.exits if node in kept],
            self.endings,
            self.junction_count,
        )


def single(signs: Collection[str]) -> SignGraph:
    """Exactly one sign."""
    return listed((sign,) for sign in sorted(signs))


def free(signs: Collection[str]) -> SignGraph:
    """Any signs in any order, each as likely as the next."""
    graph = SignGraph(endings={BEGINNING: 0.0})
    for sign in sorted(signs):
        graph.entries.append((BEGINNING, graph.add_node(sign, leads_to=BEGINNING), -log(len(signs) + 1)))
    return graph


def favouring(signs: Collection[str], favoured: Collection[str], share: float) -> SignGraph:
    """Any signs in any order, but with that share of the probability kept for the favoured ones."""
    graph = SignGraph(endings={BEGINNING: 0.0})
    for sign in sorted(signs):
        probability = (1 - share) / len(signs) + share * (sign in favoured) / len(favoured)
        graph.entries.append((BEGINNING, graph.add_node(sign, leads_to=BEGINNING), log(probability)))
    return graph


def listed(sentences: Iterable[Sequence[str]]) -> SignGraph:
    """Exactly these sentences, equally likely. Those that begin alike share their nodes."""
    graph = SignGraph()
    onward: dict[tuple[int, str], int] = {}
    for sentence in sentences:
        junction = BEGINNING
        for sign in sentence:
            if (junction, sign) not in onward:
                onward[junction, sign] = graph.add_junction()
                graph.entries.append((junction, graph.add_node(sign, leads_to=onward[junction, sign]), 0.0))
            junction = onward[junction, sign]
        graph.endings[junction] = 0.0
    return graph
