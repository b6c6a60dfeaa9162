"""What is known of how the device sits on the wearer today, from calibration poses and earlier takes alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from device.data.takes import Take
from recognizer.adaptation.forms import Forms
from recognizer.adaptation.mean_shifts import MeanShifts
from recognizer.adaptation.rejection import Rejector
from recognizer.adaptation.reliability import Reliability
from recognizer.arrays import Floats, Indices, Mask
from recognizer.drift import Drift, Readings
from recognizer.mismatch.watch import GloveWatch
from recognizer.model import Model

SETTLING_TAKES = 5  # before these, the drift is too uncertain for the wearer's habits to be told apart from it
SETTLED_TAKES, SETTLED_PACE = 40, 5  # after these, one take hardly moves the drift, so it is renewed at every fifth
MEMORY = 0.997  # a take's weight after each later one, so that a glove that slips is followed
WIDE_DOUBT, GUESS_REACH = 0.25, 1.3  # standard deviations: of the readings, and of the drift


@dataclass(frozen=True, eq=False)
class Evidence:
    """A take, aligned with the signs that it is taken to hold."""

    features: Floats  # before the drift is undone, and without the channels that tell nothing of it
    observations: Floats
    states: Indices


class SessionAdaptation:
    def __init__(self, model: Model, poses: Iterable[Take] = (), known: MeanShifts | None = None) -> None:
        self._model, self._known = model, known
        self.glove = self.correction = GloveWatch(model)
        self.glove.add_poses(poses)
        self.begin_afresh()

    def begin_afresh(self) -> None:
        """Forget what today's takes have shown, as when the glove's readings are mended in another way."""
        model, known = self._model, self._known
        self.takes = 0
        self.shifts = MeanShifts(model.scorer)
        if known:
            self.shifts.merge(known.states, known.counts, known.sums)
        self.rejector = Rejector(model.topology, self.shifts)
        self.forms = Forms(model.topology)
        self.reliability = Reliability(model.scorer)
        self._readings = Readings.of(np.empty((0, 2 * len(model.features.channels))), np.empty(0, np.intp))
        self._drift_readings = self._readings
        self._drift: Drift | None = None

    @property
    def drift(self) -> Drift:
        """It is worked out when the next take begins, so that the wearer does not wait for it."""
        self._drift = self._drift or self._drift_of(self._drift_readings)
        return self._drift

    def add_poses(self, takes: Iterable[Take]) -> None:
        if self.glove.add_poses(takes):
            self.begin_afresh()

    def other_drifts(self) -> list[Drift]:
        """While the drift is in much doubt, two more guesses at it: one to each side."""
        doubt = self._model.levels.widest_doubt(self._readings)
        wide = np.linalg.norm(doubt) > WIDE_DOUBT
        return [self.drift.moved(side * GUESS_REACH * doubt) for side in (-1, 1) if wide]

    def drift_with(self, evidence: Evidence) -> Drift:
        """What the drift would be after this take."""
        return self._drift_of(self._readings_with(evidence))

    def scores(self, observations: Floats, states: Indices | None = None) -> Floats:
        """As the model's own, but with today's trust in each source and the wearer's habits."""
        scores = self.reliability.scorer.score(observations, states)
        self.shifts.apply(observations, scores, self.reliability.trusts, states)
        return scores

    def add(self, evidence: Evidence, sure: Mask) -> None:
        self._readings = self._readings_with(evidence)
        if self.takes < SETTLED_TAKES or self.takes % SETTLED_PACE == 0:
            self._drift_readings, self._drift = self._readings, None
        self.reliability.add(evidence.observations, evidence.states)
        if sure.any() and self.takes >= SETTLING_TAKES:
            self.shifts.add(evidence.observations[sure], evidence.states[sure])
        self.takes += 1

    def _readings_with(self, evidence: Evidence) -> Readings:
        return Readings.of(evidence.features, evidence.states).after(self._readings, MEMORY)

    def _drift_of(self, readings: Readings) -> Drift:
        return self._model.levels.drift(readings, self._model.features.channels)
