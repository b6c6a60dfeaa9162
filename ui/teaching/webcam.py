"""The first screens of all: the offer of the webcam, and how to sit before it."""

from collections.abc import Sequence
from functools import partial

from calibration.sensors.framing import framing_advice
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas, as_shown
from ui.drawing.pictures import draw, facing_camera, illustration, seated
from ui.drawing.style import BODY, CAUTION, CONTENT, FAULT, GOOD, LARGE, MARGIN, QUIET, SMALL, cut_bottom, side_by_side
from ui.hub.dialogue import Dialogue
from ui.hub.frontend import Status
from ui.hud.camera_view import draw_view
from ui.hud.wording import plainly

USE_WEBCAM, NOT_NOW, NEVER = "Yes, use the webcam", "Not now", "No, and do not ask again"
NEXT_CAMERA, NO_CAMERA = "Next camera", "No camera"


def offer_webcam(dialogue: Dialogue) -> str:
    question = "Can I use the webcam to see you sign? No picture is saved or sent."
    return dialogue.pick(
        "WELCOME", question, report("webcam"), [USE_WEBCAM, NOT_NOW, NEVER], illustration(facing_camera)
    )


def show_how_to_sit(dialogue: Dialogue, offers: Sequence[str] = (NEXT_CAMERA, NO_CAMERA)) -> str:
    """Returns the offer that they took. It returns nothing when they press OK, which needs a working camera."""
    status = dialogue.hub.status
    while True:
        choice = dialogue.ask(partial(_draw_sitting, status), report("sit"), offers, moving=True, go="OK")
        if choice or (status.link and status.link.up):
            return choice


def _draw_sitting(status: Status, canvas: Canvas) -> None:
    canvas.title("Sit like this")
    above, below = cut_bottom(CONTENT, 52)
    example, view = side_by_side(above, [3, 5], MARGIN)
    picture, words = cut_bottom(example, 76)
    draw(canvas, picture, seated)
    canvas.text("Show your head, chest and hands.\nFace the light.", words, SMALL)
    draw_view(canvas, view, status)
    if status.camera_fault:
        canvas.text(as_shown(status.camera_fault), below, BODY, FAULT)
    elif not status.sighting:
        canvas.text("One moment", below, LARGE, QUIET)
    elif advice := framing_advice(status.sighting) or _picture_advice(status):
        canvas.text(advice, below, LARGE, CAUTION)
    else:
        canvas.text("That is good", below, LARGE, GOOD)


def _picture_advice(status: Status) -> str:
    warning = status.view.warning if status.view else ""
    return "Now lift your hands" if warning == "No hands in view" else plainly(warning)
