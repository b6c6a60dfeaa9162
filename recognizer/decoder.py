"""Frames in, sign sequences out: the one path that live use, replay and evaluation all take."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from device.frames import Frames
from device.takes import NOT_SIGNING
from recognizer.alignment import align
from recognizer.arrays import Floats
from recognizer.features import FeatureStream
from recognizer.grammars.graph import SignGraph
from recognizer.model import Model
from recognizer.network import Network
from recognizer.search import Hypothesis, Search
from recognizer.wearing import Wearing


@dataclass(frozen=True)
class Decoded:
    best: dict[str, list[Hypothesis]]  # by grammar, best first; empty lists if the take was too short
    doubtful: bool  # the take looks more like not signing than like any of them


class Decoder:
    """A model with any number of named grammars. Frames are scored once for all of them."""

    def __init__(self, model: Model, grammars: Mapping[str, SignGraph]) -> None:
        self.model = model
        self.networks = {name: Network(graph, model.topology) for name, graph in grammars.items()}

    def begin(self, wearing: Wearing) -> "Decoding":
        return Decoding(self, wearing)


class Decoding:
    """One take. The search keeps up with the frames, so little is left to do at the finish."""

    def __init__(self, decoder: Decoder, wearing: Wearing) -> None:
        self._model, self._correction = decoder.model, wearing.correction
        self._features = FeatureStream(decoder.model.features)
        self._searches = {name: Search(network) for name, network in decoder.networks.items()}
        topology = decoder.model.topology
        self._rest = topology.sentence([NOT_SIGNING] if NOT_SIGNING in topology.signs else [])
        self._rest_scores: list[Floats] = []

    def push(self, frames: Frames) -> None:
        self._advance(self._features.push(self._correction.apply(frames)))

    def finish(self, wanted: int) -> Decoded:
        self._advance(self._features.finish())
        best = {name: search.best(wanted) for name, search in self._searches.items()}
        scores = [hypotheses[0].score for hypotheses in best.values() if hypotheses]
        return Decoded(best, doubtful=not scores or self._rest_score() > max(scores))

    def _advance(self, features: Floats) -> None:
        features = features[~np.isnan(features).all(axis=1)]
        if len(features):
            scores = self._model.scorer.score(features)
            self._rest_scores.append(scores[:, self._rest])
            for search in self._searches.values():
                search.advance(scores)

    def _rest_score(self) -> float:
        scores = np.concatenate(self._rest_scores)
        transitions = self._model.topology.transitions[self._rest]
        return float(align(scores.T[:, None], transitions[:, None], np.array([len(scores)]))[0][0])
