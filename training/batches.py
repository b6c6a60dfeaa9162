"""An endless supply of made-up sentences, as the encoder's features and what it should make of them."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import numpy as np

from recognizer.arrays import Floats, Indices, Mask
from recognizer.base.encoder import GAP, SIGN_PHASES, STRIDE
from recognizer.base.features import features_of
from recognizer.base.tracks import Tracks
from training.sentences import Plan, Reel, fidgeting, performed, sentence
from training.views import filmed, restyled

SENTENCE_LENGTHS = (1, 1, 2, 2, 3, 3, 4, 5)
FIDGETING_SHARE, LEFT_HANDED_SHARE = 0.06, 0.08

Sentence = TypeVar("Sentence", bound=Sized)


@dataclass(frozen=True, eq=False)
class Batch:
    shapes: Floats  # (features, 2, rows, frames)
    places: Floats  # (features, rows, frames)
    phases: Indices  # (rows, steps)
    owners: Indices  # (rows, steps) the number in `clips` of the sign being made, or -1
    clips: Indices  # (signs,) on the reel
    left_handed: Mask  # (rows,)


def batches(reel: Reel, shares: Floats, frames: int, strength: float, rng: np.random.Generator) -> Iterator[Batch]:
    """Of about `frames` frames each. `shares` says how often each clip comes in a round, on average."""
    planning_rng = Random(int(rng.integers(2**32)))  # quicker than NumPy for one number at a time
    while True:
        numbers = rng.permutation(np.repeat(np.arange(len(shares)), (shares + rng.random(len(shares))).astype(int)))
        plans, left = [], numbers.tolist()
        while left:
            length = min(planning_rng.choice(SENTENCE_LENGTHS), len(left))
            plans.append(sentence(reel, [left.pop() for _ in range(length)], planning_rng))
        plans += [fidgeting(reel, planning_rng) for _ in range(int(FIDGETING_SHARE * len(plans)))]
        groups = grouped_by_length(plans, frames, planning_rng)
        yield from (_batch(reel, group, strength, rng) for group in groups if any(plan.signs for plan in group))


def grouped_by_length(sentences: Iterable[Sentence], frames: int, rng: Random) -> list[list[Sentence]]:
    """Groups of about that many frames, in random order. Sentences of like length need little padding."""
    groups: list[list[Sentence]] = [[]]
    for each in sorted(sentences, key=len):
        if len(groups[-1]) * len(each) >= frames:
            groups.append([])
        groups[-1].append(each)
    rng.shuffle(groups)
    return groups


def _batch(reel: Reel, plans: Sequence[Plan], strength: float, rng: np.random.Generator) -> Batch:
    hands, seen = performed(reel, plans, rng)
    tracks = filmed(restyled(hands, rng, strength), seen, rng)
    left_handed = rng.random(len(plans)) < LEFT_HANDED_SHARE
    mirrored = Tracks(tracks.hands[..., left_handed, :], tracks.body[..., left_handed, :], tracks.aspect).mirrored()
    tracks.hands[..., left_handed, :], tracks.body[..., left_handed, :] = mirrored.hands, mirrored.body
    steps = -(-len(tracks) // STRIDE)
    phases, owners = np.full((len(plans), steps), GAP), np.full((len(plans), steps), -1)
    clips: list[int] = []
    for row, plan in enumerate(plans):
        for clip, start, end in plan.signs:
            first, last = (start + 1) // STRIDE, (end + 1) // STRIDE
            phases[row, first:last] = 1 + ((np.arange(last - first) + 0.5) * SIGN_PHASES / (last - first)).astype(int)
            owners[row, first:last] = len(clips)
            clips.append(clip)
    return Batch(*features_of(tracks), phases, owners, np.array(clips), left_handed)
