"""Keeps watch over one wearing: whether the glove is as it was taught, and what to do to its readings if not."""

from collections import deque
from collections.abc import Iterable

import numpy as np

from device.data.frames import Frames
from device.data.takes import Take
from recognizer.arrays import Floats
from recognizer.mismatch.evidence import EXACT_MISFIT, Evidence, Fit
from recognizer.mismatch.mend import Mend
from recognizer.mismatch.search import best_fit
from recognizer.mismatch.taught import taught_of
from recognizer.mismatch.wording import differences, out_of_range
from recognizer.model import Model
from recognizer.poses import Correction, Poses, held_poses

FRAMES_A_TAKE, KEPT_TAKES = 10, 30
EARLY_LOOKS = (2, 4, 7, 11, 16, 23, 32)  # after so many takes, and then whenever their number doubles
EAGER_TAKES = 24  # until which every take is weighed while there is doubt. After that, every fourth is.
TELLING_LEAD, SURE_LEAD = 3.5, 7.0  # of a mend over none, in natural logarithms
SURE_WEIGHT = 6.0  # independent frames: one untaught sign can look like a taught one from a glove that was turned
USUAL_MISFIT, SURE_MISFIT = 0.8, 1.25
CHANCE_LEAD = 6.0  # a frame, for each unit of misfit above the exact
RECENT_TAKES, MOST_REJECTED = 10, 5
LOYALTY = 4.0  # to a mend in use, so that the wearer is not told one thing and then another
PUT_RIGHT_LEAD = 3.0  # a frame, by which a take fits better unmended once the glove itself has been put right


