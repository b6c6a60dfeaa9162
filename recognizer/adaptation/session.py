"""What is known of how the device sits on the wearer today, from calibration poses and earlier takes alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from device.data.takes import Take
from recognizer.adaptation.mean_shifts import MeanShifts
from recognizer.adaptation.rejection import Rejector
from recognizer.arrays import Floats, Indices
from recognizer.drift import Drift, level_sums
from recognizer.mismatch.watch import GloveWatch
from recognizer.model import Model

SETTLING_TAKES = 5  # before which the drift is too uncertain for habits to be told from it
MEMORY = 0.997  # a take's weight after each later one, so that a glove that slips is followed


@dataclass(frozen=True, eq=False)
class Evidence:
    """A take, aligned with the signs that it is taken to hold."""

    features: Floats  # before the drift is undone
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
        self._states: Indices = np.empty(0, np.intp)
        self._totals: Floats = np.empty((0, 2 * len(model.features.channels)))  # counts, then sums
        self.drift = self._drift(self._states, self._totals)

    def add_poses(self, takes: Iterable[Take]) -> None:
        if self.glove.add_poses(takes):
            self.begin_afresh()

    def drift_with(self, evidence: Evidence) -> Drift:
        """What the drift would be after this take."""
        return self._drift(*self._totals_with(evidence))

    def add(self, evidence: Evidence, sure: bool) -> None:
        self._states, self._totals = self._totals_with(evidence)
        self.drift = self._drift(self._states, self._totals)
        if sure and self.takes >= SETTLING_TAKES:
            self.shifts.add(evidence.observations, evidence.states)
        self.takes += 1

    def _totals_with(self, evidence: Evidence) -> tuple[Indices, Floats]:
        states, owners = np.unique(np.append(self._states, evidence.states), return_inverse=True)
        totals = np.hstack(level_sums(evidence.features, owners[len(self._states) :], len(states)))
        totals[owners[: len(self._states)]] += MEMORY * self._totals
        return states, totals

    def _drift(self, states: Indices, totals: Floats) -> Drift:
        return self._model.levels.drift(states, *np.hsplit(totals, 2))
