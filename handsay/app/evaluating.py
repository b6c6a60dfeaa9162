"""Cross-validation, from the names of its options."""

from collections.abc import Sequence

from calibration.evaluation.report import Report
from calibration.evaluation.splits import split
from calibration.evaluation.trials import book_of_labels, run_fold
from device.data.errors import HandsayError
from device.data.takes import Take
from handsay.app.inputs import GrammarChoice, ProgressBars, grammar_named
from phrasebook.book import Phrasebook
from recognizer.grammars.graph import SignGraph
from recognizer.recipe import Recipe
from recognizer.training.sentences import trainable
from recognizer.training.stills import with_stills_held


def cross_validate(
    takes: Sequence[Take],
    by: str,
    *,
    repeats: int,
    most_folds: int | None,
    seed: int,
    grammar: GrammarChoice,
    book: Phrasebook | None,
    book_name: str,
    source: str | None,
    recipe: Recipe,
    progress: ProgressBars,
) -> Report:
    """With no book, each different label is a phrase."""
    if most_folds and by == "random":
        raise HandsayError("folds are groups of signers or sessions: split by one of those, or give repeats instead")
    labelled, poses = trainable(with_stills_held(takes)), [take for take in takes if take.pose]
    folds = split(labelled, by, repeats, seed, most_folds)
    if grammar == "letters":
        raise HandsayError("evaluate takes no letters grammar: use ngram or free")
    grammar = grammar or (None if book else "ngram")
    grammar_for = grammar_named(grammar, {sign for take in labelled for sign in take.signs})
    phrases = book or book_of_labels(labelled)
    trials = {
        fold.name: run_fold(fold, phrases, grammar_for, source, poses, recipe) for fold in progress("Folds")(folds)
    }
    return Report(
        by,
        "given" if isinstance(grammar, SignGraph) else str(grammar or "phrasebook"),
        book_name if book else "the takes' own labels",
        trials,
    )
