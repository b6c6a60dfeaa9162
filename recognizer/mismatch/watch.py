"""Keeps watch over one wearing: whether the glove is as it was taught, and what to do to its readings if not."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from device.data.frames import Frames
from device.data.takes import Take
from recognizer.arrays import Floats
from recognizer.mismatch.evidence import Evidence
from recognizer.mismatch.mend import Mend
from recognizer.mismatch.taught import taught_of
from recognizer.mismatch.verdict import AMPLE_WEIGHT, USUAL_MISFIT, Verdict, judged
from recognizer.mismatch.wording import differences, out_of_range
from recognizer.model import Model
from recognizer.poses import Correction, Poses, held_poses

FRAMES_A_TAKE, KEPT_TAKES = 10, 30
# A look is a search for a better mend, and costs as much as a few takes. So looks grow rarer: they come after these
# counts of takes, and then whenever the count doubles.
EARLY_LOOKS = (2, 4, 7, 11, 16, 23, 32)
EAGER_TAKES = 24  # up to this take, a doubtful glove gets a look after every take
TRUSTED_TAKES = 16
RECENT_TAKES, MOST_REJECTED = 10, 5
# The glove itself has been put right if so many takes fit better unmended, by so much score a frame.
PUT_RIGHT_TAKES, PUT_RIGHT_LEAD = 5, 2.0


class GloveWatch:
    """It watches all of the model's glove channels, or only those that are `among` the given ones."""

    def __init__(self, model: Model, among: tuple[str, ...] | None = None) -> None:
        self._model, self._taught = model, taught_of(model, among)
        self.channels = self._taught.channels
        self._as_taught = self._verdict = Verdict(Mend.none(len(self.channels)))
        self._correction = Correction({})
        self._poses: Poses = {}
        self._takes: list[Floats] = []
        self._constants = np.full(len(self.channels), np.nan)  # in the last take
        self._rejections: deque[bool] = deque(maxlen=RECENT_TAKES)  # under the mend in use
        self._seen, self._look_again = 0, False
        self._put_off_look: Callable[[], None] | None = None

    @property
    def mend(self) -> Mend:
        return self._verdict.mend

    @property
    def doubtful(self) -> bool:
        """No take should pass as sure. A mend that is only partly right shows by how many are rejected."""
        return not self._verdict.sure or (self.mend.changes_readings and sum(self._rejections) >= MOST_REJECTED)

    @property
    def is_rewired(self) -> bool:
        """Whether its readings, as they come, are unlike those that taught the model."""
        return self.doubtful or self.mend.changes_readings

    @property
    def differences(self) -> list[str]:
        """In words, each way in which the glove is not as taught."""
        return [*differences(self.mend, self.channels), *out_of_range(self._verdict.strays, self.channels)]

    @property
    def trouble(self) -> str:
        """One line for the wearer, or nothing."""
        heading = "Glove not as taught" if self.doubtful else "Glove corrected"
        return f"{heading}: {'; '.join(found)}" if (found := self.differences) else ""

    def apply(self, frames: Frames) -> Frames:
        """Mended, and then corrected by the fit check."""
        return self._correction.apply(self.mend.frames(frames, self.channels))

    def add_poses(self, takes: Iterable[Take]) -> bool:
        """Returns whether the mend has changed."""
        before = self.mend
        if held := held_poses(takes):
            self._poses |= held
            if len(self._known_poses()) > 1:
                self._look()
            self._correct_by_poses()
        return self.mend is not before

    def see(self, frames: Frames) -> bool:
        """Adds one take. Returns whether the mend has changed, in which case this take should be decoded again."""
        before = self.mend
        if (readings := self._thinned(frames)) is None:
            return False
        if self._takes and self._is_from_another_glove(readings):
            self._poses, self._takes, self._seen = {}, [], 0
            self._adopt(self._as_taught)
            self._correct_by_poses()
        self._takes.append(readings)
        seen = self._seen = self._seen + 1
        regular = seen in EARLY_LOOKS or (seen > EARLY_LOOKS[-1] and seen.bit_count() == 1)
        astray = self._verdict.sure and bool(self._astray(readings))
        thorough = astray or (regular and not self._is_plainly_as_taught) or (self.doubtful and seen % 16 == 8)
        if thorough or self._look_again or (self.doubtful and (seen <= EAGER_TAKES or seen % 4 == 0)):
            self._put_off_look = partial(self._look, thorough)
            if astray or self.doubtful or not self._fits_as_usual():
                self.catch_up()
        elif len(self._takes) > 1.5 * KEPT_TAKES:
            del self._takes[KEPT_TAKES // 2]  # neither the old ones that were kept for their variety, nor the latest
        return self.mend is not before

    def catch_up(self) -> bool:
        """Makes any look that was put off so that the wearer would not wait. Returns whether the mend has changed."""
        before, look, self._put_off_look = self.mend, self._put_off_look, None
        if look:
            look()
        return self.mend is not before

    def see_all(self, takes: Iterable[Frames]) -> None:
        self._takes += [readings for frames in takes if (readings := self._thinned(frames)) is not None]
        if self._takes:
            self._look()
        if self._takes and self.doubtful:  # a mend is sure once it has been found twice
            self._look(thorough=False)

    def note_rejection(self, rejected: bool) -> None:
        self._rejections.append(rejected)

    @property
    def _is_plainly_as_taught(self) -> bool:
        """The early looks found nothing, and its takes are being recognised, so a regular look can be spared."""
        found = self._verdict.is_close or self.mend.changes_anything or not self._verdict.sure
        return self._seen > TRUSTED_TAKES and not found and sum(self._rejections) <= 1

    def _evidence(self) -> Evidence:
        return Evidence(self._taught, self._takes, self._known_poses(), self.mend)

    def _fits_as_usual(self) -> bool:
        return self._evidence().fit(self.mend).misfit < USUAL_MISFIT

    def _look(self, thorough: bool = True) -> None:
        evidence = self._evidence()
        self._takes = [self._takes[at] for at in np.sort(np.argsort(evidence.novelty)[-KEPT_TAKES:])]
        rejected = (sum(self._rejections) + 2) / (len(self._rejections) + 2)  # with few takes, assume the worst
        verdict = judged(evidence, self._verdict, thorough, rejected)
        self._look_again = verdict.mend is not self.mend or (verdict.is_close and self._seen < EAGER_TAKES)
        self._adopt(verdict)

    def _adopt(self, verdict: Verdict) -> None:
        changed, self._verdict = verdict.mend is not self.mend, verdict
        if changed:
            self._rejections.clear()
            self._correct_by_poses()

    def _correct_by_poses(self) -> None:
        spec = self._model.features
        poses = self.mend.poses(self._poses, self.channels) if self.mend.changes_anything else self._poses
        spreads = dict(zip(spec.channels, spec.scale, strict=True))
        self._correction = Correction.between(poses, self._model.poses, spreads)

    def _known_poses(self) -> dict[str, Floats]:
        return {
            pose: np.array([held.get(name, np.nan) for name in self.channels])
            for pose, held in self._poses.items()
            if pose in self._taught.poses and not held.keys().isdisjoint(self.channels)
        }

    def _thinned(self, frames: Frames) -> Floats | None:
        """A few of its frames. A stuck sensor is another kind of fault, so its readings are left out."""
        readings = frames.select(self.channels)
        readings = readings[~np.isnan(readings).all(axis=1)]
        if len(readings) < 2:
            return None
        least = np.fmin.reduce(readings)
        constants = np.where(least == np.fmax.reduce(readings), least, np.nan)
        stuck = (constants == self._constants) | (self._taught.beyond_range(constants) > 0)
        self._constants = constants
        rows = np.linspace(0, len(readings) - 1, min(len(readings), FRAMES_A_TAKE)).round().astype(int)
        return None if stuck.all() else np.where(stuck, np.nan, readings[rows])

    def _astray(self, readings: Floats) -> tuple[str, ...]:
        return self._taught.astray(self.mend.values(readings))

    def _is_from_another_glove(self, readings: Floats) -> bool:
        """Whether the glove has plainly been changed, or put right, since the take before."""
        if self.mend.changes_readings and self._verdict.sure:
            # One sign may look like another from a glove that was put right, but not in every channel.
            if (lead := self._lead_unmended([readings])) > len(self.channels):
                return True
            latest = [*self._takes[1 - PUT_RIGHT_TAKES :], readings]
            if lead > 0 and self._lead_unmended(latest, AMPLE_WEIGHT) > PUT_RIGHT_LEAD:
                return True
        if self._verdict.strays:
            return not (self._astray(readings) or self._astray(self._takes[-1]))
        # One sensor may be erratic.
        return self._verdict.sure and len(self._astray(readings)) > 1 and not self._astray(self._takes[-1])

    def _lead_unmended(self, takes: list[Floats], least_weight: float = 0) -> float:
        """How much better a frame scores unmended than under the mend in use. It is 0 below `least_weight`."""
        none = self._as_taught.mend
        evidence = Evidence(self._taught, takes, {}, none)
        unmended, mended = (evidence.fit(each, rounds=0).score + evidence.cost(each) for each in (none, self.mend))
        return (unmended - mended) / weight if (weight := float(evidence.weights.sum())) >= least_weight else 0.0
