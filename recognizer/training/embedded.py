"""Embedded Viterbi training: Gaussian sign models from sentences whose sign boundaries nobody marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from device.data.channels import source_of
from device.data.errors import HandsayError
from device.data.takes import Take
from recognizer.arrays import Indices
from recognizer.drift import Levels
from recognizer.features import FeatureSpec
from recognizer.model import Model, Provenance
from recognizer.recipe import Recipe
from recognizer.scoring.gaussians import Gaussians
from recognizer.scoring.scorer import Scorer, Stream
from recognizer.scoring.streams import source_columns
from recognizer.sides import opposite_columns
from recognizer.topology import Topology
from recognizer.training.preparing import described
from recognizer.training.progress import Progress
from recognizer.training.sentences import Sentences, require_signing, with_new_signs

# The first passes share one covariance among all states, so that none can grow wide and swallow its neighbours.
SHARED_PASSES = 5
MAX_OWN_COVARIANCES = 3000
DIMENSIONS = 48
DRIFT_PASSES = (0, 2, 4, 6)
WIDE_SPREADS, LEAST_SPREADS = np.array([[0.3], [1.0]]), np.array([[0.07], [0.15]])
# Neighbouring frames and channels are far from independent. Unscaled, their log densities would drown the grammar.
FRAME_WEIGHT = 0.3
GAUSSIANS_ALONE = Recipe(encoders=0, streams=False, subunits=None)


@dataclass(frozen=True, eq=False)
class Aligned:
    model: Model
    sentences: Sentences
    states: Indices


def train_gaussians(takes: Sequence[Take], source: str | None = None, progress: Progress = iter) -> Model:
    """A quick model with one Gaussian per state and source, from takes that are already calibrated."""
    return train_embedded(described(takes), source, GAUSSIANS_ALONE, progress, undo_drift=False).model


def train_embedded(
    takes: Sequence[Take],
    source: str | None,
    recipe: Recipe,
    progress: Progress,
    undo_drift: bool,
    spec: FeatureSpec | None = None,
) -> Aligned:
    """The features are fitted to the takes, unless a pretrained encoder needs its own `spec`."""
    takes = require_signing(takes)
    spec = spec or FeatureSpec.fit(takes, _channels_in(takes, source))
    channels = spec.channels
    spec.require_of(takes)
    topology = with_new_signs(Topology.empty(), takes, spec, recipe)
    sentences, count = Sentences(takes, spec, topology), topology.state_count
    features, states = sentences.features, sentences.even_states()
    blanks = {each.source: Gaussians.untrained(features, each.indices, DIMENSIONS) for each in source_columns(channels)}

    def estimate(shared: bool) -> Scorer:
        shared = shared or count > MAX_OWN_COVARIANCES
        fitted = {source: blank.fitted(features, states, np.arange(count), shared) for source, blank in blanks.items()}
        return Scorer(
            tuple(Stream(source.value, source, FRAME_WEIGHT, gaussians) for source, gaussians in fitted.items())
        )

    wide, differences = np.tile(WIDE_SPREADS, len(channels)), np.zeros((1, 2, len(channels)))
    has_sides = undo_drift and (opposite_columns(channels) != np.arange(len(channels))).any()
    for number in progress(range(recipe.passes)):
        if has_sides and (number == 0 or sentences.swapped.any()):
            sentences.sort_sides(topology, estimate(shared=True))
        if undo_drift and number in DRIFT_PASSES and sentences.wearings.max():
            drifts = sentences.undo_drift(Levels.fit(features, states, count, wide), states, leaks=number > 0)
            differences = np.array([[drift.gain - 1, drift.offset] for drift in drifts])
        alignment = sentences.aligned(topology, estimate(shared=number < SHARED_PASSES), features)
        topology, states = topology.with_moves(alignment.moves), alignment.states
    levels = Levels.fit(features, states, count, np.sqrt(np.square(differences).mean(axis=0) + LEAST_SPREADS**2))
    levels = replace(levels, wearings=differences, still=sentences.still_ranges())
    model = Model(
        spec,
        topology,
        estimate(shared=False),
        levels,
        Provenance().extended(takes),
        recipe=recipe,
        sides_swap=bool(sentences.swapped.any()),
    )
    return Aligned(model, sentences, states)


def _channels_in(takes: Sequence[Take], source: str | None) -> tuple[str, ...]:
    layouts = dict.fromkeys(take.frames.channels for take in takes)
    if not (channels := [name for names in layouts for name in names if source in (None, source_of(name))]):
        raise HandsayError(f"the takes have no {source} channels")
    return tuple(dict.fromkeys(channels))
