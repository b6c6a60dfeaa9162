"""Gives a glove's model the examples from which it predicts the shipped signs that it was not taught."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from device.data.takes import NOT_SIGNING, Take, base_glosses
from recognizer.arrays import Floats, Indices
from recognizer.borrowing.predicting import LEAST_SIGNS, can_predict
from recognizer.decoder import HmmDecoder
from recognizer.features import FeatureSpec
from recognizer.grammars.graph import listed
from recognizer.model import Model
from recognizer.parts.examples import AFTER, BEFORE, Examples, Sensing
from recognizer.parts.shipped import shipped_parts
from recognizer.poses import calibrated
from recognizer.scoring.scorer import Scorer
from recognizer.training.sentences import trainable

REST_VARIANCE = 0.4  # of the levels, which have 1 over all frames
TAKES_OF_A_SIGN = 8  # the newest: more tell no more of its means


def with_borrowed(model: Model, takes: Sequence[Take]) -> Model:
    """The model has learned these takes already. It borrows nothing if its signs do not follow the shipped ones."""
    shipped = sum(shipped_parts().number_of(sign) is not None for sign in model.taught_signs)
    if model.inputs.has_camera or shipped < LEAST_SIGNS:
        return model
    examples = examples_of(model, takes)
    return replace(model, borrowed=examples if model.borrowed or can_predict(examples) else None)


def examples_of(model: Model, takes: Sequence[Take]) -> Examples:
    """With those that it has already.

    Takes may begin and end at rest, or hold nothing but signing. It is rest if it is much the same in every take.
    """
    trimmed = whole = model.borrowed or Examples.none(model.features)
    for signs, sensed, bounds in _aligned(model, trimmed.features, takes):
        trimmed = trimmed.with_take(signs, sensed, bounds)
        bounds[0, 0], bounds[-1, 1] = 0, len(sensed)
        whole = whole.with_take(signs, sensed, bounds)
    if model.borrowed:
        return trimmed if model.borrowed.counts[BEFORE] else whole
    resting = trimmed.variances[[BEFORE, AFTER], : len(trimmed.features.channels)].mean(axis=1)
    return trimmed if resting.min() < REST_VARIANCE else whole


def _aligned(
    model: Model, spec: FeatureSpec, takes: Sequence[Take]
) -> Iterator[tuple[tuple[str, ...], Floats, Indices]]:
    """The model itself finds each sign's first frame and its end."""
    sensing = Scorer((), (Sensing.of(spec),))
    for take in _enough(trainable(calibrated(takes, model.poses)[0])):
        label = base_glosses(take.signs)
        decoding = HmmDecoder(model, {"label": listed([label])}).begin(None)
        decoding.push(take.frames)
        sensed = sensing.observe(spec.extract(take.frames))[:, -2 * len(spec.channels) :]
        sensed = sensed[~np.isnan(sensed).any(axis=1)]
        if decoding.finish(1).best["label"] and len(sensed):
            bounds = np.rint((np.array(decoding.spans(label)) - take.frames.times[0]) * spec.rate_hz).astype(np.intp)
            firsts = np.minimum(bounds[:, 0], len(sensed) - 1)
            yield take.signs, sensed, np.column_stack([firsts, np.clip(bounds[:, 1], firsts + 1, len(sensed))])


def _enough(takes: Sequence[Take]) -> Iterator[Take]:
    counts: Counter[str] = Counter()
    for take in reversed(takes):
        if NOT_SIGNING not in take.signs and any(counts[sign] < TAKES_OF_A_SIGN for sign in take.signs):
            counts.update(take.signs)
            yield take
