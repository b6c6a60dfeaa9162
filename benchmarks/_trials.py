"""What the accuracy pages share."""

import random
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from calibration.evaluation.splits import Fold, split
from calibration.evaluation.tally import FIRST_TAKES, Tally, Trial
from calibration.evaluation.trials import book_of_labels, try_takes
from calibration.exchange.tables import read_table
from device.data.takes import Take
from recognizer.grammars.graph import free
from recognizer.model import Model
from tests.support.data import shared

DOCS = Path(__file__).parents[1] / "docs"


@cache
def corpus(name: str) -> list[Take]:
    return read_table(shared(f"corpora/{name}.csv.gz"))


def folds(name: str, by: str, most: int | None = None) -> list[Fold]:
    return split(corpus(name), by, repeats=1, seed=0, most_folds=most)


def shuffled(takes: Iterable[Take]) -> list[Take]:
    takes = list(takes)
    return random.Random(0).sample(takes, len(takes))


def freely(model: Model, takes: Sequence[Take]) -> list[Trial]:
    return try_takes(model, takes, None, free(model.signs))


def with_book(model: Model, takes: Sequence[Take], phrases: Sequence[Take]) -> list[Trial]:
    """Every different label of `phrases` is a phrase of the book."""
    return try_takes(model, takes, book_of_labels(phrases), None)


def phrase_cells(trials: Iterable[Trial]) -> str:
    """For a row of a table: the takes, the right phrase in the first three, the right one first, and "not sure"."""
    result = Tally.of(trials).summary()
    return "{takes:,} | **{phrase_top_3:.1%}** | {phrase_top_1:.1%} | {rejected:.1%}".format(**result)


def error(trials: Iterable[Trial]) -> str:
    return f"{Tally.of(trials).sign_error:.2%}"


def error_with_interval(trials: Iterable[Trial]) -> str:
    tally = Tally.of(trials)
    low, high = tally.interval()
    return f"**{tally.sign_error:.2%}** ({100 * low:.1f} to {100 * high:.1f})"


def first_takes(trials: Iterable[Trial]) -> str:
    tally = Tally.of(trial for trial in trials if trial.turn < FIRST_TAKES)
    return f"{tally.sign_error:.1%} of {tally.signs} signs"


def write_page(name: str, figures: dict[str, str]) -> None:
    """Fill in the page's template, which lies beside this file."""
    template = (Path(__file__).parent / "pages" / name).read_text(encoding="utf-8")
    (DOCS / name).write_text(template.format(**figures), encoding="utf-8")


class Figures(dict[str, str]):
    """Shows each as it comes."""

    def __setitem__(self, name: str, figure: str) -> None:
        super().__setitem__(name, figure)
        print(f"  {name:<28}{figure}", flush=True)
