"""Quick models that each leave out some of the takes, so that a take can be judged by a model that has not seen it.

The takes are aligned with their labels once. Each fold then estimates its Gaussians from the other folds' frames.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from device.data.takes import Take
from recognizer.arrays import Floats, Indices, Mask
from recognizer.model import Model
from recognizer.scoring.scorer import Scorer
from recognizer.topology import SHARED_STATES
from recognizer.training.embedded import GAUSSIANS_ALONE, MAX_OWN_COVARIANCES, Aligned, train_embedded
from recognizer.training.preparing import described
from recognizer.training.progress import Progress

PASSES = 3  # more find no more wrong labels


@dataclass(frozen=True, eq=False)
class HeldOut:
    take: Take
    features: Floats  # (frames, features)
    states: Indices | None  # (frames,) along its label. None if the model lacks a sign, or the take is too short.


@dataclass(frozen=True, eq=False)
class Fold:
    model: Model
    held_out: list[HeldOut]


def folds(takes: Sequence[Take], count: int, progress: Progress) -> Iterator[Fold]:
    """The takes must be calibrated, labelled and of one device. Those of one label are spread over the folds."""
    originals = dict(zip(described(takes), takes, strict=True))
    recipe = GAUSSIANS_ALONE.changed(passes=PASSES)
    aligned = train_embedded(list(originals), None, recipe, progress, undo_drift=False)
    sentences = aligned.sentences  # sorted by label
    for fold in range(count):
        taught = np.arange(len(sentences.takes)) % count != fold
        model, states = _model_of(aligned, taught)
        held_out = []
        for place in np.flatnonzero(~taught):
            take, rows = sentences.takes[place], slice(*sentences.firsts[place : place + 2])
            if take.frames.seconds * model.features.rate_hz <= len(aligned.model.topology.sentence(take.signs)):
                # Training slowed it down to fit its label.
                held_out.append(HeldOut(originals[take], model.features.extract(originals[take].frames), None))
            else:
                is_known = all(sign in model.topology.chains for sign in take.signs)
                held_out.append(HeldOut(originals[take], sentences.features[rows], states[rows] if is_known else None))
        yield Fold(model, held_out)


def _model_of(aligned: Aligned, taught: Mask) -> tuple[Model, Indices]:
    """A model of the taught takes' signs alone, and every frame's state as that model numbers it."""
    model, sentences, whole = aligned.model, aligned.sentences, aligned.model.topology
    signs = {sign for place in np.flatnonzero(taught) for sign in sentences.takes[place].signs}
    kept_signs = np.array([sign in signs for sign in whole.signs])
    kept_states = np.append(np.ones(SHARED_STATES, bool), kept_signs.repeat(whole.lengths))
    topology = replace(
        whole,
        signs=tuple(sign for sign in whole.signs if sign in signs),
        lengths=whole.lengths[kept_signs],
        transitions=whole.transitions[kept_states],
    )
    states, frames = (np.cumsum(kept_states) - 1)[aligned.states], taught.repeat(sentences.frame_counts)
    evidence = sentences.features[frames], states[frames], np.arange(topology.state_count)
    shared = topology.state_count > MAX_OWN_COVARIANCES
    streams = tuple(replace(each, gaussians=each.gaussians.fitted(*evidence, shared)) for each in model.scorer.streams)
    return replace(model, topology=topology, scorer=Scorer(streams)), states
