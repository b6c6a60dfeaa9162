"""Measures the default recipe on the real camera corpora, and rewrites docs/camera-accuracy.md."""

from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks._trials import Figures, corpus, error, error_with_interval, folds, freely, shuffled, write_page
from calibration.evaluation.trials import try_takes
from phrasebook.grammar_file import read_jsgf
from recognizer.grammars.graph import single
from recognizer.training.pipeline import train
from tests.support.data import shared


def main(folder: Path) -> None:
    figures = Figures()
    for measure in (apartment, fusion, copycat, boston):
        measure(figures)
    write_page("camera-accuracy.md", figures)


def copycat(figures: Figures) -> None:
    grammar = read_jsgf(shared("corpora/copycat.jsgf"))
    by_signer = [try_takes(train(fold.training), fold.test, None, grammar) for fold in folds("copycat", "signer")]
    figures["copycat"] = error_with_interval(trial for trials in by_signer for trial in trials)
    figures["copycat_by_signer"] = ", ".join(map(error, by_signer))


def fusion(figures: Figures) -> None:
    trials = {"fused": [], "glove": [], "camera": []}
    for fold in folds("myo_kinect", "signer", 4):
        model = train(fold.training)
        for name, own in trials.items():
            test = (
                fold.test
                if name == "fused"
                else [replace(take, frames=take.frames.of_source(name)) for take in fold.test]
            )
            own += try_takes(model, test, None, single(model.signs))
    figures["myo_fused"] = error_with_interval(trials["fused"])
    figures["myo_glove"], figures["myo_camera"] = error(trials["glove"]), error(trials["camera"])


def apartment(figures: Figures) -> None:
    trials = []
    for fold in folds("asl_apartment", "signer", 5):
        model = train(fold.training)
        trials += try_takes(model, fold.test, None, single(model.signs))
    for name, within in (("apartment_first", 1), ("apartment_five", 5)):
        figures[name] = f"{mean(each.take.signs in each.translation.alternatives[:within] for each in trials):.1%}"


def boston(figures: Figures) -> None:
    training, test = ([take for take in corpus("boston104") if take.session == name] for name in ("train", "test"))
    model = train(training)
    figures["boston"], figures["boston_free"] = (
        error(try_takes(model, shuffled(test), None, None)),
        error(freely(model, shuffled(test))),
    )
