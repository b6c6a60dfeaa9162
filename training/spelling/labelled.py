"""Real spelled words. No one has marked their letters, so they are model-labelled."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.handshapes import HANDSHAPE_OF, MOVING
from training.clips import CLIP_HZ, Clip
from training.spelling.examples import Examples
from training.spelling.poses import poses_of
from training.spelling.words import RESTING, Piece, start_bump

LEAST_CLEAR_FIT = -3.0  # the log probability from which a letter in a word is an example of its shape


@dataclass(frozen=True, eq=False)
class SpelledClip:
    clip: Clip
    letters: str
    edges: Floats  # (letters + 1,) in the clip's frames
    clearest: Floats  # (letters,) the frame that shows each best
    fits: Floats  # (letters,) and its log probability there

    def piece(self, rng: Random) -> Piece:
        """At another pace, and often only a part, lest the network learn the few words by heart."""
        first, end = 0, len(self.letters)
        if end > 2 and rng.random() < 0.4:
            first = rng.randint(0, end - 2)
            end = rng.randint(first + 2, end)
        edges = self.edges[first : end + 1]
        step = CLIP_HZ / LETTER_HZ * rng.lognormvariate(0.05, 0.25)
        frames = np.arange(edges[0] + rng.random(), edges[-1], step)
        shapes = np.array([*(HANDSHAPE_OF[letter] for letter in self.letters[first:end]), RESTING])
        starts = start_bump(frames / step / LETTER_HZ, edges[:-1, None] / step / LETTER_HZ).max(axis=0)
        hands = played(self.clip, frames)
        return Piece(hands, shapes[edges.searchsorted(frames, "right") - 1], starts, tuple(shapes[:-1].tolist()))


def played(clip: Clip, frames: Floats) -> Floats:
    """The hands (frames, 2, 21, 3) at these places between the clip's frames."""
    before = np.minimum(frames.astype(int), clip.seen.shape[1] - 1)
    after = np.minimum(before + 1, clip.seen.shape[1] - 1)
    hands = clip.hands.T
    between = hands[before] + (hands[after] - hands[before]) * (frames % 1).astype(np.float32)[:, None, None, None]
    between[~clip.seen.T[before]] = np.nan
    return between


def of_words(words: Iterable[SpelledClip]) -> Examples:
    examples: Examples = defaultdict(list)
    for word in words:
        poses = poses_of(word.clip)
        for letter, frame, fit in zip(word.letters, word.clearest.astype(int), word.fits, strict=True):
            if fit > LEAST_CLEAR_FIT and letter not in MOVING:
                examples[HANDSHAPE_OF[letter]].append(poses[max(frame - 1, 0) : frame + 2])
    return examples
