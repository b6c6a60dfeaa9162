"""Setting up the camera: where it sits, which way up, and the colour of a gloved hand."""

from functools import partial

from pygame import Rect

from calibration.settings.camera import CameraSpec
from device.camera.source import Camera
from device.camera.trackers.colour_model import CALIBRATION_REGION, ColourModel
from device.camera.view import View
from device.data.errors import HandsayError
from ui.conversation.messages import report
from ui.conversation.pointing import Pointed
from ui.drawing.canvas import Canvas, as_shown
from ui.drawing.pictures import facing_camera, hat_camera, illustration, upright_writing
from ui.drawing.style import (
    BODY,
    CONTENT,
    DRAWN,
    FAULT,
    LARGE,
    MARGIN,
    TEXT,
    WHOLE,
    cut_bottom,
    cut_top,
    side_by_side,
)
from ui.hub.dialogue import Dialogue
from ui.hub.frontend import Status
from ui.hub.questions import draw_pictured_choice
from ui.hud.camera_view import draw_view

PLACES = {"Facing me": False, "On my hat": True}
HANDS = ("Bare hands", "Gloved, or find them by colour")
TURN, FLIP = "Turn", "Flip"
COLOUR_SECONDS = 3.0


def place_camera(dialogue: Dialogue, spec: CameraSpec) -> CameraSpec:
    place = dialogue.choose(_draw_places, report("camera_place"), list(PLACES))
    return spec.changed(from_hat=list(PLACES.values())[place])


def mount_camera(dialogue: Dialogue, camera: Camera, spec: CameraSpec) -> CameraSpec:
    status = dialogue.hub.status
    while True:
        camera.set_mounting(spec.mounting)
        paint = partial(_draw_upright, status)
        choice = dialogue.ask(paint, report("camera_picture"), [TURN, FLIP], moving=True, go="Yes")
        if not choice:
            break
        spec = spec.changed(
            quarter_turns=(spec.quarter_turns + (choice == TURN)) % 4, mirror=spec.mirror != (choice == FLIP)
        )
    spec = _with_glove_colour(dialogue, spec.changed(colour={}))
    camera.set_tracker(spec.new_tracker)
    paint = partial(_draw, status, "Show your hands. You should see green lines on them", False)
    dialogue.ask(paint, report("camera_ready"), moving=True)
    return spec


def _with_glove_colour(dialogue: Dialogue, spec: CameraSpec) -> CameraSpec:
    """Unchanged for bare hands."""
    status, trouble = dialogue.hub.status, ""
    while True:
        question = trouble or "Do you wear gloves when you sign?"
        if dialogue.pick("CAMERA", question, report("camera_hands", trouble=trouble), HANDS) == HANDS[0]:
            return spec
        paint = partial(_draw, status, "Put your hand over the box. Then press Next", True)
        dialogue.ask(paint, report("colour"), moving=True)
        seen = dialogue.watch(partial(_draw, status, "Hold your hand there", True), COLOUR_SECONDS)
        try:
            colours = ColourModel.fit([each.image for each in seen if isinstance(each, View)])
        except HandsayError as error:
            trouble = str(error)
        else:
            return spec.changed(colour=colours.to_json())


def _draw(status: Status, words: str, boxed: bool, canvas: Canvas) -> None:
    canvas.title("Camera")
    above, below = cut_bottom(CONTENT, 44)
    place = draw_view(canvas, above, status)
    if boxed:
        left, top, right, bottom = CALIBRATION_REGION
        box = Rect(
            place.left + left * place.width,
            place.top + top * place.height,
            (right - left) * place.width,
            (bottom - top) * place.height,
        )
        canvas.outline(box, DRAWN, 4)
    _draw_words(canvas, below, status, words)


def _draw_places(chosen: int, canvas: Canvas) -> None:
    canvas.title("Camera")
    question, area = cut_top(WHOLE, 56)
    canvas.text("Where is the camera?", question, LARGE)
    for place, (name, side) in enumerate(zip(PLACES, side_by_side(area, [1, 1], MARGIN), strict=True)):
        picture = illustration(hat_camera if PLACES[name] else facing_camera)
        draw_pictured_choice(canvas, side, Pointed(place, name), chosen, picture)


def _draw_upright(status: Status, canvas: Canvas) -> None:
    canvas.title("Camera")
    above, below = cut_bottom(CONTENT, 64)
    view, examples = side_by_side(above, [5, 2], MARGIN)
    draw_view(canvas, view, status)
    upright_writing(canvas, examples)
    _draw_words(canvas, below, status, "Show some writing to the camera.\nCan you read it in the picture?")


def _draw_words(canvas: Canvas, box: Rect, status: Status, words: str) -> None:
    down = as_shown(status.camera_fault)
    canvas.text(down or words, box, BODY, FAULT if down else TEXT)
