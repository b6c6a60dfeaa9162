"""The screens that ask for a take, and show it being made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from calibration.teaching.prompts import Sentence
from device.data.takes import NOT_SIGNING, base_glosses
from ui.conversation.messages import Report
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CONTENT, FAULT, GAP, GOOD, HUGE, QUIET, TEXT, cut_bottom, cut_left, cut_top
from ui.hub.dialogue import Dialogue
from ui.hub.frontend import Status
from ui.hud.camera_view import draw_view
from ui.hud.icons.signs import SignIcons
from ui.hud.sign_row import draw_signs
from ui.hud.traces import draw_sensors
from ui.hud.wording import plainly

Verdict = tuple[str, bool | None]  # on the last take, and whether that is good news, bad news or neither
VERDICT_COLOURS = {True: GOOD, False: FAULT, None: TEXT}
PREVIEW_WIDTH = 224


@dataclass(frozen=True)
class PromptScreen:
    heading: str
    prompt: Sentence  # empty when all are recorded
    english: str
    verdict: Verdict
    icons: SignIcons | None

    def ask(self, dialogue: Dialogue, said: Report, offers: Sequence[str]) -> str:
        moving = bool(self.icons and self.icons.moving) or "camera" in dialogue.hub.status.parts
        return dialogue.ask(
            partial(self._draw, dialogue.hub.status), said, offers, moving, "Sign" if self.prompt else "Next"
        )

    def _draw(self, status: Status, canvas: Canvas) -> None:
        (verdict, good), resting = self.verdict, self.prompt == (NOT_SIGNING,)
        canvas.title(self.heading)
        above, area = cut_top(CONTENT, 52)
        asked = "Press Sign. Sign this. Then press Done" if self.prompt else ""
        canvas.text(plainly(verdict) or asked, above, BODY, VERDICT_COLOURS[good if verdict else None])
        area, below = cut_bottom(area, 34)
        if "camera" in status.parts:
            area, preview = cut_left(area, area.width - PREVIEW_WIDTH - GAP)
            draw_view(canvas, preview, status)
        if self.prompt and not resting:
            draw_signs(canvas, area, base_glosses(self.prompt), self.icons, status.now)
        else:
            canvas.text(_words(self.prompt) or "All done", area, HUGE, bold=True)
        canvas.text("Rest, or move a little, for a few seconds" if resting else self.english, below, BODY, QUIET)


def draw_recording(prompt: Sentence, status: Status, canvas: Canvas) -> None:
    canvas.title("Rest now" if prompt == (NOT_SIGNING,) else "Sign now")
    words, sensors = cut_top(CONTENT, 76)
    canvas.text(_words(prompt), words, HUGE, bold=True)
    draw_sensors(canvas, sensors, status)


def _words(prompt: Sentence) -> str:
    return "Do not sign" if prompt == (NOT_SIGNING,) else " ".join(base_glosses(prompt))
