"""The steps of `handsay setup` that come before there is a glove to read."""

from collections.abc import Sequence
from functools import partial

from device.data.errors import HandsayError
from device.gloves.discovery import discover
from device.gloves.identify import identify_or_fail
from device.gloves.spec import GloveSpec
from device.hand import CALIBRATION_POSES
from ui.conversation.messages import report
from ui.conversation.pointing import Pointed
from ui.drawing.canvas import Canvas, as_shown
from ui.drawing.pictures import draw, draw_hand, head_with_display
from ui.drawing.style import (
    BODY,
    CONTENT,
    LARGE,
    MARGIN,
    QUIET,
    TEXT,
    WHOLE,
    cut_bottom,
    cut_left,
    cut_top,
    side_by_side,
)
from ui.hub.dialogue import Dialogue
from ui.hub.questions import draw_pictured_choice

BIND, LOOK_AGAIN, NO_GLOVE = "Set up mine", "Look again", "No glove: use the camera"
HANDS = ("right", "left")


def choose_hand(dialogue: Dialogue) -> str:
    return HANDS[dialogue.choose(_draw_hands, report("hand"), HANDS)]


def show_where_display_goes(dialogue: Dialogue, hand: str) -> None:
    side = "right" if hand == "left" else "left"
    dialogue.ask(partial(_draw_display, side), report("display", side=side))


def choose_glove(dialogue: Dialogue, given: Sequence[GloveSpec]) -> list[GloveSpec]:
    """The given gloves, or one that the wearer picks, with protocol and baud rate found. Empty for a camera alone."""
    trouble = ""
    while True:
        if not given:
            candidates, bluetooth = dialogue.work("LOOKING", lambda _: discover())
            names = [*(f"{each.name}: {each.seems}" for each in candidates), LOOK_AGAIN, NO_GLOVE]
            note = trouble or ("" if candidates else f"Plug the glove in, or switch it on. {as_shown(bluetooth)}")
            picked = dialogue.pick("GLOVE", note or "Which one is your glove?", report("glove"), names)
            if picked == NO_GLOVE:
                return []
            if picked == LOOK_AGAIN:
                continue
            given = [GloveSpec(candidates[names.index(picked)].source)]
        try:
            return dialogue.work("CONNECTING", partial(_identify_all, given))
        except HandsayError as error:
            given, trouble = [], as_shown(str(error))


def wants_own_controls(dialogue: Dialogue) -> bool:
    return dialogue.ask(_draw_controls, report("controls"), [BIND], go="Use these keys") == BIND


def _identify_all(specs: Sequence[GloveSpec], _: object) -> list[GloveSpec]:
    return [identify_or_fail(spec).spec for spec in specs]


def _draw_hands(chosen: int, canvas: Canvas) -> None:
    canvas.title("Welcome")
    question, area = cut_top(WHOLE, 56)
    canvas.text("Which hand do you sign with most?", question, LARGE)
    for place, side in zip((1, 0), side_by_side(area, [1, 1], MARGIN), strict=True):
        hand = partial(draw_hand, pose=CALIBRATION_POSES["FINGERS-UP"], left=HANDS[place] == "left")
        draw_pictured_choice(canvas, side, Pointed(place, HANDS[place]), chosen, hand)


def _draw_display(side: str, canvas: Canvas) -> None:
    canvas.title("Your display")
    picture, words = cut_bottom(CONTENT, 116)
    draw(canvas, picture, head_with_display, side == "left")
    canvas.text(f"If you wear a display, put it on your {side} eye. Then your hand will not hit it.", words, LARGE)


def _draw_controls(canvas: Canvas) -> None:
    canvas.title("Your controls")
    area = CONTENT
    for key, action in (("Space", "Start and stop signing"), ("Up, Down", "Move in a list"), ("Enter", "Choose")):
        row, area = cut_top(area, 60)
        cap, meaning = cut_left(row, 200)
        canvas.outline(cap, TEXT)
        canvas.text(key, cap, LARGE)
        canvas.text(action, meaning.inflate(-2 * MARGIN, 0), LARGE, left=True)
    canvas.text(f'Do you wear a button, a dial or a mouse? Choose "{BIND}".', area, BODY, QUIET)
