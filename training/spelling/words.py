"""Made-up spelled words: real hand shapes, joined as fluent or slow hands join them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recognizer.arrays import Floats, Indices
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.handshapes import HANDSHAPE_OF, HANDSHAPES, MOVING
from recognizer.base.points import SHOULDERS_IN_PALMS
from recognizer.spelling.grammar import pair_weights
from recognizer.spelling.letters import DIGITS, LETTERS
from training.spelling.examples import Manner, Pool
from training.spelling.poses import bones_of, facing_as, from_bones, turned

RESTING, SIGNING = -1, -2  # in place of a hand shape. Lower numbers are signing too, in a known shape of ASL-LEX
FISTS = frozenset(HANDSHAPE_OF[letter] for letter in "AEMNST")  # the fingers must open for the thumb to pass
NUMBER_SHARE, DOUBLED_SHARE, SKIPPED_SHARE, STUMBLE_SHARE = 0.12, 0.05, 0.06, 0.3
SLOW, CHART_SHARE = 0.6, 0.3  # seconds a letter; and how often such a speller turns a letter as a chart draws it
FOLLOWING = np.exp(0.45 * pair_weights(LETTERS))[:, 1:].cumsum(axis=1).tolist()  # flatter than English, as names are
PALM_IN = ("ONE", "V", "THREE", "FOUR", "FIVE")  # a signer who counts often turns these round
SHARED_FINGERS = {  # the letters that hold some fingers alike: the thumb, index, middle, ring or pinkie
    **dict.fromkeys("URV", ("URV", "TRP")),
    **dict.fromkeys("AS", ("AS", "IMRP")),
    **dict.fromkeys("IY", ("IY", "IMRP")),
    **dict.fromkeys(("ONE", "X", "L"), (("ONE", "X", "L"), "MRP")),
    "T": ("AST", "MRP"),
    "N": ("ASN", "RP"),
    "M": ("ASM", "P"),
    "K": ("UVK", "RP"),
}
BORROWING_SHARE = 0.6
Z_STROKES = ((0, 0), (-1, 0), (0, 0.8), (-1, 0.8))  # as the lens sees a right hand draw it


@dataclass(frozen=True, eq=False)
class Piece:
    """A stretch of a sentence, at LETTER_HZ and in shoulder widths from the nose."""

    hands: Floats  # (frames, 2, 21, 3); NaN for a hand that is unseen
    shapes: Indices  # (frames,) a hand shape, RESTING or SIGNING
    starts: Floats  # (frames,) 1 where a letter starts
    spelled: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.shapes)


class Key(NamedTuple):
    """A pose that the hand makes for, and may not reach before the next one is due."""

    pose: Floats
    seconds: float
    easing: float  # seconds: the way into it takes about five times as long
    shape: int
    starts: bool = False
    shift: tuple[float, float] = (0.0, 0.0)  # in palms


def any_word(pool: Pool, rng: Random, slowest: float) -> Piece:
    """At up to `slowest` seconds a letter."""
    pace = min(rng.lognormvariate(-1.5, 0.3) if rng.random() < 0.7 else 0.3 * 10 ** rng.random(), slowest)
    length = rng.randint(2, 8) if pace < 0.5 else rng.randint(2, 4)
    if slowest > 1 and rng.random() < 0.05:
        length, pace = 1, rng.uniform(0.4, 2.5)
    if rng.random() < NUMBER_SHARE:
        return spelled([HANDSHAPE_OF[rng.choice(DIGITS)] for _ in range(length)], max(pace, 0.22), True, pool, rng)
    shapes: list[int] = []
    while len(shapes) < length:
        (following,) = rng.choices(range(len(LETTERS)), cum_weights=FOLLOWING[shapes[-1] + 1 if shapes else 0])
        shapes.append(shapes[-1] if shapes and rng.random() < DOUBLED_SHARE else following)
    return spelled(shapes, max(pace, 0.14), False, pool, rng)


def spelled(shapes: Sequence[int], pace: float, counting: bool, pool: Pool, rng: Random) -> Piece:
    manner = Manner(pace > SLOW, min(rng.uniform(0.2, 1.3), 1), counting)
    easing = min(pace * rng.uniform(0.1, 0.24), rng.uniform(0.04, 0.14))
    relaxes, slides = manner.slow and rng.random() < 0.4, rng.random() < 0.6
    keys: list[Key] = []
    across = 0.0
    for place, shape in enumerate(shapes):
        seconds = pace * rng.lognormvariate(0, 0.25)
        if place in (0, len(shapes) - 1):
            seconds += rng.uniform(0, 0.4 if place else 0.2)
        elif pace < 0.3 and rng.random() < SKIPPED_SHARE:
            seconds = 0.07
        doubled = bool(place) and shape == shapes[place - 1]
        across -= rng.uniform(0.3, 0.9) if doubled and slides else rng.uniform(-0.03, 0.08)
        made = _letter(shape, seconds, easing, manner, pool, rng)
        made = [key._replace(shift=(key.shift[0] + across, key.shift[1])) for key in made]
        if place and (relaxes or (doubled and not slides) or ({shape, shapes[place - 1]} <= FISTS and not doubled)):
            keys.append(_release(keys[-1], made[0], pace, relaxes, pool, rng))
        if pace > 1 and rng.random() < STUMBLE_SHARE:
            made = _stumbling(made, pace, manner, pool, rng)
        keys += made
    return _performed(keys, tuple(shapes), rng)


def _letter(shape: int, seconds: float, easing: float, manner: Manner, pool: Pool, rng: Random) -> list[Key]:
    name = HANDSHAPES[shape]
    pose = _pose(MOVING.get(name, name), manner, pool, rng)
    pose = _varied(name, pose, manner, rng)
    pose = turned(pose, rng.gauss(0, 0.12), rng.gauss(0, 0.17), rng.gauss(0, 0.07))
    stroke, size = min(max(seconds / 3, 0.09), rng.uniform(0.15, 0.45)), rng.uniform(0.35, 1.4)
    if name == "J":
        dip, twist = rng.uniform(0.4, 1.3), rng.uniform(1.2, 2.8)
        poses = [pose, turned(turned(pose, y=-twist / 3), dip, 0, dip / 2), turned(turned(pose, y=-twist), z=dip)]
        shifts = [(0.0, 0.0), (0.0, 0.5 * size), (0.4 * size, 0.4 * size)]
    elif name == "Z":
        pose, swing = turned(pose, rng.uniform(0.1, 0.9)), rng.uniform(0, 0.4)
        poses = [turned(pose, swing * down, 0, swing * aside) for aside, down in Z_STROKES]
        shifts = [(size * aside, size * down) for aside, down in Z_STROKES]
    else:  # a hand that is held for long wavers, and so does its tracking
        count = 1 + int(seconds / rng.uniform(0.25, 1.0))
        poses = [pose + rng.uniform(0, 0.7) * (_pose(name, manner, pool, rng) - pose) * bool(at) for at in range(count)]
        shifts = [(rng.gauss(0, 0.05), rng.gauss(0, 0.05)) for _ in poses]
        stroke = seconds / count
    lengths = [stroke] * len(poses)
    for end in (0, -1):  # before and after it is drawn, a slow J or Z is held
        lengths[end] += min(max(seconds - stroke * len(poses), 0) * rng.random(), 0.8)
    return [
        Key(pose, length, min(stroke / 5, rng.uniform(0.02, 0.2)) if at else easing, shape, not at, shift)
        for at, (pose, length, shift) in enumerate(zip(poses, lengths, shifts, strict=True))
    ]


def _pose(name: str, manner: Manner, pool: Pool, rng: Random) -> Floats:
    """Often with some fingers from another letter that holds them alike, so that only the telling ones can tell."""
    pose = pool.pose(HANDSHAPE_OF[name], manner, rng)
    if name not in SHARED_FINGERS or rng.random() > BORROWING_SHARE:
        return pose
    lenders, fingers = SHARED_FINGERS[name]
    lent = facing_as(pool.pose(HANDSHAPE_OF[rng.choice(lenders)], manner, rng)[None], pose)[0]
    borrowed = np.repeat([finger in fingers for finger in "TIMRP"], 4)
    return from_bones(np.where(borrowed[:, None], bones_of(lent), bones_of(pose)))


def _varied(name: str, pose: Floats, manner: Manner, rng: Random) -> Floats:
    """The ways of making a letter that the stills' few signers do not show."""
    if manner.counting and name in PALM_IN and rng.random() < 0.4:
        return turned(pose, y=np.pi + rng.gauss(0.2, 0.2))
    if manner.slow and rng.random() < CHART_SHARE:
        if name in ("G", "H", "P", "Q"):
            return turned(turned(pose, y=np.pi + rng.gauss(0, 0.3)), z=rng.uniform(-0.2, 0.8))
        if name in ("M", "N"):
            return turned(pose, rng.uniform(0.5, 1.6))
    return pose


