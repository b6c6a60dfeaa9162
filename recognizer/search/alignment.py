"""Viterbi through plain chains of states, vectorised over time and over many chains at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.topology import SHARED_STATES, SKIP, STAY, STEP, Topology


def columns_of(pieces: Sequence[Floats], chain: Indices) -> Floats:
    """A chain's scores, (frames, states), without joining the pieces that hold those of every state."""
    return np.concatenate([piece.take(chain, axis=1) for piece in pieces])


class ChainScores:
    """How a take fits a chain, or many of one length. scores: (states, ..., frames), finite. moves: (states, ..., 3).

    A path stays in a state for a stretch and then leaves for good. The stretch's score is a difference of running
    sums, so the best moment to leave is a running maximum, and the loop is over states alone.
    """

    def __init__(self, scores: Floats, moves: Floats) -> None:
        stay, step, skip = (moves[..., move, None] for move in (STAY, STEP, SKIP))
        # Time runs backwards here. Each state's running sum is of the frames still to come.
        self._sums = np.zeros((len(scores) + 2, *scores.shape[1:-1], scores.shape[-1] + 1))
        np.cumsum(scores[..., ::-1] + stay, axis=-1, dtype=np.float64, out=self._sums[:-2, ..., 1:])
        sums = self._sums[..., :-1]
        self._stepping, self._skipping = sums[1:-1] - sums[:-2] + (step - stay), sums[2:] - sums[:-2] + (skip - stay)

    def to_go(self, after: Floats) -> Floats:
        """The best score from being in a state at a frame to the end: (states + 2, ..., frames + 1).

        after: (..., frames + 1), the best score from having left the chain just before each frame.
        """
        beyond_sums = np.full(self._sums.shape, IMPOSSIBLE)
        beyond_sums[-2] = after[..., ::-1]
        now, later = list(beyond_sums[..., 1:]), list(beyond_sums[..., :-1])
        for state in reversed(range(len(self._stepping))):
            leaving = np.maximum(later[state + 1] + self._stepping[state], later[state + 2] + self._skipping[state])
            np.maximum.accumulate(leaving, axis=-1, out=now[state])
        return np.add(beyond_sums, self._sums, out=beyond_sums)[..., ::-1]


def align(scores: Floats, transitions: Floats, frame_counts: Indices) -> tuple[Floats, Indices]:
    """Force each take through its own chain, from the first state to beyond the last.

    scores: (states, takes, frames), padded with anything finite. transitions: (states, takes, 3).
    Returns each take's score, IMPOSSIBLE if it is too short, and its place in the chain at every frame:
    (takes, frames + 1). From its last frame on, a take's place is the chain's length.
    """
    state_count, take_count, frame_count = scores.shape
    takes = np.arange(take_count)
    after = np.full((take_count, frame_count + 1), IMPOSSIBLE)
    after[takes, frame_counts] = 0.0
    to_go = ChainScores(scores, transitions).to_go(after)
    # Every move is chosen at once, which leaves one look-up for each frame. Beyond the chain, a path stays.
    stay, step, skip = (to_go[move : move + state_count, :, 1:] + transitions[..., move, None] for move in range(3))
    moves = np.zeros((state_count + 2, take_count, frame_count), np.int8)
    moves[:state_count] = step > stay
    moves[:state_count][skip > np.maximum(stay, step)] = SKIP
    places = np.zeros((take_count, frame_count + 1), np.intp)
    here = places[:, 0]
    for frame in range(frame_count):
        places[:, frame + 1] = here = here + moves[here, takes, frame]
    places[np.arange(frame_count + 1) >= frame_counts[:, None]] = state_count
    return to_go[0, :, 0], places


def align_one(scores: Floats, transitions: Floats) -> tuple[float, Indices]:
    """The same for one take: scores (frames, states) give its score and its place in the chain at every frame."""
    frame_count, state_count = scores.shape
    to_go = ChainScores(scores.T, transitions).to_go(np.append(np.full(frame_count, IMPOSSIBLE), 0.0))
    onward = [to_go[move : move + state_count, 1:] + transitions[:, move, None] for move in (STAY, STEP, SKIP)]
    moves, places = np.argmax(onward, axis=0).T.tolist(), [0]
    for frame in range(frame_count - 1):
        places.append(min(places[-1] + moves[frame][places[-1]], state_count - 1))
    return float(to_go[0, 0]), np.array(places)


@dataclass(frozen=True, eq=False)
class Path:
    """A take, forced through a sentence's chain."""

    score: float
    chain: Indices
    places: Indices  # (frames,) in the chain

    @classmethod
    def through(cls, chain: Indices, scores: Floats, topology: Topology) -> "Path":
        """`scores` are those of the chain's states: (frames, states)."""
        score, places = align_one(scores, topology.moves[chain])
        return cls(score, chain, places)

    @property
    def states(self) -> Indices:
        return self.chain[self.places]

    @property
    def signs(self) -> list[Indices]:
        """The frames of each sign, without the movement between them."""
        own = self.chain >= SHARED_STATES
        numbers = np.where(own, np.cumsum(own & ~np.roll(own, 1)), 0)[self.places]
        return [np.flatnonzero(numbers == each) for each in range(1, numbers.max() + 1)]