class GloveWatch:
    """While it is `doubtful`, no take should pass as sure."""

    def __init__(self, model: Model, among: tuple[str, ...] | None = None) -> None:
        self._model, self._taught = model, taught_of(model, among)
        self.channels = self._taught.channels
        self._none = Mend.none(len(self.channels))
        self._poses: Poses = {}
        self._forget()

    @property
    def doubtful(self) -> bool:
        """A mend that is only partly right shows by how many takes look like no taught sign."""
        return self._unproven or (self.mend.changes_readings and sum(self._verdicts) >= MOST_REJECTED)

    @property
    def is_rewired(self) -> bool:
        """Whether its readings, as they come, are unlike those that taught the model."""
        return self.doubtful or self.mend.changes_readings

    @property
    def differences(self) -> list[str]:
        """In words, each way in which the glove is not as taught."""
        return [*differences(self.mend, self.channels), *out_of_range(self._strays)]

    @property
    def trouble(self) -> str:
        """One line for the wearer, or nothing."""
        if not (found := self.differences):
            return ""
        return f"{'Glove not as taught' if self.doubtful else 'Glove corrected'}: {'; '.join(found)}"

    def apply(self, frames: Frames) -> Frames:
        """Mended, and then corrected by the fit check."""
        return self._correction.apply(self.mend.frames(frames, self.channels))

    def add_poses(self, takes: Iterable[Take]) -> bool:
        """Whether the readings are mended in another way from now on."""
        if not (held := held_poses(takes)):
            return False
        self._poses |= held
        changed = len(self._known_poses()) > 1 and self._judge()
        self._adopt(self.mend)
        return changed

    def see(self, frames: Frames) -> bool:
        """One more take. Whether the readings are mended in another way from now on, this take's included."""
        if (readings := self._thinned(frames)) is None:
            return False
        before = self.mend
        if self._takes and self._has_changed(readings):
            self._poses = {}  # they were made with the glove as it was
            self._forget()
        self._takes.append(readings)
        self._seen += 1
        # Each look costs as much as a few takes do, so they grow rarer while all is well.
        regular = self._seen in EARLY_LOOKS or (self._seen > EARLY_LOOKS[-1] and self._seen.bit_count() == 1)
        eager = self._look_again or (self.doubtful and (self._seen <= EAGER_TAKES or self._seen % 4 == 0))
        if (
            regular
            or (self.doubtful and self._seen % 8 == 0 and self._seen <= 4 * EAGER_TAKES)
            or (not self._unproven and self._astray(readings, self.mend))
        ):
            self._judge()
        elif eager:
            self._judge(thorough=False)
        elif len(self._takes) > KEPT_TAKES + KEPT_TAKES // 2:
            del self._takes[KEPT_TAKES // 2]
        return not self.mend.is_like(before, self._taught.scale)

    def note_verdict(self, rejected: bool) -> None:
        self._verdicts.append(rejected)

    def see_all(self, takes: Iterable[Frames]) -> None:
        self._takes += [readings for frames in takes if (readings := self._thinned(frames)) is not None]
        if self._takes and (self._judge() or self._unproven):
            self._judge(thorough=False)  # a mend is sure only once it has been found twice

    def _judge(self, thorough: bool = True) -> bool:
        """Weigh all that has been seen. Whether that changes the mend."""
        poses, before = self._known_poses(), self.mend
        evidence = Evidence(self._taught, self._takes, poses, self.mend)
        if len(self._takes) > KEPT_TAKES:  # those that repeat others tell least
            self._takes = [self._takes[at] for at in np.sort(np.argsort(evidence.novelty)[-KEPT_TAKES:])]
        as_taught = evidence.fit(self._none)
        # A sign or two that fit as they are could be made to fit in many other ways too.
        plausible = evidence.weights.sum() < SURE_WEIGHT and as_taught.misfit < USUAL_MISFIT and len(poses) < 2
        best = as_taught if plausible else best_fit(evidence, self.mend, as_taught, thorough)
        # Readings that fit poorly either way, as untaught signs do, can always be made to fit somewhat better.
        by_chance = CHANCE_LEAD * evidence.weights.sum() * np.clip(best.misfit - EXACT_MISFIT, 0, 0.8)
        uneasy = best.mend.changes_readings and best.score - as_taught.score < TELLING_LEAD + by_chance
        best = as_taught if uneasy else best
        if self.mend.changes_anything and not self._unproven:
            held = evidence.fit(self.mend)
            best = held if held.score + LOYALTY > best.score else best
        if changed := not best.mend.is_like(before, self._taught.scale):
            self._adopt(best.mend)
        self._look_again = changed or (uneasy and self._seen < EAGER_TAKES)
        self._strays = self._astray(evidence.readings, self.mend)
        self._unproven = bool(self._strays) or not self._is_sure(evidence, best, as_taught, steady=not changed)
        return changed

    def _is_sure(self, evidence: Evidence, best: Fit, as_taught: Fit, steady: bool) -> bool:
        if not best.mend.changes_readings:
            return True
        # No untaught sign explains readings that the glove as it was taught could not give.
        ample = evidence.weights.sum() >= SURE_WEIGHT or bool(self._astray(evidence.readings, self._none))
        clear = best.score - as_taught.score > SURE_LEAD or not self._unproven
        return ample and steady and clear and best.misfit < SURE_MISFIT

    def _forget(self) -> None:
        self._takes: list[Floats] = []
        self._constants = np.full(len(self.channels), np.nan)
        self._strays: list[str] = []
        self._seen, self._unproven, self._look_again = 0, False, False
        self._adopt(self._none)

    def _adopt(self, mend: Mend) -> None:
        spec = self._model.features
        poses = mend.poses(self._poses, self.channels) if mend.changes_anything else self._poses
        self.mend, self._verdicts = mend, deque[bool](maxlen=RECENT_TAKES)
        self._correction = Correction.between(
            poses, self._model.poses, dict(zip(spec.channels, spec.scale, strict=True))
        )

    def _known_poses(self) -> dict[str, Floats]:
        return {
            pose: np.array([held.get(name, np.nan) for name in self.channels])
            for pose, held in self._poses.items()
            if pose in self._taught.poses and self.channels
        }

    def _thinned(self, frames: Frames) -> Floats | None:
        """A few of its frames. A stuck sensor is another kind of fault, so its readings are left out."""
        readings = frames.select(self.channels)
        readings = readings[~np.isnan(readings).all(axis=1)]
        if len(readings) < 2:
            return None
        constants = np.where(np.fmin.reduce(readings) == np.fmax.reduce(readings), np.fmin.reduce(readings), np.nan)
        outside = self._taught.beyond_range(constants) > 0
        stuck, self._constants = (constants == self._constants) | outside, constants
        rows = np.linspace(0, len(readings) - 1, min(len(readings), FRAMES_A_TAKE)).round().astype(int)
        return None if stuck.all() else np.where(stuck, np.nan, readings[rows])

    def _astray(self, readings: Floats, mend: Mend) -> list[str]:
        """The channels that are mostly far outside their range."""
        beyond = self._taught.beyond_range(mend.values(readings))
        far = 2 * (beyond > 2).sum(axis=0) > (~np.isnan(beyond)).sum(axis=0)
        return [name for name, is_far in zip(self.channels, far, strict=True) if is_far]

    def _has_changed(self, readings: Floats) -> bool:
        """Whether this take is plainly from another glove than the one before it."""
        if self.mend.changes_readings and not self._unproven:
            alone = Evidence(self._taught, [readings], {}, self._none)
            unmended, mended = (alone.fit(each, rounds=0).score + alone.cost(each) for each in (self._none, self.mend))
            if unmended - mended > PUT_RIGHT_LEAD * alone.weights.sum():
                return True
        before, now = (set(self._astray(each, self.mend)) for each in (self._takes[-1], readings))
        return len(now) > 1 if not (self._unproven or before) else bool(self._strays) and not (now or before)
