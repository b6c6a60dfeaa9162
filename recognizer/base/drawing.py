"""A sign's movement as the model knows it, generated from its prototype. No clip is stored."""

import numpy as np

from device.data.errors import HandsayError
from recognizer.arrays import Floats
from recognizer.base.layers import Layer, unit
from recognizer.base.model import BaseModel

FRAMES = 16
SHAPE_SCALE = 3.0  # the perceptron gives the fingers, from the wrist, larger than life


def movement(model: BaseModel, sign: str) -> Floats:
    """(FRAMES, 2, 21, 2): both hands as seen facing a right-handed signer, the dominant first and NaN if unused.

    The unit is the shoulders' width, the origin is the nose, and y runs downwards. A sign that the base model lacks is
    drawn from what the encoder made of the wearer's takes, more roughly.
    """
    if sign not in model.signs:
        raise HandsayError(f"the model does not know the sign {sign}")
    shipped = model.weights.signs  # a gloss's first variant has its bare name
    prototype = model.weights.prototypes[shipped.index(sign)] if sign in shipped else model.states.direction(sign)
    return drawn(model.weights.drawing, unit(prototype))


def drawn(layers: tuple[Layer, ...], values: Floats) -> Floats:
    for weights, biases in layers[:-2]:
        values = np.maximum(values @ weights + biases, 0)
    for weights, biases in layers[-2:]:  # the last only unpacks principal components
        values = values @ weights + biases
    hands = values[1:].reshape(FRAMES, 2, 21, 2).astype(np.float64)
    hands[:, :, 1:] = hands[:, :, :1] + hands[:, :, 1:] / SHAPE_SCALE
    if values[0] < 0:
        hands[:, 1] = np.nan
    return hands
