"""Measures what a glove that is not as taught costs, on real recordings that are altered to stand for one."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks._trials import corpus
from calibration.exchange.tables import write_table
from device.data.frames import Floats
from device.data.takes import POSE_PREFIX, Take
from recognizer.model import Model
from recognizer.model_file import save_model
from recognizer.training.pipeline import train
from tests.support import commands
from tests.support.mismatches import changed, exchanged, places, reordered, scaled, swapped

TAKES = 60
# The sessions that teach the model, the stride through their takes, and the new sessions.
SPLITS = {
    "penslr": (("s1", "s2", "s3"), 2, ("s4", "s5")),
    "dataglove": (tuple(f"s{number:02}" for number in range(1, 13)), 4, ("s16", "s19")),
    "auslan": (("day5", "day6", "day7"), 1, ("day3", "day4")),
}
AS_TAUGHT, SWAPPED_POSES = "as taught", "poses swapped"
Change = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Outcome:
    wrong: float
    sure_and_wrong: float
    not_sure: float
    told: bool  # that the glove is not as taught, at any take


def main(folder: Path) -> None:
    for name, (taught_on, stride, tried_on) in SPLITS.items():
        model = train([take for take in corpus(name) if take.session in taught_on][::stride])
        new = wearings_of([take for take in corpus(name) if take.session in tried_on])
        for checked in (False, True):
            print(f"\n{name}, {'with' if checked else 'without'} a fit check")
            show(measure(model, new, checked, folder))


def show(outcomes: dict[str, list[Outcome]]) -> None:
    print(f"  {'':<28}sure and wrong (worst)   wrong  not sure  told")
    for kind, each in outcomes.items():
        worst = max(outcome.sure_and_wrong for outcome in each)
        wrong, both, unsure = np.mean([(one.wrong, one.sure_and_wrong, one.not_sure) for one in each], axis=0)
        told = f"{sum(outcome.told for outcome in each)}/{len(each)}"
        print(f"  {kind:<28}{both:>14.1%} ({worst:>5.0%}){wrong:>8.1%}{unsure:>10.1%}{told:>6}", flush=True)


def wearings_of(takes: Sequence[Take]) -> list[list[Take]]:
    wearings = defaultdict(list)
    for take in takes:
        wearings[take.wearing].append(replace(take, frames=take.frames.of_source("glove")))
    return [random.Random(0).sample(each, len(each)) for each in wearings.values()]


def measure(model: Model, wearings: list[list[Take]], checked: bool, folder: Path) -> dict[str, list[Outcome]]:
    """Through `handsay recognize`."""
    commands.share_process = True
    model, cases = cases_of(model, wearings, checked)
    save_model(model, folder / "model")
    outcomes = defaultdict(list)
    for kind, takes in cases:
        write_table([replace(take, name=f"t{at}") for at, take in enumerate(takes)], folder / "takes.parquet")
        results = commands.objects(
            "recognize", folder / "takes.parquet", "--model", folder / "model", "--grammar", "free"
        )
        outcomes[kind].append(outcome_of(takes, [(each["signs"], each["rejected"], each["glove"]) for each in results]))
    return outcomes


def outcome_of(takes: Sequence[Take], results: Sequence[tuple[Sequence[str], bool, str]]) -> Outcome:
    signed = [(take, *result) for take, result in zip(takes, results, strict=True) if not take.pose]
    wrong, rejected = np.array([(tuple(signs) != take.signs, rejected) for take, signs, rejected, _ in signed]).T
    return Outcome(wrong.mean(), (wrong & ~rejected).mean(), rejected.mean(), any(said for *_, said in signed))


def cases_of(model: Model, wearings: list[list[Take]], checked: bool) -> tuple[Model, list[tuple[str, list[Take]]]]:
    signs = pose_signs(wearings, model) if checked else {}
    poses = [[stand_in_pose(wearing[::-1], pose, sign) for pose, sign in signs.items()] for wearing in wearings]
    cases = []
    for number, (own, wearing) in enumerate(zip(poses, wearings, strict=True)):
        takes = [*own, *wearing[:TAKES]]
        cases += [(kind, changed(takes, change)) for kind, change in mismatches(model, number).items()]
        if checked:
            cases.append((SWAPPED_POSES, [*swapped(own), *wearing[:TAKES]]))
    return replace(model, poses={pose: middle_of(model, sign) for pose, sign in signs.items()}), cases


def pose_signs(wearings: list[list[Take]], model: Model) -> dict[str, str]:
    """No corpus has a fit check, so the middles of the two signs that differ most in the fingers stand in for one."""
    alone = set.intersection(*({take.signs for take in wearing} for wearing in wearings))
    middles = {signs[0]: np.array([*middle_of(model, signs[0]).values()]) for signs in sorted(alone) if len(signs) == 1}
    channels, scale = model.features.channels, model.features.scale
    weights = np.where(np.isin(range(len(channels)), places(channels, "flex")), 1, 0.1) / scale
    pair = max(combinations(middles, 2), key=lambda two: np.abs(middles[two[0]] - middles[two[1]]) @ weights)
    return dict(zip(("FLAT", "FIST"), pair, strict=True))


def middle_of(model: Model, sign: str) -> dict[str, float]:
    spec, states = model.features, model.topology.chains[sign][:-1]
    levels = np.median(model.levels.means[states], axis=0)[: len(spec.channels)]
    return dict(zip(spec.channels, (spec.centre + spec.scale * levels).tolist(), strict=True))


def stand_in_pose(takes: Sequence[Take], pose: str, sign: str) -> Take:
    take = next(take for take in takes if take.signs == (sign,))
    frames = take.frames[len(take.frames) // 6 : len(take.frames) * 2 // 3]
    return replace(take, frames=frames, signs=(POSE_PREFIX + pose,))


def mismatches(model: Model, seed: int) -> dict[str, Change]:
    """Those that this glove can have. Which columns and which axis are at fault changes with the seed."""
    channels, rng = model.features.channels, np.random.default_rng(seed)
    count, axis = len(channels), "xyz"[seed % 3]
    fingers, gyro = places(channels, "flex"), places(channels, "gyro")
    vectors = [at for at in places(channels, "_[xyz]$") if at not in gyro]
    along = {each: [at for at in vectors if channels[at].endswith(each)] for each in "xyz"}
    mirror = scaled(along["x"] + [at for at in gyro if not channels[at].endswith("x")], -1)
    angles = scaled(places(channels, "roll|yaw"), -1, 1)
    crossed = exchanged(count, places(channels, "^left"), places(channels, "^right"))
    found = {
        AS_TAUGHT: reordered(np.arange(count)),
        "columns shuffled": reordered(rng.permutation(count)),
        "columns shifted": reordered(np.roll(np.arange(count), 1 + seed)),
        "two axes exchanged": exchanged(count, along[axis], along["xyz"[seed % 3 - 1]]),
        "one axis mirrored": scaled(along[axis], -1),
        "every axis mirrored": scaled(vectors + gyro, -1),
        "the other hand": lambda values: crossed(angles(mirror(values))),
        "motion in other units": scaled(vectors, 9.81 if seed % 2 else 1 / 9.81),
    }
    if gyro:
        found["turns in degrees"] = scaled(gyro, 57.3)
    if fingers:
        hand, full = fingers[-5:], 1 if model.features.scale[fingers].max() < 1 else 1023
        found["fingers in reverse order"] = exchanged(count, hand[:2], hand[:2:-1])
        found["two fingers exchanged"] = exchanged(count, [hand[seed % 4]], [hand[seed % 4 + 1]])
        found["fingers fall as they bend"] = scaled(fingers, -1, full)
        found["fingers in other units"] = scaled(fingers, 4)
    return found
