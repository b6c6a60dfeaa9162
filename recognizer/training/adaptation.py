"""Fits a model to one wearer's labelled takes, and adds the signs that it lacks. It needs none of the old takes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.takes import Take
from recognizer.arrays import Floats, Indices, sums_by
from recognizer.drift import Levels
from recognizer.model import Model
from recognizer.poses import calibrated
from recognizer.scoring.scorer import Scorer, Stream
from recognizer.topology import SHARED_STATES
from recognizer.training.alphabet import OWN, with_own_letters
from recognizer.training.preparing import described
from recognizer.training.progress import Progress
from recognizer.training.sentences import Sentences, require_signing, trainable, with_new_signs
from recognizer.training.subunits import nearest

PASSES = 4
PRIOR_FRAMES = 4.0


def adapt(model: Model, takes: Sequence[Take], progress: Progress = iter) -> Model:
    takes, poses = calibrated(takes, model.poses)
    trained_on = model.trained_on.extended(trainable(takes))
    takes = require_signing(described(takes, vary=True))
    model.features.require_of(takes)
    takes = with_own_letters(model, takes)
    topology, known = with_new_signs(model.topology, takes, model.features), model.topology.state_count
    sentences, count = Sentences(takes, model.features, topology), topology.state_count
    states, observations = sentences.even_states(), sentences.observed(model.scorer)

    def estimate(prior_frames: float) -> Scorer:
        streams = (_adapted(stream, observations, states, count, prior_frames) for stream in model.scorer.streams)
        return replace(model.scorer, streams=tuple(streams))

    for number in progress(range(PASSES)):
        # Until the end only the new signs learn, so that a poor first alignment cannot harm the known ones.
        alignment = sentences.aligned(topology, estimate(prior_frames=np.inf), observations)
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
    levels = replace(
        new,
        means=means,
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
    return replace(
        model,
        features=spec,
        topology=topology,
        scorer=estimate(PRIOR_FRAMES),
        levels=levels,
        trained_on=trained_on,
        poses=poses,
    )


def _adapted(stream: Stream, observations: Floats, states: Indices, state_count: int, prior_frames: float) -> Stream:
    """Known states move towards the wearer's frames. A new state gets a mean of its own, or the nearest subunit."""
    gaussians = stream.gaussians
    points, present = gaussians.project(observations)
    points, states, known = points[present], states[present], len(gaussians.subunits)
    counts = np.bincount(states, minlength=state_count)[:, None]
    seen = sums_by(states, points, state_count) / np.maximum(counts, 1)
    for state in map(int, known + np.flatnonzero(counts[known:] == 0)):  # one that every take skipped
        seen[state] = seen[state - 1 if state > known else min(state + 1, state_count - 1)]
    if stream.learned:
        means = gaussians.means + (counts / (counts + prior_frames))[:known] * (seen[:known] - gaussians.means)
        gaussians = replace(gaussians, subunits=np.arange(state_count), means=np.concatenate([means, seen[known:]]))
    else:
        subunits = nearest(seen[known:] @ gaussians.whitening, gaussians.means @ gaussians.whitening)
        gaussians = replace(gaussians, subunits=np.append(gaussians.subunits, subunits))
    return replace(stream, gaussians=gaussians)
