"""What the device has learned, over all wearings, from phrases that the wearer went on to choose."""

import zlib
from pathlib import Path

import numpy as np
from boltons.fileutils import atomic_save

from recognizer import RecognizerError
from recognizer.model import Model
from recognizer.model_file import DAMAGE, MAX_BYTES
from recognizer.topology import SHARED_STATES
from recognizer.wearer.confidence import lead_over_other_signs
from recognizer.wearer.habits import Habits
from recognizer.wearer.wearing import Evidence
from recognizer.zip_files import read_arrays

VERSION = 1
MEMORY = 0.95
MAX_SUM = 1e12  # far beyond any that signing gives
FAIR_LEAD = 8.0  # a take that wins by more than this gains nothing that matters from winning by more still


class Confirmed:
    """Each take first tests what was learned before it. If that has lately done harm, it is not used."""

    def __init__(self, model: Model, path: Path) -> None:
        self._model, self._path = model, path
        self._habits, self._benefit = Habits(model.scorer), 0.0
        means = (stream.gaussians.means.tobytes() for stream in model.scorer.streams)
        self._fingerprint = zlib.crc32(b"".join(means))
        if path.exists():
            self._load()

    @property
    def habits(self) -> Habits | None:
        return self._habits if self._benefit >= 0 else None

    def add(self, evidence: Evidence) -> None:
        signing = evidence.states >= SHARED_STATES
        observations, states = evidence.observations[signing], evidence.states[signing]
        scores = self._model.scorer.score(observations)
        without = lead_over_other_signs(self._model.topology, states, scores)
        self._habits.apply(observations, scores)
        lead = lead_over_other_signs(self._model.topology, states, scores)
        self._benefit = MEMORY * self._benefit + min(lead, FAIR_LEAD) - min(without, FAIR_LEAD)
        habits = self._habits
        habits.add(evidence.observations, evidence.states)
        with atomic_save(str(self._path), overwrite_part=True) as file:
            about = np.array([VERSION, self._fingerprint, self._benefit])
            np.savez(file, about=about, states=habits.states, counts=habits.counts, sums=habits.sums)

    def _load(self) -> None:
        """What was learned for an earlier model means nothing to this one."""
        try:
            saved = read_arrays(self._path, MAX_BYTES)
            version, fingerprint, benefit = saved["about"]
            if version <= VERSION and fingerprint == self._fingerprint:
                states, counts, sums = saved["states"], saved["counts"], saved["sums"]
                if not (
                    (states.dtype.kind, counts.dtype.kind, sums.dtype.kind) == ("i", "f", "f")
                    and states.shape == counts.shape == sums.shape[:1]
                    and ((states >= 0) & (states < self._model.topology.state_count) & (counts > 0)).all()
                    and all((np.abs(each) < MAX_SUM).all() for each in (counts, sums, benefit))
                ):
                    raise ValueError("its numbers do not fit the model")
                self._habits.merge(states, counts, sums)
                self._benefit = float(benefit)
        except DAMAGE as error:
            raise RecognizerError(f"{self._path} is damaged ({error}): clear it with `handsay forget`") from None
