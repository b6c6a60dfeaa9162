"""Which other signs could stand in the place of one sign of a path, and how well they fit there."""

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.search.alignment import ChainScores
from recognizer.topology import END, SHARED_STATES, START, Topology

RIVALS = 6


def rivals_in(topology: Topology, scores: Floats, first: bool, last: bool) -> tuple[Indices, Floats]:
    """The signs that fit all of these frames best, as numbers in `topology.signs`, and their scores, best first.

    The frames hold the sentence's start if this sign is its `first`, and its end if it is the `last`.
    """
    beginnings = SHARED_STATES + np.cumsum(topology.lengths) - topology.lengths
    in_any_order = np.maximum(
        np.maximum.reduceat(scores, beginnings, axis=1), scores[:, :SHARED_STATES].max(axis=1, keepdims=True)
    )
    numbers = np.argsort(-in_any_order.sum(axis=0))[:RIVALS]
    before, after = START if first else START[:0], END if last else END[:0]
    chains = [np.concatenate([before, topology.chains[topology.signs[number]], after]) for number in numbers]
    # Padded at the front, they all end together and are searched at once.
    longest = max(map(len, chains))
    padding = [longest - len(chain) for chain in chains]
    padded = np.transpose([np.append(START[:1].repeat(pad), chain) for pad, chain in zip(padding, chains, strict=True)])
    leaving = np.full((len(chains), len(scores) + 1), IMPOSSIBLE)
    leaving[:, -1] = 0
    to_go = ChainScores(scores.T[padded], topology.moves[padded]).to_go(leaving)
    totals = to_go[padding, np.arange(len(chains)), 0]
    order = np.argsort(-totals)
    return numbers[order], totals[order]
