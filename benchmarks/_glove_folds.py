"""The takes of the glove tests that are not a plain split of a corpus."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from benchmarks._trials import corpus, folds, shuffled
from calibration.evaluation.splits import Fold
from calibration.evaluation.tally import FIRST_TAKES
from device.data.frames import Frames
from device.data.takes import Take

FIXED_LENGTHS, FIXED_REPEATS = (3, 5, 4, 5, 3, 4), 6
FRESH_STARTS = 5
REST_FRAMES = (6, 18)


def joined(parts: Sequence[Take]) -> Take:
    frames = Frames.joined([part.frames for part in parts])
    frames = replace(frames, times=np.arange(len(frames)) / parts[0].frames.rate_hz)
    return replace(parts[0], frames=frames, signs=tuple(sign for part in parts for sign in part.signs))


def long_sentences(takes: Iterable[Take]) -> Iterator[Take]:
    """Takes of one to three signs, end to end as sentences of four to eight."""
    rng, parts = random.Random(0), []
    least = rng.randint(4, 6)
    for take in takes:
        parts.append(take)
        if sum(len(part.signs) for part in parts) >= least:
            yield joined(parts)
            parts, least = [], rng.randint(4, 6)


def little_teaching_folds() -> list[Fold]:
    """One PenSLR signer's single signs, once each, and 32 of their phrases."""
    result = []
    for fold in folds("penslr", "signer"):
        singles = list({take.signs: take for take in fold.test if len(take.signs) == 1}.values())
        phrases = [take for take in fold.test if len(take.signs) > 1]
        result.append(Fold(fold.name, singles + phrases[:32], phrases[32:]))
    return result


def fixed_sentence_folds(with_rest: bool) -> Iterator[Fold]:
    """Six sentences, joined from PenSLR's single signs. Half of the signs occur in only one of them.

    Each signer who made every sign alone is left out in turn, with another six sentences each time.
    """
    singles = defaultdict(list)
    for take in corpus("penslr"):
        if len(take.signs) == 1:
            singles[take.signer, take.signs[0]].append(take)
    signs = sorted({sign for _, sign in singles})
    signers = sorted({signer for signer, _ in singles if all((signer, sign) in singles for sign in signs)})
    for left_out in signers:
        rng = random.Random(left_out)
        order = rng.sample(signs, len(signs)) + rng.sample(signs, sum(FIXED_LENGTHS) - len(signs))
        rng.shuffle(order)
        takes = [
            joined([(made := singles[signer, sign])[repeat % len(made)] for sign in order[first:end]])
            for signer in signers
            for first, end in pairwise(accumulate(FIXED_LENGTHS, initial=0))
            for repeat in range(FIXED_REPEATS)
        ]
        takes = _between_rests(takes) if with_rest else takes
        training = [take for take in takes if take.signer != left_out]
        yield Fold(left_out, training, shuffled(take for take in takes if take.signer == left_out))


def _between_rests(takes: Sequence[Take]) -> list[Take]:
    """PenSLR's takes are cut close. This puts one to three seconds of a simulated hanging arm at each end."""
    rng, channels = np.random.default_rng(0), takes[0].frames.channels
    readings = np.concatenate([take.frames.values for take in takes])
    hanging = [
        np.median(column) if "flex" in name else 9.7 * (name in ("acc_y", "gravity_y"))
        for name, column in zip(channels, readings.T, strict=True)
    ]

    def rested(take: Take) -> Take:
        values, pose = take.frames.values, rng.normal(hanging, 0.15 * readings.std(axis=0))
        before, after = (
            rng.normal(pose, 0.03 * readings.std(axis=0), (rng.integers(*REST_FRAMES), len(pose))) for _ in range(2)
        )
        values = np.vstack([before, (pose + values[0]) / 2, values, (pose + values[-1]) / 2, after])
        return replace(take, frames=Frames(channels, np.arange(len(values)) / take.frames.rate_hz, values))

    return list(map(rested, takes))


def fresh_starts(takes: Sequence[Take]) -> list[Take]:
    """Each signer's first takes, as several wearings of ten, so that a wearing's start is measured more than once."""
    by_signer = ([take for take in takes if take.signer == signer] for signer in sorted({t.signer for t in takes}))
    return [
        replace(take, session=f"start {number // FIRST_TAKES}")
        for own in by_signer
        for number, take in enumerate(own[: FRESH_STARTS * FIRST_TAKES])
    ]


def untaught_folds() -> Iterator[Fold]:
    """Every third day of Auslan left out, with another fifth of the signs untaught each time."""
    signs = sorted({take.signs for take in corpus("auslan")})
    for number, fold in enumerate(folds("auslan", "session")[::3]):
        untaught = set(signs[number::5])
        yield replace(fold, training=[take for take in fold.training if take.signs not in untaught])


def two_take_folds() -> list[Fold]:
    days = folds("auslan", "session")
    return [
        Fold(
            day.name, [take for each in others for take in {take.signs: take for take in each.test}.values()], day.test
        )
        for day, others in ((days[2], days[3:5]), (days[5], days[1:3]))
    ]
