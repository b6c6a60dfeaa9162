"""The HMM states of every sign, and how they connect.

Every model is a chain. From a state the path stays, steps to the next or skips one; stepping past the last state
leaves the chain. A sign's chain ends in the one movement state that all signs share, which the path skips when one
sign runs straight into the next. A sentence is the start chain, its signs' chains and the end chain, end to end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from device.data.takes import base_glosses
from recognizer.arrays import IMPOSSIBLE, Floats, Indices

STAY, STEP, SKIP = range(3)
START = np.array([0, 1])
END = np.array([2, 3])
MOVEMENT = 4
SHARED_STATES = 5
PRIOR_MOVES = np.array([2.0, 2.0, 0.5])  # made-up stays, steps and skips, so that no move is ruled out by few takes


@dataclass(frozen=True, eq=False)
class Topology:
    signs: tuple[str, ...]
    lengths: Indices  # (signs,) states of each sign's own
    transitions: Floats  # (states, 3) log probabilities of STAY, STEP and SKIP
    sign_cost: float = 0.0  # taken off a sentence's score for each sign, against stray ones
    duration_weight: float = 1.0  # an encoder's scores are so sure of themselves that they drown plain transitions

    @classmethod
    def empty(cls) -> "Topology":
        return cls((), np.empty(0, np.intp), _log_probabilities(np.zeros((SHARED_STATES, 3))))

    @property
    def state_count(self) -> int:
        return len(self.transitions)

    @cached_property
    def chains(self) -> dict[str, Indices]:
        ends = SHARED_STATES + np.cumsum(self.lengths)
        return {
            sign: np.append(np.arange(end - length, end), MOVEMENT)
            for sign, length, end in zip(self.signs, self.lengths, ends, strict=True)
        }

    @cached_property
    def variants(self) -> dict[str, list[Indices]]:
        """The chains of all the ways of making each sign."""
        variants: dict[str, list[Indices]] = {}
        for sign, chain in zip(base_glosses(self.chains), self.chains.values(), strict=True):
            variants.setdefault(sign, []).append(chain)
        return variants

    @cached_property
    def sign_of_state(self) -> Indices:
        """A number for each state's sign, the same for its variants. The shared states have -1."""
        _, signs = np.unique(base_glosses(self.signs), return_inverse=True)
        return np.append(np.full(SHARED_STATES, -1), signs.repeat(self.lengths))

    @cached_property
    def dwells(self) -> Floats:
        """The frames that a path stays in each state, on average."""
        return 1 / (1 - np.exp(self.transitions[:, STAY]))

    @cached_property
    def moves(self) -> Floats:
        """What each transition scores. The weight is on how much rarer it is than the state's usual one.

        So a sign at its own pace pays nothing more, and a long rest fits a resting state better than any sign.
        """
        usual = (np.exp(self.transitions) * np.nan_to_num(self.transitions, neginf=0)).sum(axis=1, keepdims=True)
        return self.duration_weight * self.transitions - (self.duration_weight - 1) * usual

    def sentence(self, signs: Sequence[str]) -> Indices:
        return np.concatenate([START, *(self.chains[sign] for sign in signs), END])

    def sentences(self, signs: Sequence[str]) -> Iterator[Indices]:
        """A chain for each choice among the signs' variants."""
        return (np.concatenate([START, *way, END]) for way in product(*(self.variants[sign] for sign in signs)))

    def with_signs(self, lengths: dict[str, int]) -> "Topology":
        """Add untrained signs. The states of the others keep their numbers."""
        untrained = _log_probabilities(np.zeros((self.state_count + sum(lengths.values()), 3)))
        return replace(
            self,
            signs=self.signs + tuple(lengths),
            lengths=np.array([*self.lengths, *lengths.values()], np.intp),
            transitions=np.concatenate([self.transitions, untrained[self.state_count :]]),
        )

    def with_moves(self, moves: Floats, first_state: int = 0) -> "Topology":
        """Re-estimate the transitions from `first_state` on, given how often each was taken: (states, 3)."""
        estimated = _log_probabilities(moves)
        return replace(self, transitions=np.concatenate([self.transitions[:first_state], estimated[first_state:]]))


def _log_probabilities(moves: Floats) -> Floats:
    counts = moves + PRIOR_MOVES
    chain_ends = [START[-1], END[-1], MOVEMENT]
    counts[chain_ends, SKIP] = 0  # it would land inside the next chain
    return np.log(counts / counts.sum(axis=1, keepdims=True), where=counts > 0, out=np.full_like(counts, IMPOSSIBLE))
