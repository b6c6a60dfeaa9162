"""The recognizer as a scikit-learn classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from device.data.errors import HandsayError
from device.data.takes import Take
from handsay.api.arguments import signs_of
from handsay.api.grammars import grammar_of
from handsay.api.models import train
from handsay.api.takes import column_names, take_from_array
from recognizer.recipe import Recipe


class SignClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """X is takes, or arrays of (frames, channels) at `rate_hz`, of any lengths. y is a label for each.

    A label of several glosses is a sentence, and shares its signs with the others. Each take is recognised by itself,
    so that its answer does not depend on the order of X.
    """

    def __init__(
        self, recipe: Recipe | None = None, rate_hz: float = 50.0, channels: Sequence[str] | None = None
    ) -> None:
        self.recipe, self.rate_hz, self.channels = recipe, rate_hz, channels

    def fit(self, X: Iterable[Take | ArrayLike], y: ArrayLike) -> Self:
        given, labels = self._takes(X, None), np.asarray(y, object)
        if not given or labels.shape != (len(given),) or any(np.ndim(label) for label in labels):
            raise HandsayError(f"y must have one text or number for each of the {len(given)} takes, as in 'RENT PAY'")
        self.channels_ = given[0].frames.channels
        self.classes_, numbers = np.unique(np.asarray(y), return_inverse=True)
        sentences = _sentences_for(self.classes_)
        self.class_of_ = {sentence: number for number, sentence in enumerate(sentences)}
        self.commonest_ = int(np.bincount(numbers).argmax())
        takes = [replace(take, signs=sentences[number]) for take, number in zip(given, numbers, strict=True)]
        self.model_ = train(takes, self.recipe)
        return self

    def predict(self, X: Iterable[Take | ArrayLike]) -> NDArray[Any]:
        """A take that is too short for any label gets the commonest."""
        check_is_fitted(self)
        grammar = grammar_of(filter(set(self.model_.signs).issuperset, self.class_of_))  # a label's takes may be empty
        found = (self.model_.recognize(take, grammar).signs for take in self._takes(X, self.channels_))
        return self.classes_[[self.class_of_.get(signs, self.commonest_) for signs in found]]

    def _takes(self, X: Iterable[Take | ArrayLike], fitted: Sequence[str] | None) -> list[Take]:
        def from_array(values: ArrayLike) -> Take:
            channels = (column_names(values) or fitted) if self.channels is None else self.channels
            return take_from_array(values, channels, rate_hz=self.rate_hz)

        return [each if isinstance(each, Take) else from_array(each) for each in X]


def _sentences_for(classes: NDArray[Any]) -> list[tuple[str, ...]]:
    """Glosses are replaced by numbered ones, since a label such as NOT-SIGNING means something to the recognizer."""
    labels = [signs_of(str(label)) for label in classes]
    if len(set(labels)) < len(labels) or not all(labels):  # they differ only in letter case, or one is empty
        labels = [(str(number),) for number in range(len(labels))]
    numbers: dict[str, int] = {}
    return [tuple(f"SIGN{numbers.setdefault(sign, len(numbers))}" for sign in label) for label in labels]
