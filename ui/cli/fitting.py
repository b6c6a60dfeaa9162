"""How the glove sits during a conversation, and how to find that out again."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from calibration.corpus.store import TakeStore
from device.takes import Take
from phrasebook.book import Phrasebook
from recognizer.model import Model
from recognizer.wearer.confirmed import Confirmed
from recognizer.wearer.wearing import Evidence, Wearing
from ui.cli import inputs, wiring
from ui.live.listener import Listener
from ui.live.saving import Saver
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import STAND_INS
from ui.rig.rig import Rig
from ui.teaching.calibrating import calibrate, latest_poses


class Fitting:
    def __init__(self, rig: Rig, model: Model, saver: Saver, own_model: bool, headless: bool) -> None:
        self._rig, self._model, self._saver, self._headless = rig, model, saver, headless
        self._store = TakeStore(inputs.profile().takes)
        self.calibrated = bool(model.poses) and rig.status.has_glove
        # Only the wearer's own signing, on their own model, is worth remembering.
        worth_it = own_model and rig.status.label not in STAND_INS
        self._memory = Confirmed(model, inputs.profile().habits) if worth_it else None

    def listener(self, books: Mapping[str, Phrasebook]) -> Listener:
        self._listener = Listener(self._model, books, self._at_start(), self._remember, self._rig.post)
        return self._listener

    def check_again(self, dialogue: Dialogue) -> None:
        self._listener.wearing = self._check(dialogue) or self._listener.wearing

    def _at_start(self) -> Wearing:
        """With a window, a glove that has presumably been off since its last check is checked first."""
        poses, recent = latest_poses(self._store) if self.calibrated else ([], True)
        dialogue, wearing = Dialogue(self._rig), None
        if not recent and not self._headless:
            with suppress(Left):
                wearing = self._check(dialogue)
            self._rig.put_back(dialogue.overheard)
        return wearing or self._wearing(poses)

    def _check(self, dialogue: Dialogue) -> Wearing | None:
        done = calibrate(dialogue, self._keep_poses, wiring.wearer(self._rig.status.label), check_only=True)
        return self._wearing(done.poses) if done else None

    def _wearing(self, poses: list[Take]) -> Wearing:
        return Wearing(self._model, poses, self._memory.habits if self._memory else None)

    def _keep_poses(self, poses: list[Take]) -> None:
        self._saver.save("the fit check", partial(self._store.add, poses))

    def _remember(self, evidence: Evidence) -> None:
        if self._memory:
            self._saver.save("what was learned", partial(self._memory.add, evidence))
