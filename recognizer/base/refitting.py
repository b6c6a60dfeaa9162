"""Softmax regression that moves the wearer's states apart, held back towards where they started."""

from dataclasses import replace

import numpy as np

from recognizer.arrays import Floats, Indices, log_softmax
from recognizer.base.own import OwnStates
from recognizer.base.states import phases_of
from recognizer.base.stream import Steps
from recognizer.topology import SHARED_STATES

STIFFNESS = 0.6
GAP_FREEDOM = 0.12  # the gap lies between the shipped signs too, so it moves less
BIAS_FREEDOM = 0.3
PASSES = 40
MOST_CELLS = 6_000_000  # steps times states, which bounds the time at a few seconds
LEAST_STEPS = 15  # of a state on average: with fewer, the means do as well


def refitted(own: OwnStates, steps: Steps, rows: Indices) -> OwnStates:
    """`rows` is each step's state."""
    vectors, biases = own.vectors, own.biases
    some = np.arange(0, len(rows), len(rows) * len(vectors) // MOST_CELLS + 1)
    if np.count_nonzero(rows[some]) < LEAST_STEPS * len(vectors):
        return own
    steps, rows = steps[some].astype(np.float32), rows[some]
    from scipy.optimize import minimize  # slow to import, and recognition never needs it

    inputs = np.hstack([steps.in_full, np.full((len(steps), 1), BIAS_FREEDOM, np.float32)])
    scores = steps.in_full @ vectors.T + biases + steps.phases[:, phases_of(own.lengths)[SHARED_STATES - 1 :]]
    freedom = np.append(GAP_FREEDOM, np.ones(len(vectors) - 1))[:, None]
    right = np.arange(len(rows)), rows

    def changes(flat: Floats) -> Floats:
        return (flat.reshape(len(vectors), -1) * freedom).astype(np.float32)

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        chances = log_softmax(scores + inputs @ changes(flat).T)
        errors = np.exp(np.maximum(chances, -30))  # subnormal numbers are slow
        errors[right] -= 1
        loss = STIFFNESS / 2 * flat @ flat - chances[right].sum(dtype=np.float64)
        return float(loss), (errors.T @ inputs * freedom).ravel() + STIFFNESS * flat

    start = np.zeros(len(vectors) * inputs.shape[1])
    moved = changes(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": PASSES}).x)
    return replace(own, vectors=vectors + moved[:, :-1], biases=biases + BIAS_FREEDOM * moved[:, -1])
