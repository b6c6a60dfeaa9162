"""How well a take agrees with its label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from device.data.takes import Take, base_glosses
from recognizer.arrays import Floats, Indices
from recognizer.grammars.graph import free, listed
from recognizer.model import Model
from recognizer.scoring.gaussians import Gaussians
from recognizer.scoring.scorer import Scorer
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search

MANY_SIGNS, SHORTLIST = 200, 30
STATES_GLANCED, FRAMES_APART = 3, 2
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
        chains = [(sign, chain) for sign, variants in model.topology.variants.items() for chain in variants]
        self._signs = [sign for sign, _ in chains]
        shares = (np.arange(STATES_GLANCED) + 0.5) / STATES_GLANCED
        glanced = np.array([chain[(shares * (len(chain) - 1)).astype(int)] for _, chain in chains]).T
        self._glancing = _only_states(model.scorer, glanced.ravel())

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
        scorer, frames = self.model.scorer, slice(None, None, 2 * FRAMES_APART)
        observations = scorer.observe(features)[frames]
        own = scorer.score(observations, states[frames]).diagonal()
        leads = self._glance(observations).max(axis=1) - own[:, None]
        lasting = (leads[1:] + leads[:-1]).max(axis=1, initial=0) / 2  # in a single frame, some sign leads by chance
        return bool(lasting.sum() >= LEAD_WORTH_A_SEARCH * len(lasting))

    def _glance(self, observations: Floats) -> Floats:
        """Scores of a few states of every sign: (frames, states, signs)."""
        return self._glancing.score(observations).reshape(len(observations), STATES_GLANCED, -1)

    def _shortlisted(self, observations: Floats, label: tuple[str, ...]) -> Network:
        """A likely sign has, for each state, a frame that it fits nearly best."""
        scores = self._glance(observations[::FRAMES_APART])
        merits = (scores - scores.max(axis=(1, 2), keepdims=True)).max(axis=0).sum(axis=0)
        likely = {self._signs[place] for place in np.argpartition(merits, -SHORTLIST)[-SHORTLIST:]}
        graph = free(likely | self.model.signs.intersection(label))
        graph.entries = [(junction, node, self._entry) for junction, node, _ in graph.entries]
        return Network(graph, self.model.topology)


def _only_states(scorer: Scorer, states: Indices) -> Scorer:
    """Picking them out once is quicker than at every call."""

    def picked(gaussians: Gaussians) -> Gaussians:
        subunits, shared = gaussians.subunits[states], len(gaussians.covariances) == 1
        covariances = gaussians.covariances if shared else gaussians.covariances[subunits]
        return replace(
            gaussians, subunits=np.arange(len(states)), means=gaussians.means[subunits], covariances=covariances
        )

    return replace(scorer, streams=tuple(replace(each, gaussians=picked(each.gaussians)) for each in scorer.streams))
