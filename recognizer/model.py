"""A trained model: all that is needed to turn frames into signs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from device.data.takes import NOT_SIGNING, Take, base_glosses
from recognizer.drift import Levels
from recognizer.features import FeatureSpec
from recognizer.inputs import Inputs
from recognizer.parts.examples import Examples
from recognizer.poses import Poses
from recognizer.recipe import USUAL, Recipe
from recognizer.scoring.scorer import Scorer
from recognizer.topology import Topology


@dataclass(frozen=True)
class Provenance:
    """What a model was trained on."""

    sentences: dict[str, int] = field(default_factory=dict)  # each label, with its number of takes
    signers: tuple[str, ...] = ()
    simulated: bool = False  # true if any take was
    last_own_take: int = 0  # the id of the newest of the profile's takes that it has learned from
    own_takes_only: bool = False  # so that training on the profile's takes afresh would lose nothing

    def extended(self, takes: Sequence[Take]) -> "Provenance":
        return Provenance(
            dict(Counter(self.sentences) + Counter(" ".join(base_glosses(take.signs)) for take in takes)),
            tuple(sorted({*self.signers, *(take.signer for take in takes)} - {""})),
            self.simulated or any(take.simulated for take in takes),
        )


@dataclass(frozen=True, eq=False)
class Model:
    features: FeatureSpec
    topology: Topology
    scorer: Scorer
    levels: Levels
    trained_on: Provenance
    poses: Poses = field(default_factory=dict)  # how the calibration poses read on the scale that it learned
    recipe: Recipe = USUAL
    borrowed: Examples | None = None  # from which it predicts the base model's other signs
    sides_swap: bool = False  # in training, the sensors of the two arms often came under each other's names

    @cached_property
    def signs(self) -> frozenset[str]:
        return self.taught_signs | self.borrowed.offered if self.borrowed else self.taught_signs

    @cached_property
    def taught_signs(self) -> frozenset[str]:
        return frozenset(base_glosses(self.topology.signs)) - {NOT_SIGNING}

    @property
    def variant_names(self) -> tuple[str, ...]:
        return self.topology.signs

    @property
    def inputs(self) -> Inputs:
        return self.features
