"""What the signs' encoder and the letter network are both built from. Arrays are (rows, time, channels)."""

from collections.abc import Sequence

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.points import TINY

KERNEL = 5  # the moments that a block sees

Layer = tuple[Floats, Floats]  # weights and biases
Block = tuple[Floats, Layer, Layer]  # each channel's taps over time, and a perceptron


class BlockStream:
    """Residual convolution blocks and a last layer, for inputs that come a few at a time.

    Each block keeps the inputs that its next outputs need, so nothing is computed twice. The outputs lag behind the
    inputs until the last push.
    """

    def __init__(self, blocks: Sequence[Block], dilations: Sequence[int], out: Layer) -> None:
        self._blocks, self._out = list(zip(blocks, dilations, strict=True)), out
        self._kept: dict[int, Floats] = {}  # by block
        self._details: list[Floats] = []

    def push(self, values: Floats, details: Floats, last: bool) -> tuple[Floats, Floats]:
        """The outputs that are now known, and the details that came in with the same moments."""
        for number, ((taps, up, down), dilation) in enumerate(self._blocks):
            reach = dilation * (KERNEL // 2)
            edge = np.zeros((len(values), reach, values.shape[2]), values.dtype)
            around = np.concatenate([self._kept.get(number, edge), values, *[edge] * last], axis=1)
            count = max(around.shape[1] - 2 * reach, 0)
            self._kept[number] = around[:, count:]
            mixed = taps[0] * around[:, :count]
            for tap in range(1, KERNEL):
                mixed += taps[tap] * around[:, tap * dilation : tap * dilation + count]
            values = through(down, rectified(through(up, normed(mixed))))
            values += around[:, reach : reach + count]
        details, count = np.concatenate([*self._details, details], axis=1), values.shape[1]
        self._details = [details[:, count:]]
        return through(self._out, normed(values)), details[:, :count]


def through(layer: Layer, values: Floats) -> Floats:
    weights, biases = layer
    outputs = values.reshape(-1, len(weights)) @ weights
    outputs += biases
    return outputs.reshape(*values.shape[:-1], len(biases))


def rectified(values: Floats) -> Floats:
    """Works in place."""
    return np.maximum(values, 0, out=values)


def normed(values: Floats) -> Floats:
    width = values.shape[-1]
    centred = values - values.sum(axis=-1, keepdims=True) / width
    return centred / np.sqrt(np.vecdot(centred, centred)[..., None] / width + 1e-5)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + TINY)