def _stumbling(keys: list[Key], pace: float, manner: Manner, pool: Pool, rng: Random) -> list[Key]:
    """A learner's hand may pass through another letter on its way, or shift suddenly while it is held."""
    first, other = keys[0], pool.pose(HANDSHAPE_OF[rng.choice("ABCDEGMNORSTUVX")], manner, rng)
    seconds = rng.uniform(0.1, min(0.3 * pace, 0.7))
    slip = first._replace(pose=first.pose + rng.uniform(0.3, 1) * (other - first.pose), seconds=seconds)
    at = rng.choice([0, 0, rng.randrange(len(keys))])
    return [
        *keys[:at],
        slip._replace(starts=not at),
        keys[at]._replace(starts=False, easing=first.easing),
        *keys[at + 1 :],
    ]


def _release(last: Key, following: Key, pace: float, relaxes: bool, pool: Pool, rng: Random) -> Key:
    """The hand opens a little between two letters. A slow speller's may go slack, or sink."""
    curved, flat = (pool.pose(HANDSHAPE_OF[name], Manner(slow=True, alike=1), rng) for name in ("C", "FIVE"))
    opened, between = curved + rng.random() * (flat - curved), (last.pose + following.pose) / 2
    pose = between + rng.uniform(0.15, 0.9 if relaxes else 0.55) * (opened - between)
    sunk = rng.choice([0.2, 0.2, 1.0, 3.0]) * rng.random() if relaxes else rng.uniform(-0.15, 0.15)
    seconds = rng.uniform(0.15, 0.7) if relaxes else min(0.35 * pace, 0.25)
    shape = RESTING if relaxes else last.shape
    return Key(pose, seconds, min(following.easing, seconds / 3), shape, False, (following.shift[0], sunk))


