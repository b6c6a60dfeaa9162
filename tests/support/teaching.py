"""Teaching with no sensor and no waiting."""

from types import SimpleNamespace

from calibration.profile import Profile
from calibration.teaching.own_signs import plan_teaching
from device.data.errors import HandsayError
from device.simulation.signer import SimulatedSigner
from tests.support.data import HASTY
from ui.hub.dialogue import Captured, Left
from ui.hub.frontend import Status
from ui.teaching.calibrating import SKIP, Wearer
from ui.teaching.session import TeachingSession

WEARER = Wearer("simulated", "right")


class InstantDialogue:
    """The simulated signer signs each prompt at once, declines each top-up, and quits if a take is not saved."""

    def __init__(self, seed, tell=bool):
        self._signer, self.hub = SimulatedSigner(seed=seed), SimpleNamespace(status=Status(), tell=self._tell)
        self._pass_on, self._gave_up = tell, False

    def _tell(self, said):
        self._gave_up = said.fields.get("saved") is False
        self._pass_on(said)

    def ask(self, paint, said, *_):
        if self._gave_up:
            raise Left
        return SKIP if said.fields["event"] == "top_up" else ""

    def capture(self, paint, said, signs):
        return Captured(self._signer.take(signs).frames)

    def work(self, title, job):
        return job(iter)


def teach(text, seed=0, recipe=HASTY):
    """Two takes of a new sign for that phrase, as `handsay teach` would. Returns whether it succeeded."""
    profile = Profile.named()
    try:
        book = profile.phrasebook()
        plan = plan_teaching("", text, False, 2, profile.load_model(), book)
        TeachingSession(InstantDialogue(seed), profile, "teach", WEARER, book, recipe).record("", plan.prompts, plan)
    except (HandsayError, OSError, Left):
        return False
    return True
