"""The HMM states of the shipped signs and the wearer's, and how well each fits a step of the encoder.

A state's score has two parts: whether the step lies in that phase of some sign, and whether that sign is this one.
"""

import numpy as np

from device.data.takes import VARIANT_MARK, base_glosses
from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.base.encoder import GAP, SIGN_PHASES
from recognizer.base.own import OwnStates
from recognizer.base.stream import Steps
from recognizer.base.weights import Weights
from recognizer.topology import END, MOVEMENT, SHARED_STATES, SKIP, START, Topology

SHARPNESS = 5.0  # a step's score for each unit of cosine
NEUTRAL_COSINE = 0.15  # at which a step fits a sign as well as it fits a gap
OWN_SHARPNESS, OWN_COSINE = 8.0, 0.4  # a wearer's takes are nearer to each other than to a shipped prototype
SIGN_COST, SKIP_COST = 1.0, 1.0
OWN_MARK = f"{VARIANT_MARK}own"


class States:
    """A shipped gloss has one chain, which scores as its nearest variant. Each of the wearer's signs has another."""

    def __init__(self, weights: Weights, own: OwnStates) -> None:
        glosses, firsts, counts = np.unique(base_glosses(weights.signs), return_index=True, return_counts=True)
        lengths = np.append(np.full(len(glosses), SIGN_PHASES), own.lengths)
        self.topology = topology_of((*glosses.tolist(), *(sign + OWN_MARK for sign in own.signs)), lengths)
        self.glosses = np.array(base_glosses(self.topology.signs))
        self._prototypes = weights.prototypes
        self._variants = firsts + np.minimum(np.arange(counts.max())[:, None], counts - 1)  # a gloss's lie together
        self._vectors = own.vectors if len(own.vectors) else Steps.of_rest(1, weights).in_full
        self._biases = own.biases if len(own.biases) else np.zeros(1, np.float32)
        self._own_firsts = 1 + np.cumsum(own.lengths) - own.lengths
        self._own_phases = phases_of(own.lengths)[SHARED_STATES - 1 :]
        self._shipped_states = SIGN_PHASES * len(glosses)

    def scores(self, steps: Steps) -> Floats:
        """(steps, states)."""
        return self.scores_from(steps, self.cosines(steps))

    def cosines(self, steps: Steps) -> Floats:
        """(steps, prototypes)."""
        return steps.embeddings @ self._prototypes.T

    def scores_from(self, steps: Steps, cosines: Floats) -> Floats:
        shipped = SHARPNESS * (self._of_nearest(cosines) - NEUTRAL_COSINE)
        own = self._of_own(steps) + steps.phases[:, self._own_phases]
        scores = np.empty((len(steps), self.topology.state_count), np.float32)
        end = SHARED_STATES + self._shipped_states
        scores[:, :SHARED_STATES], scores[:, end:] = own[:, :1], own[:, 1:]
        for phase in range(SIGN_PHASES):
            scores[:, SHARED_STATES + phase : end : SIGN_PHASES] = shipped + steps.phases[:, 1 + phase, None]
        return scores

    def fits(self, steps: Steps, cosines: Floats) -> Floats:
        """The mean cosine of one sign's steps with each of the topology's signs, or its like for the wearer's."""
        shipped = self._of_nearest(cosines.mean(axis=0))
        if not len(self._own_firsts):
            return shipped
        own = np.maximum.reduceat(self._of_own(steps), self._own_firsts, axis=1)
        return np.append(shipped, own.mean(axis=0) / SHARPNESS + NEUTRAL_COSINE)

    def direction(self, sign: str) -> Floats:
        """The embedding that fits one of the wearer's signs best, but for its length."""
        rows = self.topology.variants[sign][-1][:-1] - SHARED_STATES - self._shipped_states + 1
        return self._vectors[rows, : self._prototypes.shape[1]].mean(axis=0)

    def _of_nearest(self, cosines: Floats) -> Floats:
        """From each prototype's to each shipped gloss's."""
        return cosines.take(self._variants, axis=-1).max(axis=-2)

    def _of_own(self, steps: Steps) -> Floats:
        """(steps, the gap and the wearer's states), without their phases."""
        return steps.in_full @ self._vectors.T + self._biases


def topology_of(signs: tuple[str, ...], lengths: Indices) -> Topology:
    """Staying and stepping are free: the encoder's phases know more about timing than a state's dwell could."""
    transitions = np.zeros((SHARED_STATES + lengths.sum(), 3), np.float32)  # so the search runs in float32
    transitions[SHARED_STATES:, SKIP] = -SKIP_COST
    transitions[SHARED_STATES + np.cumsum(lengths) - 1, SKIP] = 0  # straight into the next sign
    transitions[[START[-1], END[-1], MOVEMENT], SKIP] = IMPOSSIBLE
    return Topology(signs, lengths, transitions, SIGN_COST)


def phases_of(lengths: Indices) -> Indices:
    """The phase of every state, the shared ones included."""
    places = np.arange(lengths.sum()) - (np.cumsum(lengths) - lengths).repeat(lengths)
    own = 1 + ((places + 0.5) * SIGN_PHASES / lengths.repeat(lengths)).astype(np.intp)
    return np.append(np.full(SHARED_STATES, GAP), own)
