"""An endless supply of sentences of real signs and spelled words, as the letter network's input and targets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.base.letters.features import LETTER_HZ, letter_features
from recognizer.base.points import centres
from training.batches import grouped_by_length
from training.clips import CLIP_HZ, LOW, Clip
from training.sentences import MARGIN, RESTS, Reel
from training.spelling.examples import Pool
from training.spelling.labelled import SpelledClip, played
from training.spelling.words import RESTING, SIGNING, Piece, any_word
from training.views import filmed, restyled

PATTERNS = ("w", "w", "w", "w", "sw", "ws", "sws", "ww", "ss", "sss", "s")  # of words and signs
IDLE_SHARE, FLIPPED_SHARE, SLOW_CAMERA_SHARE = 0.08, 0.08, 0.35
SENTENCES_IN_A_ROUND, RESTYLING = 1500, 0.7


@dataclass(frozen=True, eq=False)
class Batch:
    shapes: Floats  # (features, rows, frames)
    places: Floats
    labels: Indices  # (rows, frames) a hand shape, RESTING or SIGNING
    starts: Floats  # (rows, frames)
    spelled: list[tuple[int, ...]]


class Sentences:
    def __init__(
        self,
        pool: Pool,
        words: Sequence[SpelledClip],
        signs: Sequence[Clip],
        rests: Floats,
        real_share: float,
        steady: Mapping[str, str],
    ) -> None:
        names = sorted(set(steady.values()))
        self._labels = {sign: SIGNING - 1 - names.index(name) for sign, name in steady.items()}
        self._pool, self._words, self._signs, self._rests, self._real_share = pool, words, signs, rests, real_share

    def batches(self, frames: int, rng: np.random.Generator) -> Iterator[Batch]:
        planning_rng = Random(int(rng.integers(2**32)))
        while True:
            made = (self.sentence(planning_rng.choice(PATTERNS), planning_rng) for _ in range(SENTENCES_IN_A_ROUND))
            yield from (batch_of(group, rng) for group in grouped_by_length(made, frames, planning_rng))

    def sentence(self, pattern: str, rng: Random) -> Piece:
        tempo = rng.lognormvariate(0.25, 0.25)
        slowest = 3.0 if pattern == "w" else 0.8
        pieces = [
            self._word(slowest, rng) if kind == "w" else self._sign(tempo, at == 0, at == len(pattern) - 1, rng)
            for at, kind in enumerate(pattern)
        ]
        rest = self._rests[rng.randrange(RESTS)]
        resting = [_idle(np.repeat(rest[None], rng.randint(1, 6), axis=0)) for _ in range(2)]
        pieces = [*resting[: rng.random() < 0.6], *pieces, *resting[: rng.random() < 0.6]]
        glided = pieces[:1]
        for piece in pieces[1:]:
            frames = rng.randint(2, 6 if len(pattern) > 1 else 12)
            glided += [
                _idle(np.linspace(glided[-1].hands[-1], piece.hands[0], frames + 2, dtype=np.float32)[1:-1]),
                piece,
            ]
        hands = np.concatenate([piece.hands for piece in glided])
        if rng.random() < 0.5:
            hands[rng.uniform(LOW, 2.0) < centres(hands.T)[1].T] = np.nan
        if pattern == "w" and rng.random() < 0.4:  # the other hand lies in view, or holds something
            hands[:, 1] = self._rests[rng.randrange(2 * RESTS), 1]
            if rng.random() < 0.3:
                return _idle(_mirrored(hands))
        if rng.random() < IDLE_SHARE and "s" not in pattern:
            return _idle(_mirrored(hands))
        shapes, starts = (np.concatenate(part) for part in zip(*((p.shapes, p.starts) for p in glided), strict=True))
        return Piece(hands, shapes, starts, tuple(shape for piece in pieces for shape in piece.spelled))

    def _word(self, slowest: float, rng: Random) -> Piece:
        if self._words and rng.random() < self._real_share:
            return rng.choice(self._words).piece(rng)
        return any_word(self._pool, rng, slowest)

    def _sign(self, tempo: float, first: bool, last: bool, rng: Random) -> Piece:
        clip = rng.choice(self._signs)
        start = max(clip.start - MARGIN * (first and rng.random() < 0.5), 0)
        end = (
            clip.end + MARGIN if last and rng.random() < 0.5 else clip.end - (clip.end - clip.start) * rng.random() / 4
        )
        frames = np.arange(start, min(end, clip.seen.shape[1], start + 2 * CLIP_HZ), CLIP_HZ / LETTER_HZ * tempo)
        hands = played(clip, frames)
        within = (frames >= clip.start) & (frames < clip.end)
        hands, label = (
            (_mirrored(hands), SIGNING) if rng.random() < IDLE_SHARE else (hands, self._labels.get(clip.sign, SIGNING))
        )
        return Piece(hands, np.where(within, label, RESTING), np.zeros(len(frames), np.float32))


def rests_of(clips: Sequence[Clip], rng: np.random.Generator) -> Floats:
    """Pairs of relaxed hands (2 x RESTS, 2, 21, 3): low ones, and then ones that may be anywhere."""
    reel = Reel(clips, rng)
    return reel.poses[2 * reel.firsts[-1] :].reshape(-1, 2, 3, 21).transpose(0, 1, 3, 2).copy()


def batch_of(sentences: Sequence[Piece], rng: np.random.Generator) -> Batch:
    frames = max(len(each) for each in sentences)
    shown = [np.minimum(np.arange(frames), len(each) - 1) for each in sentences]
    hands = np.stack([_as_filmed(each.hands[rows], rng) for each, rows in zip(sentences, shown, strict=True)])
    hands = np.ascontiguousarray(hands.transpose(4, 3, 2, 0, 1))
    tracks = filmed(restyled(hands, rng, RESTYLING), ~np.isnan(hands[0, 0]), rng, losing=0.15)
    flipped = rng.random(len(sentences)) < FLIPPED_SHARE  # as when a lone hand is taken for the other one
    tracks.hands[0, :, :, flipped] *= -1
    tracks.body[0, :, flipped] *= -1
    labels = np.stack([each.shapes[rows] for each, rows in zip(sentences, shown, strict=True)])
    starts = np.stack([np.pad(each.starts, (0, frames - len(each.starts))) for each in sentences]).astype(np.float32)
    return Batch(*letter_features(tracks), labels, starts, [each.spelled for each in sentences])


def _as_filmed(hands: Floats, rng: np.random.Generator) -> Floats:
    """A camera with fewer pictures a second misses some poses."""
    if rng.random() > SLOW_CAMERA_SHARE:
        return hands
    stride, frames = LETTER_HZ / rng.uniform(12, 18), np.arange(len(hands))
    taken = np.unique(np.append(np.arange(0, len(hands), stride).round().clip(0, frames[-1]), frames[-1])).astype(int)
    place = np.interp(frames, taken, np.arange(len(taken)))
    before, after = hands[taken[np.floor(place).astype(int)]], hands[taken[np.ceil(place).astype(int)]]
    return before + (after - before) * (place % 1).astype(np.float32)[:, None, None, None]


def _idle(hands: Floats) -> Piece:
    return Piece(hands, np.full(len(hands), RESTING), np.zeros(len(hands), np.float32))


def _mirrored(hands: Floats) -> Floats:
    return hands[:, ::-1] * np.array([-1, 1, 1], np.float32)
