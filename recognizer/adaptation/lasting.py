"""What the device has learned, over all wearings, from phrases that the wearer went on to choose."""

from pathlib import Path

import numpy as np
from boltons.fileutils import atomic_save

from device.data.errors import DamagedFile, HandsayError
from device.data.zip_files import DAMAGE, read_arrays
from recognizer.adaptation.mean_shifts import MeanShifts
from recognizer.adaptation.rejection import margins_of
from recognizer.adaptation.session import Evidence
from recognizer.model import Model
from recognizer.topology import SHARED_STATES

VERSION = 1
MAX_BYTES = 200_000_000
MEMORY = 0.95
MAX_SUM = 1e12  # far beyond any that signing gives
FAIR_LEAD = 8.0  # a take that wins by more than this gains nothing that matters from winning by more still


class LastingAdaptation:
    """Each take first tests what was learned before it. If that has lately done harm, it is not used."""

    _shifts: MeanShifts
    _benefit: float

    def __init__(self, model: Model, path: Path) -> None:
        self._model, self._path = model, path
        self._fingerprint = model.scorer.fingerprint
        self._load()

    @property
    def shifts(self) -> MeanShifts | None:
        return self._shifts if self._benefit >= 0 else None

    def add(self, evidence: Evidence) -> None:
        """To the file as it is now, so that what was forgotten in the meantime stays forgotten."""
        self._load()
        signing = evidence.states >= SHARED_STATES
        observations, states = evidence.observations[signing], evidence.states[signing]
        scores = self._model.scorer.score(observations)
        without = float(margins_of(self._model.topology, states, scores)[0].mean())
        self._shifts.apply(observations, scores)
        lead = float(margins_of(self._model.topology, states, scores)[0].mean())
        self._benefit = MEMORY * self._benefit + min(lead, FAIR_LEAD) - min(without, FAIR_LEAD)
        shifts = self._shifts
        shifts.add(evidence.observations, evidence.states)
        with atomic_save(str(self._path), overwrite_part=True) as file:
            about = np.array([VERSION, self._fingerprint, self._benefit])
            np.savez(file, about=about, states=shifts.states, counts=shifts.counts, sums=shifts.sums)

    def _load(self) -> None:
        """What was learned for an earlier model means nothing to this one."""
        self._shifts, self._benefit = MeanShifts(self._model.scorer), 0.0
        if not self._path.exists():
            return
        try:
            saved = read_arrays(self._path, MAX_BYTES)
            version, fingerprint, benefit = saved["about"]
            if version > VERSION:
                raise HandsayError(f"{self._path} is from a newer handsay: upgrade to open it")
            if fingerprint == self._fingerprint:
                states, counts, sums = saved["states"], saved["counts"], saved["sums"]
                if not (
                    (states.dtype.kind, counts.dtype.kind, sums.dtype.kind) == ("i", "f", "f")
                    and states.shape == counts.shape == sums.shape[:1]
                    and ((states >= 0) & (states < self._model.topology.state_count) & (counts > 0)).all()
                    and all((np.abs(each) < MAX_SUM).all() for each in (counts, sums, benefit))
                ):
                    raise ValueError("its numbers do not fit the model")
                self._shifts.merge(states, counts, sums)
                self._benefit = float(benefit)
        except (*DAMAGE, LookupError, TypeError) as error:
            raise DamagedFile(f"{self._path} is damaged ({error}): clear it with `handsay forget`") from None
