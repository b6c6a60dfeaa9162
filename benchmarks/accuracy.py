"""Measures the default recipe on the real glove corpora, and rewrites docs/accuracy.md.

`python -m benchmarks.accuracy NAME...` runs only those tests. The others keep the figures in pages/accuracy.json.
"""

import json
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks._glove_folds import (
    fixed_sentence_folds,
    fresh_starts,
    little_teaching_folds,
    long_sentences,
    two_take_folds,
    untaught_folds,
)
from benchmarks._trials import (
    Figures,
    corpus,
    error,
    error_with_interval,
    first_takes,
    folds,
    freely,
    phrase_cells,
    shuffled,
    with_book,
    write_page,
)
from calibration.evaluation.splits import split
from calibration.evaluation.tally import FIRST_TAKES, Tally
from calibration.evaluation.trials import try_takes
from calibration.exchange.tables import read_table
from device.data.channels import CAMERA, GLOVE
from device.data.takes import NOT_SIGNING, Take
from recognizer.grammars.graph import listed
from recognizer.model import Model
from recognizer.recipe import Recipe
from recognizer.training.adaptation import adapt
from recognizer.training.pipeline import train
from tests.support.commands import output
from tests.support.data import shared

MEASURED = Path(__file__).parent / "pages" / "accuracy.json"
STUCK_TAKES = 30


@cache
def penslr_models() -> list[tuple[Model, list[Take]]]:
    """For each signer, a model of the others, and that signer's takes."""
    return [(train(fold.training), fold.test) for fold in folds("penslr", "signer")]


def penslr(figures: Figures) -> None:
    trials, long, listed_trials = [], [], []
    for model, test in penslr_models():
        trials += freely(model, test)
        long += freely(model, list(long_sentences(test)))
        listed_trials += with_book(model, test, corpus("penslr"))
    figures["penslr_phrases"] = phrase_cells(listed_trials)
    figures["penslr"], figures["penslr_first"] = error_with_interval(trials), first_takes(trials)
    figures["penslr_long"], figures["penslr_long_first"] = error_with_interval(long), first_takes(long)


def little_teaching(figures: Figures) -> None:
    trials = [
        trial
        for fold in little_teaching_folds()
        for trial in freely(train(fold.training), list(long_sentences(fold.test)))
    ]
    figures["few"], figures["few_first"] = error_with_interval(trials), first_takes(trials)


def auslan(figures: Figures) -> None:
    days, listed_trials = [], []
    for fold in folds("auslan", "session"):
        model = train(fold.training)
        days.append(freely(model, fold.test))
        listed_trials += with_book(model, fold.test, corpus("auslan"))
    figures["auslan_phrases"] = phrase_cells(listed_trials)
    trials, errors = [trial for day in days for trial in day], [Tally.of(day).sign_error for day in days]
    figures["auslan"], figures["auslan_first"] = error_with_interval(trials), first_takes(trials)
    figures["auslan_typical"], figures["auslan_worst"] = f"{median(errors):.2%}", f"{max(errors):.1%}"


def dataglove(figures: Figures) -> None:
    trials, starts, listed_trials = [], [], []
    for fold in folds("dataglove", "signer", 5):
        model = train(fold.training)
        trials += freely(model, fold.test)
        starts += freely(model, fresh_starts(fold.test))
        listed_trials += with_book(model, fold.test, corpus("dataglove"))
    figures["dataglove_phrases"] = phrase_cells(listed_trials)
    figures["dataglove"], figures["dataglove_first"] = error_with_interval(trials), first_takes(starts)
    figures["dataglove_words"] = error(trial for trial in trials if len(trial.take.signs[0]) > 1)
    figures["dataglove_letters"] = error(trial for trial in trials if len(trial.take.signs[0]) == 1)


def fixed_sentences(figures: Figures) -> None:
    for name, with_rest in (("fixed", False), ("rested", True)):
        trials, with_bigram = [], []
        for fold in fixed_sentence_folds(with_rest):
            model = train(fold.training)
            trials += freely(model, fold.test)
            with_bigram += try_takes(model, fold.test, None, None)
        tally = Tally.of(trials)
        figures[name], figures[f"{name}_bigram"] = error(trials), error(with_bigram)
        figures[f"{name}_kinds"] = f"{tally.deletions}, {tally.substitutions} and {tally.insertions} of {tally.signs}"


def untaught(figures: Figures) -> None:
    rejected = {True: [], False: []}
    for fold in untaught_folds():
        model = train(fold.training)
        for trial in freely(model, fold.test):
            rejected[model.signs.issuperset(trial.take.signs)].append(trial.translation.rejected)
    figures["taught_rejected"], figures["untaught_rejected"] = (f"{mean(rejected[kind]):.1%}" for kind in (True, False))


def fusion(figures: Figures) -> None:
    for name, source in (("fused", None), ("camera", CAMERA), ("armbands", GLOVE)):
        halves = folds("myo_kinect", "signer", 2)
        figures[name] = error(trial for fold in halves for trial in freely(train(fold.training, source), fold.test))


