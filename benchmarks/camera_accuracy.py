"""Measures the default recipe on the real camera corpora, and rewrites docs/camera-accuracy.md."""

from pathlib import Path

from benchmarks._trials import (
    Figures,
    corpus,
    error,
    error_with_interval,
    folds,
    freely,
    phrase_cells,
    shuffled,
    with_book,
    write_page,
)
from calibration.evaluation.tally import Tally
from calibration.evaluation.trials import try_takes
from phrasebook.grammar_file import read_jsgf
from recognizer.training.pipeline import train
from tests.support.data import shared


def main(folder: Path) -> None:
    figures = Figures()
    for measure in (copycat, apartment, boston):
        measure(figures)
    write_page("camera-accuracy.md", figures)


def copycat(figures: Figures) -> None:
    grammar = read_jsgf(shared("corpora/copycat.jsgf"))
    by_signer, listed = [], []
    for fold in folds("copycat", "signer"):
        model = train(fold.training)
        by_signer.append(try_takes(model, fold.test, None, grammar))
        listed += with_book(model, fold.test, corpus("copycat"))
    figures["copycat_phrases"] = phrase_cells(listed)
    figures["copycat"] = error_with_interval(trial for trials in by_signer for trial in trials)
    figures["copycat_by_signer"] = ", ".join(map(error, by_signer))


def apartment(figures: Figures) -> None:
    trials = []
    for fold in folds("asl_apartment", "signer", 5):
        trials += with_book(train(fold.training), fold.test, corpus("asl_apartment"))
    figures["apartment_phrases"] = phrase_cells(trials)
    figures["apartment_five"] = f"{Tally.of(trials).summary()['phrase_top_5']:.1%}"


def boston(figures: Figures) -> None:
    training, test = ([take for take in corpus("boston104") if take.session == name] for name in ("train", "test"))
    model = train(training)
    figures["boston"], figures["boston_free"] = (
        error(try_takes(model, shuffled(test), None, None)),
        error(freely(model, shuffled(test))),
    )
