"""Trains on one side of a fold and runs the device's own translator on the other."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from calibration.evaluation.splits import Fold
from calibration.evaluation.tally import Trial
from device.takes import NOT_SIGNING, Take, base_glosses
from phrasebook.book import Pattern, Phrasebook
from phrasebook.translator import Translator
from recognizer.grammars.graph import SignGraph
from recognizer.model import Model
from recognizer.training.recipe import train


def book_of_labels(takes: Sequence[Take]) -> Phrasebook:
    """Every different label as a phrase of its own. They are sorted, so that their order tells nothing."""
    labels = sorted({base_glosses(take.signs) for take in takes} - {(NOT_SIGNING,)})
    return Phrasebook.of((" ".join(signs), signs) for signs in labels)


def run_fold(
    fold: Fold,
    book: Phrasebook,
    grammar_for: Callable[[Model], SignGraph | None],
    source: str | None = None,
    poses: Sequence[Take] = (),
) -> list[Trial]:
    texts_of: defaultdict[Pattern, set[str]] = defaultdict(set)
    for phrase in book.phrases:
        for pattern in phrase.patterns:
            texts_of[pattern].add(phrase.text)
    trained_wearings = {take.wearing for take in fold.training}
    model = train([*(pose for pose in poses if pose.wearing in trained_wearings), *fold.training], source)
    results = Translator(model, book, grammar_for(model)).translate_in_turn([*poses, *fold.test])
    return [
        Trial(take, result, frozenset(texts_of[base_glosses(take.signs)])) for take, result in results if not take.pose
    ]