def _performed(keys: Sequence[Key], shapes: tuple[int, ...], rng: Random) -> Piece:
    ends = np.cumsum([key.seconds for key in keys])
    times = (np.arange(max(round(ends[-1] * LETTER_HZ), 3)) + rng.random()) / LETTER_HZ
    easings = np.array([key.easing for key in keys[1:]])
    lags = np.array([rng.gauss(0, 0.6) for _ in range(5 * len(easings))]).reshape(5, 1, -1)  # of each finger
    begun = expit((times[:, None] - ends[:-1]) / easings + lags)
    shares = -np.diff(np.minimum.accumulate(begun, axis=-1), prepend=1, append=0)  # (fingers, frames, keys)
    bones = bones_of(np.array([key.pose for key in keys])).reshape(-1, 5, 4, 3).transpose(1, 0, 2, 3)
    blended = (shares @ bones.reshape(5, -1, 12)).reshape(5, -1, 4, 3)
    # A blend of two directions is too short. A real finger is then pointing at the lens.
    lost = np.square(shares @ np.linalg.norm(bones, axis=-1)) - np.square(blended).sum(axis=-1)
    depth = blended[1:, :, 1:, 2]
    depth[:] = np.where(depth < 0.02, -np.sqrt(depth**2 + 0.7 * np.maximum(lost[1:, :, 1:], 0)), depth)
    poses = from_bones(blended.transpose(1, 0, 2, 3).reshape(-1, 20, 3))
    poses = turned(poses, rng.gauss(0.05, 0.2), rng.gauss(0, 0.25), rng.gauss(0, 0.15))
    poses[..., :2] += (shares.mean(axis=0) @ np.array([key.shift for key in keys]))[:, None]
    hands = np.full((len(times), 2, 21, 3), np.nan, np.float32)
    hands[:, 0] = poses / SHOULDERS_IN_PALMS + [rng.gauss(-0.45, 0.17), rng.gauss(0.45, 0.22), 0]
    labels = np.array([key.shape for key in keys])[np.minimum(ends.searchsorted(times), len(keys) - 1)]
    starts = np.zeros(len(times), np.float32)
    for key, end in zip(keys, ends, strict=True):
        if key.starts:
            starts = np.maximum(starts, start_bump(times, end - key.seconds, key.easing))
    return Piece(hands, labels, starts, shapes)


def start_bump(times: Floats, start: float | Floats, easing: float = 0.0) -> Floats:
    """As wide as the moment is unclear. It peaks at the letter's first frame."""
    return np.exp(-0.5 * np.square((times - start - 0.5 / LETTER_HZ) / max(easing, 0.7 / LETTER_HZ)))
