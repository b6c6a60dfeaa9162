"""What is told on every screen: the links, trouble, low batteries, advice, and whether any of it is simulated."""

from pygame import Rect

from ui.drawing.canvas import BLACK, BLUE, FOOTER, GREEN, RED, YELLOW, Canvas, Colour
from ui.hub.frontend import Status

LABEL, LINK = Rect(336, 10, 140, 32), Rect(486, 10, 140, 32)


def draw_status(canvas: Canvas, status: Status) -> None:
    if status.label:
        _badge(canvas, status.label, LABEL, BLUE)
    parts = status.parts or ({"glove": status.link} if status.link else {})
    if down := [part for part, link in parts.items() if not link.up]:
        _badge(canvas, f"NO {down[0].upper()}" if len(down) == 1 else "NO SENSOR", LINK, RED)
    elif parts:
        canvas.text(f"{next(iter(parts)).capitalize()} OK" if len(parts) == 1 else "Both OK", LINK, 22, GREEN)
    if status.trouble:
        _badge(canvas, status.trouble, FOOTER, RED)
    elif status.low_batteries:
        levels = ", ".join(f"{owner} {share:.0%}" for owner, share in status.low_batteries.items())
        _badge(canvas, f"LOW BATTERY: {levels}", FOOTER, RED)
    elif status.advice:
        _badge(canvas, [*status.advice.values()][-1], FOOTER, YELLOW)


def _badge(canvas: Canvas, text: str, box: Rect, colour: Colour) -> None:
    canvas.fill(box, colour)
    canvas.text(text, box.inflate(-8, 0), 20, BLACK)
