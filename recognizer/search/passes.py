"""One pass over a take: its frames' scores, and a search of them under each grammar."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.search.alignment import Path, columns_of
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search
from recognizer.topology import Topology

MAX_VARIANT_SENTENCES = 8


class Pass:
    def __init__(self, networks: Mapping[str, Network], topology: Topology) -> None:
        self._topology = topology
        self.searches = {name: Search(network) for name, network in networks.items()}
        self._scores: list[Floats] = []  # in pieces, as they were made
        self._observations: list[Floats] = []
        self._paths: dict[tuple[str, ...], Path] = {}

    def __len__(self) -> int:
        return sum(map(len, self._scores))

    @property
    def observations(self) -> Floats:
        return np.concatenate(self._observations)

    def scores_of(self, states: Indices | None = None) -> Floats:
        """A copy, (frames, states), of those states' or of all."""
        return np.concatenate(self._scores) if states is None else columns_of(self._scores, states)

    def advance(self, observations: Floats, scores: Floats) -> None:
        for search in self.searches.values():
            search.advance(scores)
        self._observations.append(observations)
        self._scores.append(scores)

    def best(self, wanted: int) -> dict[str, list[Hypothesis]]:
        return {name: search.best(wanted) for name, search in self.searches.items()}

    def way(self, signs: Sequence[str]) -> Path:
        """The best path through any variants of these signs."""
        if (key := tuple(signs)) not in self._paths:
            chains = islice(self._topology.sentences(signs), MAX_VARIANT_SENTENCES)
            self._paths[key] = max(map(self.aligned, chains), key=lambda path: path.score)
        return self._paths[key]

    def aligned(self, chain: Indices) -> Path:
        return Path.through(chain, self.scores_of(chain), self._topology)
