"""A sign bigram learned from labels, smoothed so that every order of signs stays possible."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise
from math import log

from recognizer.grammars.graph import BEGINNING, SignGraph

EDGE = ""  # stands before and after every sentence


def bigram(sentences: Mapping[str, int], signs: Collection[str]) -> SignGraph:
    """Witten-Bell interpolation with an add-one unigram. `sentences` maps labels to their counts."""
    followers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    totals = Counter([*signs, EDGE])
    for label, count in sentences.items():
        if all(sign in signs for sign in label.split()):
            for before, sign in pairwise([EDGE, *label.split(), EDGE]):
                followers[before][sign] += count
                totals[sign] += count
    total = totals.total()
    unigram = {sign: count / total for sign, count in totals.items()}

    graph = SignGraph()
    junction_after = {EDGE: BEGINNING} | {sign: graph.add_junction() for sign in sorted(signs)}
    node_of = {sign: graph.add_node(sign, leads_to=junction_after[sign]) for sign in sorted(signs)}
    # Pairs never seen go through one shared junction. A pair's own link always scores higher, so the search's
    # maximum is the interpolated probability.
    unseen = graph.add_junction()
    graph.entries += [(unseen, node, log(unigram[sign])) for sign, node in node_of.items()]
    for before, junction in junction_after.items():
        seen = followers[before]
        kinds = max(len(seen), 1)
        mass = seen.total() + kinds
        for sign in totals if before == EDGE else {*seen, EDGE}:
            weight = log((seen[sign] + kinds * unigram[sign]) / mass)
            if sign == EDGE:
                graph.endings[junction] = weight
            else:
                graph.entries.append((junction, node_of[sign], weight))
        if before != EDGE:
            graph.exits.append((node_of[before], unseen, log(kinds / mass)))
    return graph
