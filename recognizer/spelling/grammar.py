"""A letter bigram, under which any spelling stays possible."""

from collections.abc import Sequence

import numpy as np

from recognizer.arrays import Floats
from recognizer.grammars.graph import BEGINNING, SignGraph
from recognizer.spelling.letters import LETTERS
from recognizer.spelling.pairs import COUNTS

EVEN_SHARE = 0.1  # names and initials keep to no dictionary's pairs


def pair_weights(letters: Sequence[str]) -> Floats:
    """Log probabilities of (before, after), with the word's edge first and then these letters."""
    counts = np.array([row.split()[1:] for row in COUNTS.strip().splitlines()], float)
    kept = [0, *(1 + LETTERS.index(letter) for letter in letters)]
    counts = counts[np.ix_(kept, kept)] + 1
    return np.log((1 - EVEN_SHARE) * counts / counts.sum(axis=1, keepdims=True) + EVEN_SHARE / len(kept))


def letter_bigram(letters: Sequence[str]) -> SignGraph:
    graph = SignGraph()
    junctions = [BEGINNING, *(graph.add_junction() for _ in letters)]
    nodes = [graph.add_node(letter, leads_to=after) for letter, after in zip(letters, junctions[1:], strict=True)]
    for junction, (ending, *onward) in zip(junctions, pair_weights(letters).tolist(), strict=True):
        graph.entries += [(junction, node, weight) for node, weight in zip(nodes, onward, strict=True)]
        graph.endings[junction] = ending
    return graph
