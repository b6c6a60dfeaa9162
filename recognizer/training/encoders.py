"""Trains an encoder to tell aligned states apart: a multi-layer perceptron, by AdamW."""

from itertools import pairwise

import numpy as np

from recognizer.arrays import Floats, Indices
from recognizer.scoring.encoder import CONTEXT, Encoder
from recognizer.training.augmentation import Augmenter
from recognizer.training.sentences import Sentences

HIDDEN, ENCODED = (256, 256), 48
BATCH = 256
RATE, WARM_UP_STEPS, DECAY = 3e-3, 100, 0.02
SMOOTHING = 0.05
DROPOUT, DROPPED_BELOW = 0.1, -1.2816  # the share of a normal variable that lies below that


class EncoderTrainer:
    """`classes` gives each state's output: its own, unless there are too many."""

    def __init__(self, sentences: Sentences, columns: Indices, classes: Indices, steps: int, seed: int) -> None:
        rows = sentences.features[:, columns]
        self._present = np.asarray(~np.isnan(rows).all(axis=1))
        scale = 1 / np.maximum(np.nan_to_num(rows).std(axis=0), 0.05)
        firsts, ends = (sentences.by_frame(bounds) for bounds in (sentences.firsts[:-1], sentences.firsts[1:]))
        self._blank = Encoder(columns, scale, ())
        self.augmenter = Augmenter(self._blank.inputs(sentences.features), firsts, ends - 1, seed)
        self._classes, self._steps, self._step = classes, steps, 0
        sizes = (len(CONTEXT) * len(columns), *HIDDEN, ENCODED, int(classes.max()) + 1)
        self._layers = [
            np.vstack([self.augmenter.normal(inputs, outputs) / inputs**0.5, np.zeros(outputs)], dtype=np.float32)
            for inputs, outputs in pairwise(sizes)
        ]
        self._means, self._squares = ([np.zeros_like(layer) for layer in self._layers] for _ in range(2))

    @property
    def encoder(self) -> Encoder:
        return Encoder(self._blank.columns, self._blank.scale, tuple(layer.copy() for layer in self._layers[:-1]))

    def present(self, frames: Indices) -> Indices:
        """Those that have this source, if any do."""
        return frames[self._present[frames]] if self._present[frames].any() else frames

    def draw_from(self, frames: Indices, states: Indices) -> None:
        """Later steps use these frames, rare states more often than their share."""
        self._frames, self._targets = self.present(frames), self._classes[states]
        targets = self._targets[self._frames]
        self._cumulative = np.cumsum(np.bincount(targets)[targets] ** -0.5)

    def step(self) -> None:
        frames = self._frames[self._cumulative.searchsorted(self.augmenter.chance.random(BATCH) * self._cumulative[-1])]
        values = [self.augmenter.windows(frames)]
        for number, layer in enumerate(self._layers):
            output = values[-1] @ layer[:-1]
            output += layer[-1]
            if number < len(HIDDEN):
                output *= (output > 0) & (self.augmenter.normal(*output.shape) > DROPPED_BELOW)
                output *= 1 / (1 - DROPOUT)
            values.append(output)
        error = np.exp(np.maximum(output - output.max(axis=1, keepdims=True), -20))  # less would be denormal, and slow
        error /= error.sum(axis=1, keepdims=True)
        error -= SMOOTHING / error.shape[1]
        error[np.arange(BATCH), self._targets[frames]] -= 1 - SMOOTHING
        self._step += 1
        rate = RATE * min(1, self._step / WARM_UP_STEPS) * (1 - self._step / (self._steps + 1))
        for number in reversed(range(len(self._layers))):
            gradient = np.vstack([values[number].T @ error, error.sum(axis=0)])
            if number:
                error = error @ self._layers[number][:-1].T
            if 0 < number <= len(HIDDEN):
                error *= values[number] > 0
                error *= 1 / (1 - DROPOUT)
            self._update(number, gradient, rate)

    def _update(self, number: int, gradient: Floats, rate: float) -> None:
        layer, mean, square = self._layers[number], self._means[number], self._squares[number]
        gradient += 1e-9  # a dead unit's averages would decay into denormal numbers, which are very slow
        mean *= 0.9
        mean += gradient
        square *= 0.99
        square += np.square(gradient, out=gradient)
        change = np.divide(mean, np.sqrt(square, out=gradient) + 1e-5, out=gradient)
        change *= rate
        layer *= 1 - rate * DECAY
        layer -= change
