"""The camera's live picture, with the tracked hands marked."""

import pygame
from pygame import Rect

from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CAUTION, GAP, GOOD, QUIET, SMALL, cut_bottom
from ui.hub.frontend import Status

STALE_SECONDS = 1.0


def draw_view(canvas: Canvas, box: Rect, status: Status) -> Rect:
    """Returns where the picture went."""
    if not status.view or status.now - status.viewed_at > STALE_SECONDS:
        canvas.outline(box)
        canvas.text("No picture" if "camera" in status.parts else "No camera", box, BODY, QUIET)
        return box
    view = status.view
    picture = pygame.image.frombuffer(view.image.tobytes(), view.image.shape[1::-1], "BGR")
    place = picture.get_rect().fit(box)
    canvas.picture(picture, place)
    for line in view.marks:
        if len(line) > 1:
            canvas.curve(line * place.size + place.topleft, GOOD, 3, within=place)
    if view.warning:
        canvas.strip(view.warning, cut_bottom(place.inflate(-GAP, -GAP), 30)[1], CAUTION, SMALL)
    return place
