"""Real hands in the shape of each letter and digit: stills, letters' own clips, and signs made with those shapes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from recognizer.arrays import Floats
from recognizer.base.letters.handshapes import HANDSHAPE_OF, HANDSHAPES, MOVING
from training.clips import Clip
from training.lexicon import Entries
from training.spelling.poses import facing_as, fingering, poses_of, turned, turns_onto, upright

# ASL-LEX's names for hand shapes, and the letters that have them.
LETTERS_OF_SHAPE = {
    **{name: (name.upper(),) for name in "acdefilorsvwy"},
    "closed_b": ("B",),
    "h": ("U", "H"),
    "p": ("K", "P"),
    "g": ("G", "Q"),
    "bent_1": ("X",),
    "1": ("ONE",),
    "3": ("THREE",),
    "4": ("FOUR",),
    "5": ("FIVE",),
    "8": ("EIGHT",),
}
RIVALS = ("bent_v", "baby_o", "flat_b")  # shapes of no letter
FACING_AS = {"X": ("D", 0.15, -0.3), "Y": ("I", 0.3, 0.0)}  # no still shows them: a letter, and turns about x and y
# In a word, a hand that a picture shows from the side often faces forward, and U is often seen from the side.
FLUENTLY_AS = {"C": "E", "O": "E", "D": "W", "X": "E", "U": "C", "P": "K"}
FURTHEST_TILT = 0.4  # the least cosine of a turn out of the picture: depth is too rough for more
# How often each source gives a pose: in a fluent word, and in a slow one, whose letters are made in full.
SHARES = {"stills": (0.35, 0.7), "signs": (0.25, 0.2), "letters": (0.3, 0.5), "words": (0.4, 0.03)}
ENOUGH = 25  # examples, for a source to have its whole share

Examples = dict[int, list[Floats]]  # by hand shape, each (frames, 21, 3)


@dataclass(frozen=True)
class Manner:
    slow: bool
    alike: float  # at 1 a pose faces its letter's usual way, so that the poses of many people pass for one's
    counting: bool = False


class Pool:
    def __init__(self, sources: Mapping[str, Examples]) -> None:
        palms, chances = usual_palms(sources["stills"]), defaultdict(list)
        self._ways: dict[int, list[Floats]] = defaultdict(list)
        for source, examples in sources.items():
            for shape, several in examples.items():
                ways = palms[shape], palms[HANDSHAPE_OF[FLUENTLY_AS.get(HANDSHAPES[shape], HANDSHAPES[shape])]]
                for poses in several:
                    self._ways[shape].append(np.stack([poses, *(facing_as(poses, palm) for palm in ways)], axis=1))
                    chances[shape].append(np.divide(SHARES[source], max(len(several), ENOUGH)))
        self._chances = {shape: np.cumsum(each, axis=0).T.tolist() for shape, each in chances.items()}

    def pose(self, shape: int, manner: Manner, rng: Random) -> Floats:
        (frames,) = rng.choices(self._ways[shape], cum_weights=self._chances[shape][manner.slow])
        own, usual, fluent = frames[rng.randrange(len(frames))]
        fluency = max(rng.uniform(-2, 0.7) if manner.slow else rng.uniform(-0.7, 1), 0)
        return own + manner.alike * (usual + fluency * (fluent - usual) - own)


def of_letters(clips: Iterable[Clip]) -> Examples:
    """From stills, or from clips of one letter or digit."""
    examples: Examples = defaultdict(list)
    for clip in clips:
        if clip.sign in HANDSHAPE_OF and clip.sign not in MOVING and len(poses := _held(clip)):
            examples[HANDSHAPE_OF[clip.sign]].append(poses)
    return examples


def usual_palms(stills: Examples) -> dict[int, Floats]:
    palms = {shape: np.median(np.concatenate(several), axis=0) for shape, several in stills.items()}
    for letter, (like, x, y) in FACING_AS.items():
        palms[HANDSHAPE_OF[letter]] = turned(palms[HANDSHAPE_OF[like]], x, y)
    return palms


def of_signs(clips: Sequence[Clip], steady: Mapping[str, str], stills: Examples) -> Examples:
    """From signs that are made with a letter's hand shape.

    A clip may be badly tracked, or show another variant than ASL-LEX describes. It is therefore kept only if a
    classifier agrees on its shape. That classifier learns from the stills, and from signs for shapes with no still.
    """
    held = [(steady[clip.sign], poses) for clip in clips if clip.sign in steady and len(poses := _held(clip))]
    name_of = {HANDSHAPE_OF[letter]: name for name, letters in LETTERS_OF_SHAPE.items() for letter in letters}
    known = [(name_of.get(shape, str(shape)), poses) for shape, several in stills.items() for poses in several]
    pictured = {name for name, _ in known}
    known += [(name, poses) for name, poses in held if name not in pictured and name in (*LETTERS_OF_SHAPE, *RIVALS)]
    count, palms = len({name for name, _ in known}), usual_palms(stills)
    judge = LinearDiscriminantAnalysis("lsqr", 0.05, priors=np.full(count, 1 / count))

    def measures(named: Sequence[tuple[str, Floats]]) -> list[Floats]:
        return [np.median(fingering(facing_as(poses, palms[HANDSHAPE_OF["B"]])), axis=0) for _, poses in named]

    judge.fit(measures(known), [name for name, _ in known])
    agreed = judge.predict(measures(held)) == [name for name, _ in held]
    examples: Examples = defaultdict(list)
    for (name, poses), kept in zip(held, agreed, strict=True):
        for shape in (HANDSHAPE_OF[letter] for letter in LETTERS_OF_SHAPE.get(name, ()) if kept):
            backwards = turns_onto(poses, palms[shape])[:, 2, 2] < 0  # half a turn needs no depth either
            forwards = np.where(backwards[:, None, None], turned(poses, y=np.pi), poses)
            turns = turns_onto(forwards, palms[shape])
            if (facing := turns[:, 2, 2] > FURTHEST_TILT).any():
                examples[shape].append(upright(forwards, turns)[facing])
    return examples


def _held(clip: Clip) -> Floats:
    """A few poses from the middle of the sign."""
    frames = np.unique(np.linspace(clip.start, clip.end - 1, 11)[3:-3].astype(int))
    return poses_of(clip)[frames[clip.seen[0, frames]]] if clip.seen[0].any() else np.empty((0, 21, 3))


def steady_shapes(entries: Entries) -> dict[str, str]:
    """The signs whose entries all keep to one hand shape, and its name."""

    def shape(row: Mapping[str, str]) -> str:
        changes = any(row[column].startswith("1") for column in ("FlexionChange", "Compound", "FingerspelledLoanSign"))
        return "" if changes else row["Handshape"]

    found = {sign: set(map(shape, rows)) for sign, rows in entries.items()}
    return {sign: min(names) for sign, names in found.items() if len(names) == 1 and min(names)}
