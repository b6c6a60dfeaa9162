"""Finds the states of the wearer's signs in their takes, over the frozen encoder.

A state starts as the mean of the steps that are aligned with it, which one take can give. With many takes, the states
are then moved to tell their steps apart. A row is a state's place in `OwnStates`: the gap is row 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from device.data.takes import NOT_SIGNING, base_glosses
from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.base.layers import unit
from recognizer.base.own import OwnSigns, OwnStates, OwnSteps
from recognizer.base.refitting import refitted
from recognizer.base.states import OWN_COSINE, OWN_SHARPNESS, SHARPNESS, phases_of, topology_of
from recognizer.base.stream import Steps, steps_of_each
from recognizer.base.weights import Weights
from recognizer.search.alignment import Path
from recognizer.topology import SHARED_STATES
from recognizer.training.progress import Progress

Example = tuple[tuple[str, ...], Steps]

STATES = 4  # of a sign
ROUNDS = 3
SHIPPED_STEPS = 0.5  # what a shipped prototype counts for in each state, against the wearer's steps


def fitted(weights: Weights, own: OwnSigns, encoded: Mapping[int, Steps], progress: Progress = iter) -> OwnSigns:
    """With its takes' steps and its signs' states. `encoded` has the steps that are known, by the take's number."""
    steps = _steps(weights, own, encoded, progress)
    return replace(own, steps=steps, states=_states(weights, own.labels, steps))


def _steps(weights: Weights, own: OwnSigns, encoded: Mapping[int, Steps], progress: Progress) -> OwnSteps:
    new = [number for number in np.argsort(own.seconds).tolist() if number not in encoded]
    made = steps_of_each(weights, (own.frames(new[place]) for place in progress(range(len(new)))))
    by_take = {**encoded, **{number: steps.astype(np.float16) for steps, number in zip(made, new, strict=True)}}
    return OwnSteps.of(weights, [by_take[number] for number in range(len(own.labels))])


def _states(weights: Weights, labels: Sequence[tuple[str, ...]], encoded: OwnSteps) -> OwnStates:
    edge, steps = Steps.of_rest(1, weights), encoded.end_to_end
    labels = [tuple(sign for sign in label if sign != NOT_SIGNING) for label in labels]
    examples = list(zip(labels, steps.split(encoded.counts), strict=True))
    signs = tuple(sorted({sign for label in labels for sign in label}))
    shipped = dict(zip(weights.signs, weights.prototypes, strict=True))
    priors = np.zeros((len(signs), edge.embeddings.shape[1]), np.float32)
    for number, sign in enumerate(base_glosses(signs)):
        priors[number] = shipped.get(sign, 0)
    # At first the encoder's phases cut the takes, with a hint from the signs that it knows.
    hints = np.vstack([edge.embeddings, SHARPNESS / 2 * priors.repeat(STATES, axis=0)])
    own = OwnStates(weights.fingerprint, signs, np.full(len(signs), STATES), hints, np.zeros(len(hints), np.float32))
    for done in range(1, ROUNDS + 1):
        rows = _aligned(examples, own, edge)
        # A sign is made dearer round by round, lest one that began badly be squeezed out.
        own = _means(own, steps.embeddings, rows, priors, OWN_COSINE * (done / ROUNDS))
    rows = _aligned(examples, own, edge)
    # Details get a say only from the refitting: in a few takes, most of them are chance.
    return refitted(replace(own, vectors=np.pad(own.vectors, [(0, 0), (0, steps.details.shape[1])])), steps, rows)


def _means(own: OwnStates, embeddings: Floats, rows: Indices, priors: Floats, neutral: float) -> OwnStates:
    sums = np.zeros_like(own.vectors)
    order = np.argsort(rows, kind="stable")
    for row, members in enumerate(np.split(order, np.searchsorted(rows[order], np.arange(1, len(sums))))):
        sums[row] = embeddings[members].sum(axis=0, dtype=np.float32)
    sums = sums[1:].reshape(len(priors), STATES, priors.shape[1]) + SHIPPED_STEPS * priors[:, None]
    vectors, biases = np.zeros_like(own.vectors), np.zeros_like(own.biases)
    vectors[1:] = OWN_SHARPNESS * unit(unit(sums) + unit(sums.sum(axis=1))[:, None]).reshape(vectors[1:].shape)
    biases[1:] = -OWN_SHARPNESS * neutral
    return replace(own, vectors=vectors, biases=biases)


def _aligned(examples: Sequence[Example], own: OwnStates, edge: Steps) -> Indices:
    """The row of every step. A take that is too short for its signs counts as a gap.

    Each take is aligned between two `edge` steps of rest, since one that is cut close has none of its own.
    """
    topology, phases = topology_of(own.signs, own.lengths), phases_of(own.lengths)
    aligned = []
    for signs, signed in examples:
        chain, steps = topology.sentence(signs), Steps.joined([edge, signed, edge])
        rows = np.maximum(chain - SHARED_STATES + 1, 0)
        scores = steps.embeddings @ own.vectors[rows].T + own.biases[rows] + steps.phases[:, phases[chain]]
        path = Path.through(chain, scores, topology)
        aligned.append(rows[path.places[1:-1]] * (path.score > IMPOSSIBLE))
    return np.concatenate(aligned)
