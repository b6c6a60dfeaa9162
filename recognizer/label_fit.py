"""How well a take agrees with its label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from device.data.takes import Take, base_glosses
from recognizer.arrays import Floats, Indices
from recognizer.grammars.graph import free, listed
from recognizer.model import Model
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search
from recognizer.shortlist import Glance

MANY_SIGNS, SHORTLIST = 200, 30
QUICK_STATES, QUICK_FRAMES_APART = 3, 4
LEAD_WORTH_A_SEARCH = 0.33  # log score a frame. The takes of labels that were spoiled on purpose all had more.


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

    @cached_property
    def _glance(self) -> Glance:
        return Glance(self.model, self.model.signs)

    @cached_property
    def _quick_glance(self) -> Glance:
        return Glance(self.model, self.model.signs, QUICK_STATES)

    def fit(self, take: Take) -> LabelFit | None:
        """None if the take is too short to hold a sign."""
        return self.fit_features(self.model.features.extract(take.frames), take.signs)

    def fit_features(self, features: Floats, signs: Sequence[str]) -> LabelFit | None:
        scorer, label = self.model.scorer, base_glosses(signs)
        if not len(observations := scorer.observe(features)):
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

    def has_rivals(self, features: Floats, states: Indices) -> bool:
        """Whether a search is worth its time: some sign fits a stretch of the take better than these states do."""
        if self._free:  # a search among few signs is quick
            return True
        scorer, frames = self.model.scorer, slice(None, None, QUICK_FRAMES_APART)
        observations = scorer.observe(features)[frames]
        own = scorer.score(observations, states[frames]).diagonal()
        leads = self._quick_glance.scores(observations).max(axis=1) - own[:, None]
        lasting = (leads[1:] + leads[:-1]).max(axis=1, initial=0) / 2  # in a single frame, some sign leads by chance
        return bool(lasting.sum() >= LEAD_WORTH_A_SEARCH * len(lasting))

    def _shortlisted(self, observations: Floats, label: tuple[str, ...]) -> Network:
        places = np.argpartition(self._glance.merits(observations), -SHORTLIST)[-SHORTLIST:]
        likely = {self._glance.signs[place] for place in places}
        graph = free(likely | self.model.signs.intersection(label))
        graph.entries = [(junction, node, self._entry) for junction, node, _ in graph.entries]
        return Network(graph, self.model.topology)
