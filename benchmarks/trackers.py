"""What the hand trackers find and cost. Times are the processor's, on one core, so other work hardly moves them."""

import csv
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import platformdirs

from benchmarks._timing import show
from device.camera.tracker import Image, Tracker
from device.camera.trackers.colour import ColourTracker
from device.camera.trackers.colour_model import ColourModel
from device.camera.trackers.hand_finder import HandFinder
from device.camera.trackers.hand_models import HandModels, hand_models
from device.camera.trackers.landmarks import LandmarkTracker
from tests.support.cameras import pictures_of
from tests.support.data import shared


def main(folder: Path) -> None:
    cv2.setNumThreads(1)
    models = hand_models(Path(platformdirs.user_cache_dir("handsay")))
    found, outside = egohands(models)
    show("landmarks: EgoHands boxes found, of 373", found, "", "294")
    show("landmarks: detections outside any box", 100 * outside, "%", "under 5")
    # The signing hand's side of a real video, beside its mirror image or beside nothing.
    halves = [cv2.resize(picture[220:580, :240], (320, 480)) for picture in pictures_of(shared("video/words/BUY.mp4"))]
    both = [np.hstack([half, half[:, ::-1]]) for half in halves]
    rate, share = _speed(LandmarkTracker(models), both)
    show("landmarks: two hands at 640x480, frames a second", rate, "", "30")
    show("landmarks: of those frames, with both hands tracked", 100 * share, "%")
    one = [np.hstack([half, np.zeros_like(half)]) for half in halves]
    show("landmarks: one hand, frames a second", _speed(LandmarkTracker(models), one)[0], "")
    show("landmarks: no hand, frames a second", _speed(LandmarkTracker(models), [both[0] * 0] * 60)[0], "")
    for picture in both:
        for centre in ((320, 240), (520, 300)):
            cv2.ellipse(picture, centre, (45, 65), 0, 0, 360, (200, 80, 30), -1)
    rate, share = _speed(ColourTracker(ColourModel.fit(both[:60])), both)
    show("colour: two gloves at 640x480, a frame", 1000 / rate, "ms")
    show("colour: of those frames, with both gloves tracked", 100 * share, "%")


def egohands(models: HandModels) -> tuple[int, float]:
    """How many boxes have a hand centred in them, and the share of hands that are centred in none."""
    stills, boxes = shared("video/egohands"), defaultdict(list)
    for name, *box in list(csv.reader((stills / "boxes.csv").read_text().splitlines()))[1:]:
        boxes[name].append(box)
    finder, found, outside = HandFinder(models), 0, []
    for name, listed in boxes.items():
        corners, hands = np.array(listed, float), finder.search(cv2.imread(str(stills / name)))[:4]
        centres = np.array([hand.points[:, :2].mean(axis=0) for hand in hands]).reshape(-1, 1, 2)
        within = ((centres >= corners[:, :2]) & (centres <= corners[:, 2:])).all(axis=2)
        found += int(within.any(axis=0).sum())
        outside += list(~within.any(axis=1))
    return found, float(np.mean(outside))


def _speed(tracker: Tracker, images: list[Image]) -> tuple[float, float]:
    """Frames a second, and the share of them with two hands."""
    start = time.process_time()
    complete = [np.isfinite(tracker.track(image).readings).all() for image in images]
    return len(images) / (time.process_time() - start), float(np.mean(complete))
