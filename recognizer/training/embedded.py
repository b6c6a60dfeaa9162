"""Embedded Viterbi training: Gaussian sign models from sentences whose sign boundaries nobody marked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from device.frames import source_of
from device.takes import Take
from recognizer import RecognizerError
from recognizer.arrays import Indices
from recognizer.drift import Levels
from recognizer.features import FeatureSpec
from recognizer.model import Model, Provenance
from recognizer.scoring.gaussians import Gaussians
from recognizer.scoring.scorer import Scorer, Stream
from recognizer.scoring.streams import source_columns
from recognizer.topology import Topology
from recognizer.training.preparing import described
from recognizer.training.progress import Progress
from recognizer.training.sentences import Sentences, require_signing, with_new_signs

PASSES = 8
# The first passes share one covariance among all states, so that none can grow wide and swallow its neighbours.
SHARED_PASSES = 5
MAX_OWN_COVARIANCES = 3000
DIMENSIONS = 48
DRIFT_PASSES = (0, 2, 4, 6)
WIDE_SPREADS, LEAST_SPREADS = np.array([[0.3], [1.0]]), np.array([[0.07], [0.15]])
# Neighbouring frames and channels are far from independent. Unscaled, their log densities would drown the grammar.
FRAME_WEIGHT = 0.3


@dataclass(frozen=True, eq=False)
class Aligned:
    model: Model
    sentences: Sentences
    states: Indices


def train_gaussians(takes: Sequence[Take], source: str | None = None, progress: Progress = iter) -> Model:
    """A quick model with one Gaussian per state and source, from takes that are already calibrated."""
    return train_embedded(described(takes), source, progress, undo_drift=False).model


def train_embedded(takes: Sequence[Take], source: str | None, progress: Progress, undo_drift: bool) -> Aligned:
    takes = require_signing(takes)
    layouts = dict.fromkeys(take.frames.channels for take in takes)
    channels = tuple(dict.fromkeys(name for names in layouts for name in names if source in (None, source_of(name))))
    if not channels:
        raise RecognizerError(f"the takes have no {source} channels")
    spec = FeatureSpec.fit(takes, channels)
    spec.require_of(takes)
    topology = with_new_signs(Topology.empty(), takes, spec)
    sentences, count = Sentences(takes, spec, topology), topology.state_count
    features, states = sentences.features, sentences.even_states()
    blanks = {
        name: Gaussians.untrained(features, columns, DIMENSIONS) for name, columns in source_columns(channels).items()
    }

    def estimate(shared: bool) -> Scorer:
        shared = shared or count > MAX_OWN_COVARIANCES
        fitted = {name: blank.fitted(features, states, np.arange(count), shared) for name, blank in blanks.items()}
        return Scorer(tuple(Stream(name, FRAME_WEIGHT, gaussians) for name, gaussians in fitted.items()))

    wide, differences = np.tile(WIDE_SPREADS, len(channels)), np.zeros((1, 2, len(channels)))
    for number in progress(range(PASSES)):
        if undo_drift and number in DRIFT_PASSES and sentences.wearings.max():
            drifts = sentences.undo_drift(Levels.fit(features, states, count, wide), states)
            differences = np.array([[drift.gain - 1, drift.offset] for drift in drifts])
        alignment = sentences.aligned(topology, estimate(shared=number < SHARED_PASSES), features)
        topology, states = topology.with_moves(alignment.moves), alignment.states
    levels = Levels.fit(features, states, count, np.sqrt(np.square(differences).mean(axis=0) + LEAST_SPREADS**2))
    model = Model(spec, topology, estimate(shared=False), levels, Provenance().extended(takes))
    return Aligned(model, sentences, states)
