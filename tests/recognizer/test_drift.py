"""The parts of adaptation that are plain arithmetic, on made-up numbers."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from scipy.stats import multivariate_normal

from recognizer.adaptation.forms import Forms, Instance
from recognizer.drift import Levels, Readings
from recognizer.scoring.gaussians import Gaussians
from recognizer.topology import Topology
from recognizer.training.resting import resting_frames

MEANS = np.random.default_rng(0).normal(size=(200, 3))
LEVELS = Levels(MEANS, np.full(MEANS.shape, 0.1), np.full((2, 3), 0.3))


def as_features(levels):
    return np.hstack([levels, 0 * levels])


def test_a_motion_sensor_that_sits_turned_is_turned_back():
    read = as_features(MEANS @ Rotation.from_euler("x", 30, degrees=True).as_matrix() + 0.2)
    readings = Readings.of(read.repeat(9, axis=0), np.arange(200).repeat(9))
    alone, together = (LEVELS.drift(readings, names).undo(read) for names in ((), ("acc_x", "acc_y", "acc_z")))
    assert (together - as_features(MEANS)).std() < 0.2 * (alone - as_features(MEANS)).std()


def test_channels_that_drifted_together_in_training_are_expected_to_again():
    wearings = np.linspace(-0.5, 0.5, 20)[:, None, None] * [[0, 0, 0], [1, 1, 0]]
    readings = Readings.of(as_features(MEANS + np.array([0.4, np.nan, np.nan])), np.arange(200))
    assert LEVELS.drift(readings).offset == pytest.approx([0.4, 0, 0], abs=0.04)
    assert replace(LEVELS, wearings=wearings).drift(readings).offset == pytest.approx([0.4, 0.33, 0], abs=0.05)


def test_a_frame_that_lacks_a_reading_is_scored_on_the_others():
    rng, states = np.random.default_rng(0), np.arange(4).repeat(100)
    rows = MEANS[states] + rng.normal(size=(400, 3)) @ [[0.5, 0.3, 0], [0, 0.4, 0.2], [0, 0, 0.3]]
    gaussians = Gaussians.untrained(rows, np.arange(3)).fitted(rows, states, np.arange(4), shared=True)
    found = gaussians.log_densities(np.array([[0.3, np.nan, -0.2]]))[0]
    point, kept = np.array([0.3, 0, -0.2]) @ gaussians.projection, [0, 2]
    covariance = gaussians.covariances[0][np.ix_(kept, kept)]
    right = np.array([multivariate_normal(mean[kept], covariance).logpdf(point[kept]) for mean in gaussians.means])
    np.testing.assert_allclose(found - found[0], right - right[0], atol=0.1)


def test_of_two_forms_taken_for_one_sign_the_one_with_a_near_rival_moves_to_it():
    rng, forms = np.random.default_rng(0), Forms(Topology.empty())

    def made(place, rival_fit):
        return Instance(rng.normal(place, 0.1, 20), np.array([0, 1]), np.array([0, rival_fit]))

    for _ in range(4):
        forms.add(made(0, -1.5))
    assert forms.fits(made(0, -1.5)).argmax() == 0
    for _ in range(6):
        forms.add(made(1, -7))
    assert [forms.fits(each).argmax() for each in (made(0, -1.5), made(1, -7))] == [1, 0]


def test_rest_is_the_pose_that_takes_share_and_a_held_sign_is_none():
    takes = [
        as_features(np.repeat([[0, 0, 0], shape + 2], [5, 10], axis=0))
        for shape in 2 * np.vstack([np.eye(3), -np.eye(3)])
    ]
    assert resting_frames(takes, label_count=6).tolist() == [[5, 0]] * 6
