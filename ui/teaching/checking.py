"""Asks for a few signs, and records only those that the model misreads."""

from functools import partial

from calibration.history.actions import Action
from calibration.teaching.sign_check import SignCheck
from ui.conversation.messages import report
from ui.hub.dialogue import Dialogue
from ui.hud.icons.signs import SignIcons
from ui.hud.wording import plainly
from ui.teaching.calibrating import SKIP, Wearer
from ui.teaching.prompt_screens import PromptScreen, Verdict, draw_recording
from ui.teaching.recording import FINISH

LEARN, AGAIN = "Learn my way", "Try again"


class Checker:
    def __init__(self, dialogue: Dialogue, action: Action, wearer: Wearer, check: SignCheck, icons: SignIcons) -> None:
        self._dialogue, self._action, self._wearer, self._check, self._icons = dialogue, action, wearer, check, icons
        self._verdict: Verdict = "Press Sign. Then sign this your own way", None
        self.recorded: list[str] = []

    def run(self) -> None:
        examples = self._check.examples
        for number, (sign, example) in enumerate(examples.items()):
            done = False
            while not done:
                self._dialogue.ignore_doubled_press()
                screen = PromptScreen(
                    f"Check {number + 1} of {len(examples)}", (sign,), example, self._verdict, self._icons
                )
                choice = screen.ask(
                    self._dialogue, report("check", sign=sign, left=len(examples) - number), [SKIP, FINISH]
                )
                if choice == FINISH:
                    return
                self._verdict = "Skipped", None
                done = choice == SKIP or self._try(sign)

    def _try(self, sign: str) -> bool:
        """Records one try. Returns whether to go on to the next sign."""
        dialogue = self._dialogue
        captured = dialogue.capture(partial(draw_recording, (sign,), dialogue.hub.status), report("signing"), [sign])
        frames = captured.frames
        if not frames or not frames.has_hands or not (read := self._check.read(frames)):
            trouble = captured.fault or "I saw no sign"
            self._verdict = f"{trouble}. Try again", False
            return False
        dialogue.hub.tell(report("checked", sign=sign, read=read))
        if read == sign:
            self._verdict = f"{sign}: good", True
            return True
        question = f"Your {sign} looked like {read}. {plainly(captured.fault)}".strip()
        choices = [AGAIN, LEARN, SKIP] if captured.picture_fault else [LEARN, AGAIN, SKIP]
        choice = dialogue.pick("CHECK", question, report("misread", sign=sign), choices)
        if choice == LEARN:
            self._action.add_takes([self._wearer.take(f"check-{sign}", frames, (sign,))])
            self.recorded.append(sign)
        self._verdict = {LEARN: f"Your {sign} is saved", AGAIN: "", SKIP: "Skipped"}[choice], choice == LEARN or None
        return choice != AGAIN
