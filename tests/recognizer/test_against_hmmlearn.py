"""With the same parameters, hmmlearn must give the same likelihoods and paths."""

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from numpy.testing import assert_allclose, assert_array_equal

from recognizer.grammars.graph import listed
from recognizer.search.alignment import align
from recognizer.search.network import Network
from recognizer.search.viterbi import Search
from recognizer.training.embedded import train_gaussians

FAR = 1e3


def reference_for(gaussians, transitions, chain):
    """The chain, and a last state beyond it that only a far-off closing frame fits, so that paths must finish."""
    size = gaussians.means.shape[1]
    reference = GaussianHMM(len(chain) + 1, covariance_type="full")
    reference.n_features = size
    reference.startprob_ = np.eye(len(chain) + 1)[0]
    matrix = np.zeros((len(chain) + 1, len(chain) + 2))
    for place, state in enumerate(chain):
        matrix[place, place : place + 3] = np.exp(transitions[state])
    matrix[-1, -2] = 1
    reference.transmat_ = matrix[:, :-1]
    reference.means_ = np.vstack([gaussians.means[chain], np.full(size, FAR)])
    reference.covars_ = np.concatenate([gaussians.covariances[chain], [np.eye(size) / (2 * np.pi)]])
    return reference


@pytest.mark.parametrize("number", [0, 3, 8, 29, 45])
def test_densities_alignment_and_search_agree_with_hmmlearn(takes, number):
    model = train_gaussians(takes)
    take, gaussians = takes[number], model.scorer.streams[0].gaussians
    features, chain = model.features.extract(take.frames), model.topology.sentence(take.signs)
    points = features[:, gaussians.columns] @ gaussians.projection
    reference = reference_for(gaussians, model.topology.transitions, chain)
    expected_score, expected_path = reference.decode(np.vstack([points, reference.means_[-1]]), algorithm="viterbi")

    scores = gaussians.log_densities(features)
    assert_allclose(scores[:, chain], reference._compute_log_likelihood(points)[:, :-1], rtol=1e-4, atol=1e-2)

    totals, places = align(
        scores[:, chain].T[:, None], model.topology.transitions[chain][:, None], np.array([len(scores)])
    )
    assert_array_equal(places[0], expected_path)
    assert_allclose(totals[0], expected_score, atol=0.05)

    search = Search(Network(listed([take.signs]), model.topology))
    search.advance(scores)
    assert_allclose(search.best(1)[0].score, expected_score, atol=0.05)
