"""The signs that the wearer is asked to make."""

from collections.abc import Sequence

from pygame import Rect

from ui.drawing.canvas import Canvas
from ui.drawing.style import GAP, HUGE, LARGE
from ui.drawing.typesetting import fitting_size
from ui.hud.icons.signs import SignIcons

MOST_DRAWN, GLOSS_HEIGHT, WIDEST = 5, 36, 220


def draw_signs(canvas: Canvas, box: Rect, signs: Sequence[str], icons: SignIcons | None, now: float) -> None:
    """Each under its moving drawing, where the model can show how they are made."""
    width = min(box.width // max(len(signs), 1), WIDEST)
    side = min(width - GAP, box.height - GLOSS_HEIGHT)
    pictured = icons and icons.moving and len(signs) <= MOST_DRAWN
    drawings = [icons.icon(sign, round(side * canvas.scale), now) for sign in signs] if icons and pictured else []
    if not any(drawings):
        canvas.text(" ".join(signs), box, HUGE, bold=True)
        return
    size = min(fitting_size(sign, (width - GAP, GLOSS_HEIGHT), LARGE, bold=True) for sign in signs)
    top = box.centery - (side + GLOSS_HEIGHT) // 2
    for place, (sign, drawing) in enumerate(zip(signs, drawings, strict=True)):
        left = box.centerx + round(width * (place - len(signs) / 2))
        if drawing:
            canvas.picture(drawing, Rect(left, top, width, side))
        canvas.text(sign, Rect(left + GAP // 2, top + side, width - GAP, GLOSS_HEIGHT), size, bold=True)
