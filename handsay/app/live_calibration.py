"""The fit check of a conversation's glove, and the recognizer's adaptation that follows from it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from calibration.recovery import Recovery
from device.data.takes import Take
from device.source import AS_TAUGHT, Advice
from phrasebook.book import Phrasebook
from recognizer.adaptation.lasting import LastingAdaptation
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.model import Model
from recognizer.models import AnyModel, new_session
from ui.hub.dialogue import Dialogue, Left
from ui.hub.frontend import NOT_LIVE
from ui.hub.hub import Hub
from ui.live.recognition import LiveRecognizer
from ui.live.saving import Saver
from ui.teaching.calibrating import Wearer, calibrate, latest_poses


class LiveCalibration:
    def __init__(
        self, files: Recovery, wearer: Wearer, hub: Hub, model: AnyModel | None, saver: Saver, own_model: bool
    ) -> None:
        self._files, self._hub, self._model, self._saver = files, hub, model, saver
        self.wearer = wearer.anew()  # of the poses in use, so that a take learned now is corrected by them
        self._poses: list[Take] = []
        self.calibrated = isinstance(model, Model) and bool(model.poses) and hub.status.has_glove
        # Only the wearer's own signing, on their own model, is worth remembering.
        self._remembers = own_model and hub.status.label not in NOT_LIVE
        self._lasting = self._lasting_of(model)

    def recognizer(self, books: Mapping[str, Phrasebook], may_ask: bool) -> LiveRecognizer:
        """With `may_ask`, a glove that has presumably been off since its last check is checked first."""
        poses, recent, session = list[Take](), True, None
        if self.calibrated:
            poses, recent = self._files.from_takes(partial(latest_poses, self._files.profile.store)) or ([], False)
        if may_ask and not recent:
            dialogue = Dialogue(self._hub)
            with suppress(Left):
                session = self._check(dialogue)
            self._hub.put_back(dialogue.overheard)
        session = session or self._session(poses)
        self._recognizer = LiveRecognizer(self._model, books, session, self._remember, self._hub.post)
        return self._recognizer

    def check_again(self, dialogue: Dialogue) -> None:
        self._recognizer.session = self._check(dialogue) or self._recognizer.session

    def session_for(self, model: AnyModel | None) -> SessionAdaptation | None:
        """The adaptation for a model that takes over while the glove stays on."""
        if model is self._model:
            return self._recognizer.session
        self._model, self._lasting = model, self._lasting_of(model)
        return self._session(self._poses)

    def _lasting_of(self, model: AnyModel | None) -> LastingAdaptation | None:
        return self._files.adaptation(model) if self._remembers and isinstance(model, Model) else None

    def _check(self, dialogue: Dialogue) -> SessionAdaptation | None:
        done = calibrate(dialogue, self._keep_poses, self.wearer, check_only=True, model=self._model)
        return self._session(done.poses) if done else None

    def _session(self, poses: list[Take]) -> SessionAdaptation | None:
        if poses:
            self._poses, self.wearer = poses, replace(self.wearer, signer=poses[0].signer, session=poses[0].session)
        if not isinstance(self._model, Model):
            return new_session(self._model) if self._model else None
        session = SessionAdaptation(self._model, poses, self._lasting.shifts if self._lasting else None)
        self._hub.post(Advice(AS_TAUGHT, session.glove.trouble))
        return session

    def _keep_poses(self, poses: list[Take]) -> None:
        self._saver.save("the fit check", partial(self._files.profile.store.add, poses))

    def _remember(self, evidence: Evidence) -> None:
        def add(lasting: LastingAdaptation) -> None:
            with self._files.profile.locked():
                lasting.add(evidence)

        if self._lasting:
            self._saver.save("what was learned", partial(add, self._lasting))
