"""Trains an encoder to tell aligned states apart: a multi-layer perceptron, by AdamW."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.recipe import Recipe
from recognizer.scoring.encoder import Perceptron
from recognizer.training.augmentation import Augmenter

WARM_UP_STEPS = 100


class PerceptronTrainer:
    """`classes` gives each state's output: its own, unless there are too many."""

    def __init__(self, augmenter: Augmenter, classes: Indices, recipe: Recipe, steps: int) -> None:
        self._augmenter, self._classes, self._recipe, self._steps, self._step = augmenter, classes, recipe, steps, 0
        width = len(augmenter.input.context) * len(augmenter.input.columns)
        self._layers = [
            np.vstack([augmenter.normal(inputs, outputs) / inputs**0.5, np.zeros(outputs)], dtype=np.float32)
            for inputs, outputs in pairwise((width, *recipe.hidden, recipe.encoded, int(classes.max()) + 1))
        ]
        self._means, self._squares = ([np.zeros_like(layer) for layer in self._layers] for _ in range(2))
        self._dropped_below = NormalDist().inv_cdf(recipe.dropout) if recipe.dropout else None

    @property
    def encoder(self) -> Perceptron:
        return Perceptron(self._augmenter.input, tuple(layer.copy() for layer in self._layers[:-1]))

    def train(self, frames: Indices, states: Indices, steps: int) -> None:
        """On these frames, drawing rare states more often than their share."""
        augmenter, recipe, targets = self._augmenter, self._recipe, self._classes[states]
        frames = augmenter.present(frames)
        cumulative = np.cumsum(np.bincount(targets[frames])[targets[frames]] ** -0.5)
        for _ in range(steps):
            batch = frames[cumulative.searchsorted(augmenter.rng.random(recipe.batch) * cumulative[-1])]
            windows = augmenter.windows(batch)
            masks = [self._mask(size) for size in recipe.hidden]
            self._step += 1
            rate = recipe.learning_rate * min(1, self._step / WARM_UP_STEPS) * (1 - self._step / (self._steps + 1))
            for number, gradient in enumerate(
                gradients(self._layers, windows, masks, targets[batch], recipe.label_smoothing)
            ):
                self._update(number, gradient, rate)

    def _mask(self, size: int) -> Floats:
        if self._dropped_below is None:
            return np.ones(1, np.float32)
        kept = self._augmenter.normal(self._recipe.batch, size) > self._dropped_below
        return kept * np.float32(1 / (1 - self._recipe.dropout))

    def _update(self, number: int, gradient: Floats, rate: float) -> None:
        layer, mean, square = self._layers[number], self._means[number], self._squares[number]
        gradient += 1e-9  # a dead unit's averages would decay into denormal numbers, which are very slow
        mean *= 0.9
        mean += gradient
        square *= 0.99
        square += np.square(gradient, out=gradient)
        change = np.divide(mean, np.sqrt(square, out=gradient) + 1e-5, out=gradient)
        change *= rate
        layer *= 1 - rate * self._recipe.weight_decay
        layer -= change


def gradients(
    layers: Sequence[Floats], inputs: Floats, masks: Sequence[Floats], targets: Indices, smoothing: float
) -> list[Floats]:
    """Of the summed cross-entropy against smoothed labels, for each layer.

    Each of the first layers is rectified and then multiplied by its dropout mask. Those without a mask are linear.
    """
    values, gates = [inputs], []
    for number, layer in enumerate(layers):
        output = values[-1] @ layer[:-1]
        output += layer[-1]
        if number < len(masks):
            gates.append(masks[number] * (output > 0))
            output *= gates[-1]
        values.append(output)
    error = np.exp(np.maximum(output - output.max(axis=1, keepdims=True), -20))  # less would be denormal, and slow
    error /= error.sum(axis=1, keepdims=True)
    error -= smoothing / error.shape[1]
    error[np.arange(len(targets)), targets] -= 1 - smoothing
    found = []
    for number in reversed(range(len(layers))):
        found.append(np.vstack([values[number].T @ error, error.sum(axis=0)]))
        if number:
            error = error @ layers[number][:-1].T
        if 0 < number <= len(gates):
            error *= gates[number - 1]
    return found[::-1]
