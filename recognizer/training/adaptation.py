"""Fits a model to one wearer's labelled takes, and adds the signs that it lacks. It needs none of the old takes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.takes import Take
from recognizer.drift import Levels
from recognizer.model import Model
from recognizer.poses import calibrated
from recognizer.topology import SHARED_STATES
from recognizer.training.alphabet import OWN, with_own_letters
from recognizer.training.preparing import described
from recognizer.training.progress import Progress
from recognizer.training.sentences import Sentences, require_signing, trainable, with_new_signs

PASSES = 4
PRIOR_FRAMES, NO_FRAMES = 4.0, 1e-6


def adapt(model: Model, takes: Sequence[Take], progress: Progress = iter) -> Model:
    takes, poses = calibrated(takes, model.poses)
    trained_on = model.trained_on.extended(trainable(takes))
    takes = require_signing(described(takes, vary=True, keep_body=model.inputs.has_body))
    model.features.require_of(takes)
    takes = with_own_letters(model, takes)
    topology, known = with_new_signs(model.topology, takes, model.features, model.recipe), model.topology.state_count
    sentences, count = Sentences(takes, model.features, topology), topology.state_count
    states, observations = sentences.even_states(), sentences.observed(model.scorer)
    replaced = np.zeros((count, 1), bool)  # the wearer's own letters, if they are shown again
    replaced[SHARED_STATES:, 0] = np.repeat([sign.endswith(OWN) for sign in topology.signs], topology.lengths)

    for number in progress(range(PASSES)):
        # Until the end only the new signs learn, so that a poor first alignment cannot harm the known ones.
        scorer = model.scorer.adapted(observations, states, count, np.where(replaced, NO_FRAMES, np.inf))
        if model.sides_swap and sentences.sort_sides(topology, scorer):
            observations = sentences.observed(model.scorer)
        alignment = sentences.aligned(topology, scorer, observations)
        topology, states = topology.with_moves(alignment.moves, first_state=known), alignment.states
        if number < PASSES - 1:
            drifts = sentences.undo_drift(model.levels, states, np.flatnonzero(states < known))
            observations = sentences.observed(model.scorer)
    new = Levels.fit(sentences.features, states, count, model.levels.spreads)
    means = np.concatenate([model.levels.means, new.means[known:]])
    for sign, chain in topology.chains.items():
        if sign.endswith(OWN):  # spelling goes by these levels, so an alphabet shown again must replace them
            shown = np.intersect1d(chain[:-1], states)
            means[shown] = new.means[shown]
    still = model.levels.still
    if still is not None:
        least, most = sentences.still_ranges()
        still = np.array([np.minimum(still[0], least), np.maximum(still[1], most)])
    levels = replace(
        model.levels,
        means=means,
        still=still,
        variances=np.concatenate(
            [model.levels.variances, np.maximum(new.variances[known:], model.levels.variances.mean(axis=0))]
        ),
    )
    # From now on a wearing is expected to sit as this wearer's did, if they signed enough known signs to tell.
    spec, drift = model.features, drifts[np.bincount(sentences.wearings).argmax()]
    if ((states >= SHARED_STATES) & (states < known)).any():
        limits = (spec.limits - drift.offset) / drift.gain * (spec.limits[1] > spec.limits[0])
        spec = replace(
            spec, centre=spec.centre + spec.scale * drift.offset, scale=spec.scale * drift.gain, limits=limits
        )
        levels = replace(levels, still=still if still is None else (still - drift.offset) / drift.gain)
    return replace(
        model,
        features=spec,
        topology=topology,
        scorer=model.scorer.adapted(observations, states, count, np.where(replaced, NO_FRAMES, PRIOR_FRAMES)),
        levels=levels,
        trained_on=trained_on,
        poses=poses,
    )
