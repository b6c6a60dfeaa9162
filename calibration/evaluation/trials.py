"""Trains on one side of a fold and runs the device's own translator on the other."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from calibration.evaluation.splits import Fold
from calibration.evaluation.tally import Trial
from device.takes import NOT_SIGNING, Take
from phrasebook.book import Pattern, Phrasebook
from phrasebook.translator import Translator
from recognizer.grammars.graph import SignGraph
from recognizer.model import Model
from recognizer.training import train


def book_of_labels(takes: Sequence[Take]) -> Phrasebook:
    """Every different label as a phrase of its own. They are sorted, so that their order tells nothing."""
    labels = sorted({take.signs for take in takes} - {(NOT_SIGNING,)})
    return Phrasebook.of((" ".join(signs), signs) for signs in labels)


def run_fold(
    fold: Fold, book: Phrasebook, grammar_for: Callable[[Model], SignGraph | None], source: str | None = None
) -> list[Trial]:
    texts_of: defaultdict[Pattern, set[str]] = defaultdict(set)
    for phrase in book.phrases:
        for pattern in phrase.patterns:
            texts_of[pattern].add(phrase.text)
    model = train(fold.training, source)
    translator = Translator(model, book, grammar_for(model))
    return [Trial(take, translator.translate(take.frames), frozenset(texts_of[take.signs])) for take in fold.test]
