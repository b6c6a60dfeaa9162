"""What the participant reads, watches and answers between the tasks."""

from collections.abc import Collection
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from device.camera.source import Camera
from device.camera.view import Mounting, View
from handsay.study.plan import Notice, Task
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CONTENT, LARGE, cut_left
from ui.hub.dialogue import Dialogue
from ui.hub.frontend import Status
from ui.hud.camera_view import draw_view

QUESTIONS = {
    ("participant", "events"): "May we keep what you chose, and when?",
    ("participant", "glove"): "May we keep the glove's readings?",
    ("participant", "video"): "May we keep video of you?",
    ("partner", "events"): "Hearing partner: may we keep a log of this talk?",
    ("partner", "video"): "Hearing partner: may we keep video that shows you?",
}
NO, YES = "No", "Yes"
SCALE = ("1: not at all", "2", "3", "4", "5: very")


def tell(dialogue: Dialogue, title: str, notice: Notice | Task) -> None:
    """With its signed video, which plays round and round, if it has one."""
    film = Status(parts={})

    def seen(event: object) -> None:
        if isinstance(event, View):
            film.view = replace(event, image=event.image if event.detailed is None else event.detailed, warning="")

    with ExitStack() as parts:
        if notice.video:
            parts.enter_context(closing(Camera(str(Path(notice.video)), Mounting(), None, must_exist=True))).start(seen)
        paint = partial(_draw, title, notice.text, film if notice.video else None)
        dialogue.ask(
            paint, report(title.lower(), text=notice.text, video=bool(notice.video)), moving=bool(notice.video)
        )


def ask_consent(dialogue: Dialogue, kinds: Collection[str]) -> dict[tuple[str, str], bool]:
    """No is highlighted, so that only a deliberate choice is a yes."""
    return {
        (who, kind): dialogue.pick("CONSENT", question, report("consent_to", who=who, kind=kind), (NO, YES)) == YES
        for (who, kind), question in QUESTIONS.items()
        if kind in kinds
    }


def rate(dialogue: Dialogue, question: str) -> int:
    return 1 + SCALE.index(dialogue.pick("RATING", question, report("rating", question=question), SCALE))


def _draw(title: str, text: str, film: Status | None, canvas: Canvas) -> None:
    canvas.title(title.capitalize())
    if film:
        video, beside = cut_left(CONTENT, 380)
        draw_view(canvas, video, film)
        canvas.text(text, beside, BODY)
    else:
        canvas.text(text, CONTENT, LARGE)