def stuck_sensor(figures: Figures) -> None:
    """Each finger in turn sticks at its greatest reading for a while. The same takes follow with and without that."""
    results = {"usual": [], "while": [], "after": []}
    for finger, (model, test) in enumerate(penslr_models()):
        column = test[0].frames.channels.index(f"flex_{finger}")
        takes = test[: STUCK_TAKES + 2 * FIRST_TAKES]
        reading = np.quantile(np.concatenate([take.frames.values[:, column] for take in takes]), 0.99)
        stuck = [_stuck(take, column, reading) for take in takes[FIRST_TAKES:-FIRST_TAKES]]
        trials = freely(model, [*takes[:FIRST_TAKES], *stuck, *takes[-FIRST_TAKES:]])
        results["usual"] += freely(model, takes)[-FIRST_TAKES:]
        results["while"] += trials[FIRST_TAKES:-FIRST_TAKES]
        results["after"] += trials[-FIRST_TAKES:]
    for name, trials in results.items():
        figures[f"stuck_{name}"] = f"{Tally.of(trials).right_sentences} of {len(trials)}"


def _stuck(take: Take, column: int, reading: float) -> Take:
    values = take.frames.values.copy()
    values[:, column] = reading
    return replace(take, frames=replace(take.frames, values=values))


def adapting(figures: Figures) -> None:
    before, after = [], []
    for model, test in penslr_models():
        lesson = [take for take in test if len(take.signs) > 1][:20]
        others = [take for take in test if take not in lesson][:50]
        before += freely(model, others)
        after += freely(adapt(model, lesson), others)
    figures["unadapted"], figures["adapted"] = error(before), error(after)


def classic(figures: Figures) -> None:
    takes = [take for take in corpus("penslr") if take.signer == "s1"]
    grammar, constrained, unconstrained = listed({take.signs for take in takes}), [], []
    for fold in split(takes, "random", repeats=21, seed=0):
        model = train(fold.training)
        constrained += try_takes(model, fold.test, None, grammar)
        unconstrained += freely(model, fold.test)
    figures["classic_takes"] = str(len(takes))
    for name, trials in (("classic_grammar", constrained), ("classic_free", unconstrained)):
        figures[name] = f"{1 - Tally.of(trials).sign_error:.2%}"


def parts(figures: Figures) -> None:
    tied = {"streams": True, "subunits": (24, 256)}
    recipes = {"one": Recipe(encoders=0), "tied": Recipe(encoders=0, **tied), "usual": Recipe(), "all": Recipe(**tied)}
    tests = {
        "few": [replace(fold, test=fold.test[:200]) for fold in little_teaching_folds()],
        "auslan": two_take_folds(),
    }
    for test, test_folds in tests.items():
        for name, recipe in recipes.items():
            trials = [trial for fold in test_folds for trial in freely(train(fold.training, recipe=recipe), fold.test)]
            figures[f"{test}_{name}"] = error(trials)


def echosign(figures: Figures) -> None:
    takes = _imported("logs/echosign/phrases")
    rest = [take for take in takes if take.signs == (NOT_SIGNING,)]
    signing, trials = [take for take in takes if take not in rest], []
    for first in range(5):
        test = signing[first::5]
        model = train([take for take in signing if take not in test])
        trials += with_book(model, shuffled(test + rest[first::5]), signing)
    figures["echosign_phrases"] = phrase_cells(trials)
    figures["echosign_rest"] = f"{Tally.of(trials).summary()['not_signing_rejected']:.0%}"


def fiu(figures: Figures) -> None:
    """Each sign was recorded in runs of ten seconds. Every third run is left out in turn."""
    takes = sorted(_imported("logs/fiu/new", "--rate", "2", "--take-seconds", "10"), key=lambda take: take.name)
    trials = []
    for first in range(3):
        test = takes[first::3]
        trials += with_book(train([take for take in takes if take not in test]), shuffled(test), takes)
    figures["fiu_phrases"] = phrase_cells(trials)


def _imported(logs: str, *options: str) -> list[Take]:
    with tempfile.TemporaryDirectory() as folder:
        output("import", shared(logs), *options, "--out", table := Path(folder) / "takes.csv")
        return shuffled(read_table(table))


TESTS = {
    test.__name__: test
    for test in (
        *(penslr, little_teaching, auslan, dataglove, fixed_sentences, untaught, fusion),
        *(stuck_sensor, adapting, classic, parts, echosign, fiu),
    )
}


def measure(names: list[str]) -> None:
    if unknown := set(names) - set(TESTS):
        sys.exit(f"No test is named {unknown.pop()}. There are: {', '.join(TESTS)}")
    for name in names or TESTS:
        TESTS[name](figures := Figures())
        figures = json.loads(MEASURED.read_text(encoding="utf-8")) | figures
        MEASURED.write_text(json.dumps(figures, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    write_page("accuracy.md", figures)


def main(_: Path) -> None:
    measure([])


if __name__ == "__main__":
    measure(sys.argv[1:])
