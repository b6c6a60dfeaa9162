"""These need PyTorch, so they stand apart from the other tests: `pytest training`."""

import numpy as np
import pytest
import torch

from recognizer.base.features import features_of
from recognizer.base.letters.features import letter_features
from recognizer.base.model import load_base_model
from recognizer.base.tracks import Tracks


def random_tracks(frames):
    rng = np.random.default_rng(0)
    hands, body = rng.normal(0, 0.1, (3, 21, 2, 3, frames)), rng.normal(0, 0.2, (2, 3, 3, frames))
    hands[:, :, 1, 0] = body[:, :, 1] = np.nan
    return Tracks(hands.astype(np.float32), body.astype(np.float32), np.full((3, frames), 1.5, np.float32))


@pytest.mark.parametrize("frames", [1, 12, 25])
def test_the_numpy_encoder_is_the_network_that_was_trained(frames):
    from training.network import Network

    tracks = random_tracks(frames)
    shapes, places = features_of(tracks)
    network = Network((len(shapes), len(places)), width=32, blocks=2, embedding=16, dropping=0.1).eval()
    expected = network(torch.from_numpy(shapes), torch.from_numpy(places)).detach().numpy()
    np.testing.assert_allclose(network.exported().outputs(tracks)[0], expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("frames", [1, 12, 70])
def test_the_numpy_letter_network_is_the_one_that_was_trained(frames):
    from training.spelling.network import Network

    tracks, network = random_tracks(frames), Network(load_base_model().weights.encoder).eval()
    expected = network(*map(torch.from_numpy, letter_features(tracks)))[0].detach().numpy()
    np.testing.assert_allclose(network.exported().outputs(tracks)[0], expected, rtol=0, atol=1e-3)
