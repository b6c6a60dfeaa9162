"""How well a take agrees with its label."""

from dataclasses import dataclass

import numpy as np

from device.data.takes import Take, base_glosses
from recognizer.arrays import Floats
from recognizer.grammars.graph import free, listed
from recognizer.model import Model
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search

MANY_SIGNS, SHORTLIST = 200, 30
STATES_GLANCED, FRAMES_APART = 3, 2


@dataclass(frozen=True)
class LabelFit:
    recognised: tuple[str, ...]  # with no grammar
    recognised_score: float  # per frame, as is the next
    label_score: float | None  # None if the model lacks one of the label's signs

    @property
    def shortfall(self) -> float:
        """How much better another reading fits than the label does."""
        return 0.0 if self.label_score is None else max(self.recognised_score - self.label_score, 0.0)


class LabelFitter:
    """Among many signs, only the label's and the likeliest few others are searched."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._entry = free(model.signs).entries[0][2]
        self._free = Network(free(model.signs), model.topology) if len(model.signs) <= MANY_SIGNS else None
        chains = [(sign, chain) for sign, variants in model.topology.variants.items() for chain in variants]
        self._signs = [sign for sign, _ in chains]
        shares = (np.arange(STATES_GLANCED) + 0.5) / STATES_GLANCED
        self._glanced = np.array([chain[(shares * (len(chain) - 1)).astype(int)] for _, chain in chains]).T

    def fit(self, take: Take) -> LabelFit | None:
        """None if the take is too short to hold a sign."""
        scorer, label = self.model.scorer, base_glosses(take.signs)
        if not len(observations := scorer.observe(self.model.features.extract(take.frames))):
            return None
        network = self._free or self._shortlisted(observations, label)
        states = np.unique(network.states)
        scores = np.empty((len(observations), self.model.topology.state_count), np.float32)
        scores[:, states] = scorer.score(observations, states)

        def best(network: Network) -> list[Hypothesis]:
            search = Search(network)
            search.advance(scores)
            return search.best(1)

        if not (recognised := best(network)):
            return None
        label_score = None
        if recognised[0].signs == label:  # it is the same path, without the odds against each sign
            label_score = (recognised[0].score - len(label) * self._entry) / len(scores)
        elif self.model.signs.issuperset(label):
            forced = best(Network(listed([label]), self.model.topology))
            label_score = forced[0].score / len(scores) if forced else -np.inf
        return LabelFit(recognised[0].signs, recognised[0].score / len(scores), label_score)

    def _shortlisted(self, observations: Floats, label: tuple[str, ...]) -> Network:
        """A glance at some frames and states: a likely sign has, for each state, a frame that it fits nearly best."""
        scores = self.model.scorer.score(observations[::FRAMES_APART], self._glanced.ravel())
        scores -= scores.max(axis=1, keepdims=True)
        merits = scores.max(axis=0).reshape(self._glanced.shape).sum(axis=0)
        likely = {self._signs[place] for place in np.argpartition(merits, -SHORTLIST)[-SHORTLIST:]}
        graph = free(likely | self.model.signs.intersection(label))
        graph.entries = [(junction, node, self._entry) for junction, node, _ in graph.entries]
        return Network(graph, self.model.topology)
