"""The hand-written gradients against finite differences, and what training the encoders is for."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax

from device.simulation.signer import SimulatedSigner
from recognizer.training.perceptron import gradients
from recognizer.training.pipeline import train
from recognizer.training.sentences import Sentences
from recognizer.training.weights import winners_slope
from tests.support.data import HASTY, SENTENCES


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_perceptrons_gradients(smoothing):
    rng = np.random.default_rng(0)
    layers = [rng.normal(0, 0.4, (inputs + 1, outputs)) for inputs, outputs in pairwise((5, 7, 6, 3, 4))]
    inputs, targets = rng.normal(size=(9, 5)), rng.integers(4, size=9)
    masks = [(rng.random((9, size)) > 0.2) / 0.8 for size in (7, 6)]
    labels = np.eye(4)[targets] * (1 - smoothing) + smoothing / 4

    def loss(weights, changed):
        values = inputs
        for number, layer in enumerate(layers):
            layer = weights.reshape(layer.shape) if number == changed else layer
            values = values @ layer[:-1] + layer[-1]
            values = np.maximum(values, 0) * masks[number] if number < len(masks) else values
        return -(labels * log_softmax(values, axis=1)).sum()

    for number, gradient in enumerate(gradients(layers, inputs, masks, targets, smoothing)):
        numeric = approx_fprime(layers[number].ravel(), loss, 1e-7, number)
        np.testing.assert_allclose(gradient.ravel(), numeric, atol=1e-4)
        assert np.abs(numeric).max() > 0.1


def test_the_stream_weights_gradient():
    rng = np.random.default_rng(0)
    margins, logs = rng.normal(size=(20, 6, 4)), rng.normal(0, 0.5, 4)
    margins[:, 0] = 0
    numeric = approx_fprime(logs, lambda logs: softmax(margins @ np.exp(logs), axis=1)[:, 0].sum(), 1e-7)
    np.testing.assert_allclose(winners_slope(margins, np.exp(logs)), numeric, atol=1e-5)


def share_told_by_the_encoders(model, takes):
    """The share of frames whose sign the encoded streams alone get right, with no search to help them."""
    sentences = Sentences(takes, model.features, model.topology)
    observations = sentences.observed(model.scorer)
    signs = model.topology.sign_of_state
    aligned = signs[sentences.aligned(model.topology, model.scorer, observations).states]
    encoded = replace(
        model.scorer, streams=tuple(each for each in model.scorer.streams if each.name.endswith("encoder"))
    )
    return np.mean((signs[encoded.score(observations).argmax(axis=1)] == aligned)[aligned >= 0])


def test_training_an_encoder_halves_its_errors_on_new_wearers(takes):
    """Simulated signs are so unlike each other that the search gets them right even with untrained encoders."""
    unseen = [SimulatedSigner(wearer=wearer).take(signs) for wearer in (8, 9) for signs in SENTENCES]
    untrained, trained = (train(takes, recipe=recipe) for recipe in (HASTY.changed(learning_rate=0), HASTY))
    assert 1 - share_told_by_the_encoders(trained, unseen) < (1 - share_told_by_the_encoders(untrained, unseen)) / 2
