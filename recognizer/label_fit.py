"""How well a take agrees with its label."""

from dataclasses import dataclass

import numpy as np

from device.data.takes import Take, base_glosses
from recognizer.grammars.graph import free, listed
from recognizer.model import Model
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search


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
    def __init__(self, model: Model) -> None:
        self.model = model
        self._free = Network(free(model.taught_signs), model.topology)

    def fit(self, take: Take) -> LabelFit | None:
        """None if the take is too short to hold a sign."""
        scores = self.model.scorer.score(self.model.scorer.observe(self.model.features.extract(take.frames)))

        def best(network: Network) -> list[Hypothesis]:
            search = Search(network)
            search.advance(scores)
            return search.best(1)

        if not (recognised := best(self._free)):
            return None
        label, label_score = base_glosses(take.signs), None
        if self.model.taught_signs.issuperset(label):
            forced = best(Network(listed([label]), self.model.topology))
            label_score = forced[0].score / len(scores) if forced else -np.inf
        return LabelFit(recognised[0].signs, recognised[0].score / len(scores), label_score)
