"""Viterbi through plain chains of states, vectorised over time and over many chains at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.topology import SHARED_STATES, SKIP, STAY, STEP, Topology


def columns_of(pieces: Sequence[Floats], chain: Indices) -> Floats:
    """A chain's scores, (frames, states), without joining the pieces that hold those of every state."""
    return np.concatenate([piece.take(chain, axis=1) for piece in pieces])


def scores_to_go(scores: Floats, transitions: Floats, after: Floats) -> Floats:
    """The best score from being in a state at a frame to the end: (states + 2, ..., frames + 1).

    scores: (states, ..., frames), finite. transitions: (states, ..., 3).
    after: (..., frames + 1), the best score from having left the chain just before each frame.

    A path stays in a state for a stretch and then leaves for good. The stretch's score is a difference of running
    sums, so the best moment to leave is a running maximum, and the loop is over states alone.
    """
    state_count = len(scores)
    stay, step, skip = (transitions[..., move, None] for move in (STAY, STEP, SKIP))
    staying = scores + stay
    through = np.cumsum(staying, axis=-1, dtype=np.float64)
    before = through - staying + stay
    to_go = np.full((state_count + 2, *after.shape), IMPOSSIBLE)
    to_go[state_count] = after
    now, later = to_go[..., :-1], to_go[..., 1:]
    stepping, skipping = through + step, through + skip
    for state in reversed(range(state_count)):
        leaving = np.maximum(later[state + 1] + stepping[state], later[state + 2] + skipping[state])
        np.subtract(np.maximum.accumulate(leaving[..., ::-1], axis=-1)[..., ::-1], before[state], out=now[state])
    return to_go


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
    to_go = scores_to_go(scores, transitions, after)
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
    to_go = scores_to_go(scores.T, transitions, np.append(np.full(frame_count, IMPOSSIBLE), 0.0))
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
