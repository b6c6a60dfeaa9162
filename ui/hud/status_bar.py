"""What is told on every screen: the link, low batteries, and whether any of it is simulated."""

from pygame import Rect

from ui.hud.canvas import BLACK, BLUE, FOOTER, GREEN, RED, Canvas, Colour
from ui.rig.front import Status

LABEL, LINK = Rect(336, 10, 140, 32), Rect(486, 10, 140, 32)


def draw_status(canvas: Canvas, status: Status) -> None:
    if status.label:
        _badge(canvas, status.label, LABEL, BLUE)
    if status.link and status.link.up:
        canvas.text("Glove OK", LINK, 22, GREEN)
    elif status.link:
        _badge(canvas, "NO GLOVE", LINK, RED)
    if status.low_batteries:
        levels = ", ".join(f"{owner} {share:.0%}" for owner, share in status.low_batteries.items())
        _badge(canvas, f"LOW BATTERY: {levels}", FOOTER, RED)


def _badge(canvas: Canvas, text: str, box: Rect, colour: Colour) -> None:
    canvas.fill(box, colour)
    canvas.text(text, box.inflate(-8, 0), 20, BLACK)
