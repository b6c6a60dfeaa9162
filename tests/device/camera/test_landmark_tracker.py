from pathlib import Path
from unittest import mock

import cv2
import numpy as np
import platformdirs
import polars as pl
import pytest

from benchmarks.trackers import egohands
from device.camera.trackers.hand_finder import HandFinder
from device.camera.trackers.hand_models import hand_models
from device.camera.trackers.landmarks import CHANNELS, LandmarkTracker
from tests.support.cameras import pictures_of
from tests.support.data import shared


@pytest.fixture(scope="module")
def models():
    return hand_models(Path(platformdirs.user_cache_dir("handsay")))


@pytest.fixture(scope="module")
def cutout(models):
    """An open hand, 120 pixels square."""
    picture = pictures_of(shared("video/letters/B.mp4"))[40]
    x, y = min((hand.centre for hand in HandFinder(models).search(picture)), key=lambda centre: centre[0])
    return cv2.getRectSubPix(picture, (120, 120), (x, y - 15))


def scene(*placed):
    picture = np.full((480, 640, 3), 150, np.uint8)
    for patch, left, top in placed:
        picture[top : top + len(patch), left : left + len(patch)] = patch
    return picture


def knuckles(tracker, picture):
    """The x of each slot's middle knuckle, in pixels."""
    return tracker.track(picture).readings.reshape(2, 21, 3)[:, 9, 0] * picture.shape[1]


def test_it_finds_as_many_hands_from_a_head_camera_as_mediapipe(models):
    found, outside = egohands(models)
    assert found >= 294 and outside < 0.05


@pytest.mark.parametrize("letter", "BLY")
def test_landmarks_agree_with_the_corpus(models, letter):
    table = pl.read_csv(shared("corpora/fingerspelling.csv.gz"), infer_schema_length=None)
    assert tuple(table.columns[5:]) == CHANNELS
    theirs = table.filter(signer="s4", signs=letter).select(CHANNELS[:63]).to_numpy().reshape(-1, 21, 3)
    tracker = LandmarkTracker(models)
    ours = np.array([tracker.track(each).readings for each in pictures_of(shared(f"video/letters/{letter}.mp4"))[::4]])
    ours = ours.reshape(-1, 2, 21, 3)
    signing = ours[:, np.nanargmin(abs(ours[-1, :, 0, 0] - theirs[-1, 0, 0]))]
    assert np.isnan(signing).mean() < 0.1
    ours, theirs = np.nanmedian(signing, axis=0), np.nanmedian(theirs, axis=0)
    assert (abs(ours - theirs).mean(axis=0) * (480, 848, 480) < 1.5).all()  # pixels, where a palm is 50 long
    assert ours[:, 2].mean() == pytest.approx(theirs[:, 2].mean(), rel=0.1)


@pytest.mark.parametrize(("hands", "searches"), [(0, 24), (1, 3), (2, 1)])
def test_it_searches_only_for_hands_that_it_lacks(models, cutout, hands, searches):
    picture, tracker = scene(*[(cutout, 100, 200), (cutout[:, ::-1], 400, 200)][:hands]), LandmarkTracker(models)
    with mock.patch.object(HandFinder, "search", autospec=True, side_effect=HandFinder.search) as search:
        assert {np.isfinite(knuckles(tracker, picture)).sum() for _ in range(24)} == {hands}
    assert search.call_count == searches


def test_hands_keep_their_slots_through_a_crossing_and_a_gap(models, cutout):
    tracker = LandmarkTracker(models)
    seen = [
        knuckles(tracker, scene((cutout[:, ::-1], 520 - x, 200), (cutout, x, 200)) if x != 420 else scene())
        for x in range(60, 470, 10)
    ]
    front = seen[0].argmin()
    assert seen[-1][front] > 480 and seen[-1][1 - front] < 160
    assert not any(abs(first - second) < 15 for first, second in seen)


def test_a_bystanders_smaller_hand_is_ignored(models, cutout):
    small, large = (cutout, 100, 200), (cv2.resize(cutout, None, fx=2.6, fy=2.6), 300, 100)
    assert len(HandFinder(models).search(scene(small, large))) == 2
    (x,) = (x for x in knuckles(LandmarkTracker(models), scene(small, large)) if np.isfinite(x))
    assert x > 300


def test_from_a_hat_the_hand_that_rose_from_the_bottom_is_the_wearers(models, cutout):
    opposite, tracker = (cutout[::-1], 60, 220), LandmarkTracker(models, from_hat=True)
    assert len(HandFinder(models).search(scene(opposite))) == 1
    for top in range(360, 20, -15):
        (x,) = (x for x in knuckles(tracker, scene(opposite, (cutout, 400, top))) if np.isfinite(x))
        assert x > 400
