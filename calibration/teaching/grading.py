"""Judges a take the moment it is made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.corpus.review import SUSPECT_SHORTFALL
from device.data.channels import GLOVE
from device.data.frames import Floats, Frames
from device.data.takes import NOT_SIGNING, Take, base_glosses
from recognizer.label_fit import LabelFitter
from recognizer.poses import calibrated
from recognizer.training.embedded import train_gaussians
from recognizer.training.sentences import trainable

MIN_SECONDS_A_SIGN = 0.2
MIN_FRAMES = 3
STILL_SHARE = 0.15  # of a channel's whole range
LIVELY_SHARE = 0.9  # a still channel is stuck only if it changed in this share of the earlier takes
MIN_TAKES = 5
UNLIKE_SPREADS = 5.0


@dataclass(frozen=True)
class Grade:
    problem: str = ""  # nothing for a good take
    usable: bool = True


class Grader:
    """Knows the takes before this one, poses included. Making one trains a model, which takes a moment."""

    def __init__(self, earlier: Sequence[Take] = (), wearing: tuple[str, str] = ("", "")) -> None:
        self._poses = [take for take in earlier if take.pose and take.wearing == wearing]
        corrected, self._reference = calibrated(earlier)
        signing = [take for take in trainable(corrected) if take.signs != (NOT_SIGNING,)]
        self._counts = Counter(sign for take in signing for sign in take.signs)
        self._earlier = corrected
        self._signing = signing
        self._fitter = LabelFitter(train_gaussians(signing)) if len(signing) >= MIN_TAKES else None

    def grade(self, take: Take, earlier_scores: list[float]) -> Grade:
        """`earlier_scores` holds the scores of this sitting's good takes. This take's score is added if it is good."""
        if len(take.frames) < MIN_FRAMES or take.frames.seconds < MIN_SECONDS_A_SIGN * len(take.signs):
            return Grade("Too short", usable=False)
        if take.signs == (NOT_SIGNING,):
            return Grade()
        if not take.frames.has_hands:
            return Grade("No hands seen", usable=False)
        take = calibrated([*self._poses, take], self._reference)[0][-1]
        channels = take.frames.of_hands().channels
        ranges = _ranges(take.frames, channels)
        whole = np.fmax(ranges, _ranges(Frames.joined([each.frames for each in (*self._earlier, take)]), channels))
        if take.frames.of_source(GLOVE) and not (ranges > STILL_SHARE * whole).any():
            return Grade("No movement", usable=False)
        if len(self._signing) >= MIN_TAKES:
            changed = [_ranges(each.frames, channels) > 0 for each in self._signing[-30:]]
            if len(stuck := np.flatnonzero((np.mean(changed, axis=0) >= LIVELY_SHARE) & (ranges == 0))):
                return Grade(f"Sensor stuck: {channels[stuck[0]]}")
        return self._compare(take, earlier_scores)

    def _compare(self, take: Take, earlier_scores: list[float]) -> Grade:
        if not self._fitter or not (fit := self._fitter.fit(take)):
            return Grade()
        label = base_glosses(take.signs)
        if fit.label_score is None or not all(self._counts[sign] for sign in take.signs):
            # A new sign should be news to the model: it should fit the known ones worse than their own takes do.
            familiar = len(earlier_scores) >= MIN_TAKES and fit.recognised_score > np.median(earlier_scores)
            alike = familiar and len(label) == len(fit.recognised) == 1 and fit.recognised != label
            return Grade(f"Too like {fit.recognised[0]}" if alike else "")
        if min(self._counts[sign] for sign in take.signs) >= 2:
            others = [sign for sign in fit.recognised if sign not in label]
            if len(earlier_scores) >= MIN_TAKES:
                usual = np.median(earlier_scores)
                spread = max(1.5 * np.median(np.abs(np.array(earlier_scores) - usual)), 0.1 * abs(usual))
                if fit.recognised_score < usual - UNLIKE_SPREADS * spread:
                    return Grade("Unlike its other takes")
            if fit.shortfall > SUSPECT_SHORTFALL:
                return Grade(f"Too like {' '.join(others)}" if others else "Unlike its other takes")
        earlier_scores.append(fit.label_score)
        return Grade()


def _ranges(frames: Frames, channels: Sequence[str]) -> Floats:
    values = frames.select(channels)
    return np.fmax.reduce(values) - np.fmin.reduce(values)
