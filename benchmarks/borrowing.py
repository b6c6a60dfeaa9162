"""Signs that were never made in the glove: each signer teaches half of DataGlove's 40 once, and signs all of them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks._timing import show
from benchmarks._trials import corpus
from device.data.takes import Take
from phrasebook.translator import Translator
from recognizer.base.model import load_base_model
from recognizer.borrowing.choosing import most_telling
from recognizer.grammars.graph import single
from recognizer.learning import QUICK, adapt
from recognizer.models import AnyModel
from recognizer.recipe import USUAL

REPORTED = [f"s{number}" for number in range(11, 21)]  # the first ten chose the settings
TAUGHT, FEW, TESTED = 20, 10, 60


def places(model: AnyModel, takes: Sequence[Take], among: Sequence[str]) -> list[tuple[int, bool]]:
    """Where the right sign is listed, from 0, and whether the take is "not sure"."""
    if not model.signs.issuperset(among):
        return [(len(among), True)] * len(takes)
    results = Translator(model, None, single(among)).translate_in_turn(takes)
    return [((*result.alternatives, take.signs).index(take.signs), result.rejected) for take, result in results]


def trial(takes: Sequence[Take], seed: str) -> dict[str, list[tuple[int, bool]]]:
    rng = random.Random(seed)
    takes, signs = rng.sample(takes, len(takes)), sorted({take.signs[0] for take in takes})
    rng.shuffle(signs)
    taught, others, examples = signs[:TAUGHT], signs[TAUGHT:], {take.signs[0]: take for take in takes}
    unseen = [take for take in takes if take.signs[0] in others][:TESTED]
    again = [take for take in takes if take.signs[0] in taught and take not in examples.values()][:TESTED]
    # Where no taught sign is searched, the encoders of the usual recipe have no say.
    model, any_few, best_few = (
        adapt(load_base_model(), [examples[sign] for sign in lesson], recipe=recipe)
        for lesson, recipe in ((taught, USUAL), (taught[:FEW], QUICK), (most_telling(taught, (), FEW), QUICK))
    )
    among_all = places(model, [take for pair in zip(unseen, again, strict=True) for take in pair], signs)
    return {
        "never made, among those 20": places(model, unseen, others),
        "the same after 10 signs taken at random": places(any_few, unseen, others),
        "the same after the 10 most telling": places(best_few, unseen, others),
        "never made, among all 40": among_all[::2],
        "taught, among all 40": among_all[1::2],
        "taught, among those 20": places(model, again, taught),
    }


def main(_: Path) -> None:
    takes = [
        replace(take, signs=("THANK-YOU",)) if take.signs == ("THANKYOU",) else take for take in corpus("dataglove")
    ]
    found = defaultdict(list)
    for signer in REPORTED:
        for name, results in trial([take for take in takes if take.signer == signer], f"{signer} 0").items():
            found[name].append(results)
    for name, trials in found.items():
        place, doubted = np.moveaxis(np.array(trials), -1, 0)
        show(f"{name}: first", 100 * np.mean(place == 0), "%")
        show("  for the worst signer", 100 * np.mean(place == 0, axis=1).min(), "%")
        show("  for the best signer", 100 * np.mean(place == 0, axis=1).max(), "%")
        show("  in three", 100 * np.mean(place < 3), "%")
        show("  wrong, and not marked", 100 * np.mean((place > 0) & (doubted == 0)), "%")
