"""The shipped signs, with the wearer's own laid over them."""

import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from device.data.takes import base_glosses
from recognizer.base.fitting import fitted
from recognizer.base.letters.network import LetterWeights
from recognizer.base.letters.own import OwnLetters
from recognizer.base.letters.reader import Reader
from recognizer.base.own import OwnSigns
from recognizer.base.points import NEEDED
from recognizer.base.states import States
from recognizer.base.tracks import RATE_HZ
from recognizer.base.weights import Weights, letters_file, load_weights
from recognizer.inputs import Inputs
from recognizer.model import Provenance

SHIPPED = Path(__file__).with_name("asl.npz")


@dataclass(frozen=True, eq=False)
class BaseModel:
    weights: Weights
    letters: LetterWeights
    own: OwnSigns = field(default_factory=OwnSigns)
    trained_on: Provenance = field(default_factory=Provenance)  # of the wearer's takes only
    only_own: bool = False  # it offers only the signs that it was taught, as a model trained from nothing would

    @cached_property
    def inputs(self) -> Inputs:
        """One hand's points are enough. It also uses the other's, z, the nose and the shoulders, where they are."""
        return Inputs(NEEDED[: len(NEEDED) // 2], RATE_HZ)

    @cached_property
    def signs(self) -> frozenset[str]:
        known = frozenset(self.states.glosses.tolist())
        return known.intersection(base_glosses(self.variant_names)) if self.only_own else known

    @property
    def variant_names(self) -> tuple[str, ...]:
        return tuple(sign for label in self.own.labels for sign in label)

    @cached_property
    def states(self) -> States:
        """The wearer's signs are learned again here if they were taught to another base model."""
        stale = self.own.labels and self.own.states.fingerprint != self.weights.fingerprint
        return States(self.weights, (fitted(self.weights, self.own, {}) if stale else self.own).states)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.letters.crf, self.own_letters)

    @cached_property
    def own_letters(self) -> OwnLetters:
        return OwnLetters(self.letters.network, self.weights.gauge, self.own.labels, self.own.frames)


def load_base_model(path: Path | None = None) -> BaseModel:
    """HANDSAY_BASE_WEIGHTS names weights that `training` made, to be tried in place of the shipped ones."""
    return _loaded(path or Path(os.environ.get("HANDSAY_BASE_WEIGHTS") or SHIPPED))


@cache
def _loaded(path: Path) -> BaseModel:
    return BaseModel(load_weights(path, Weights), load_weights(letters_file(path), LetterWeights))
