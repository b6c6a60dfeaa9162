"""What the participant reads, watches and answers between the tasks."""

import re
from collections.abc import Collection
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from pygame import Rect

from device.camera.source import Camera
from device.camera.view import Mounting, View
from handsay.study.plan import Notice, Task
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CONTENT, LARGE, cut_left
from ui.drawing.typesetting import text_height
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
NO, YES, BACK = "No", "Yes", "Back"
SENTENCE = re.compile(r".+?(?:[.!?]\s+|\n\s*|$)", re.DOTALL)  # with the space after it
VIDEO, BESIDE_VIDEO = cut_left(CONTENT, 380)
SCALE = ("1: not at all", "2", "3", "4", "5: very")


def tell(dialogue: Dialogue, title: str, notice: Notice | Task) -> None:
    """A long text is shown a page at a time. A signed video, if there is one, plays in a loop beside it."""
    film = Status(parts={}) if notice.video else None

    def seen(event: object) -> None:
        if film and isinstance(event, View):
            film.view = replace(event, image=event.image if event.detailed is None else event.detailed, warning="")

    pages, place = pages_of(notice.text, BESIDE_VIDEO if film else CONTENT), 0
    with ExitStack() as parts:
        if film:
            parts.enter_context(closing(Camera(notice.video, Mounting(), None, must_exist=True))).start(seen)
        while place < len(pages):
            heading = title.capitalize() + (f", {place + 1} of {len(pages)}" if len(pages) > 1 else "")
            said = report(title.lower(), text=pages[place], video=bool(film), page=place + 1, pages=len(pages))
            offers = [BACK] if place else []
            chosen = dialogue.ask(partial(_draw, heading, pages[place], film), said, offers, moving=bool(film))
            place += -1 if chosen == BACK else 1


def pages_of(text: str, box: Rect) -> list[str]:
    """Each page has as many whole sentences as fit in the box at a size that is easy to read."""
    pages = [""]
    for sentence in SENTENCE.findall(text):
        if pages[-1] and text_height((pages[-1] + sentence).strip(), box.width, BODY) > box.height:
            pages.append("")
        pages[-1] += sentence
    return [page.strip() for page in pages]


def ask_consent(dialogue: Dialogue, kinds: Collection[str]) -> dict[tuple[str, str], bool]:
    """No is highlighted, so that only a deliberate choice is a yes."""
    return {
        (who, kind): dialogue.pick("CONSENT", question, report("consent_to", who=who, kind=kind), (NO, YES)) == YES
        for (who, kind), question in QUESTIONS.items()
        if kind in kinds
    }


def rate(dialogue: Dialogue, question: str) -> int:
    return 1 + SCALE.index(dialogue.pick("RATING", question, report("rating", question=question), SCALE))


def _draw(heading: str, text: str, film: Status | None, canvas: Canvas) -> None:
    canvas.title(heading)
    if film:
        draw_view(canvas, VIDEO, film)
        canvas.text(text, BESIDE_VIDEO, BODY)
    else:
        canvas.text(text, CONTENT, LARGE)
