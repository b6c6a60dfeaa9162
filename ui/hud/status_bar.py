"""What is told on every screen: the links, trouble, low batteries, advice, and whether any of it is simulated."""

from pygame import Rect

from device.source import CONNECTING
from ui.drawing.canvas import TITLE_END, Canvas
from ui.drawing.style import CAUTION, FAULT, FOOTER, GAP, GOOD, HEADER, PARTNER, QUIET, TINY, Colour
from ui.drawing.typesetting import text_width
from ui.hub.frontend import Status

BADGE_HEIGHT = 28


def draw_status(canvas: Canvas, status: Status) -> None:
    badges = [(status.label.capitalize(), CAUTION)] * bool(status.label)
    badges += [("Listening", PARTNER)] * status.listening
    parts = status.parts or ({"glove": status.link} if status.link else {})
    if down := [part for part, link in parts.items() if link.is_lost]:
        badges.append((f"No {down[0]}" if len(down) == 1 else "No sensor", FAULT))
    elif CONNECTING in parts.values():
        badges.append(("Starting", CAUTION))
    elif parts and len(badges) < 2:  # a third would make them all too small
        badges.append((next(iter(parts)).capitalize() if len(parts) == 1 else "Sensors", GOOD))
    _draw_badges(canvas, badges)
    if status.trouble:
        canvas.strip(status.trouble, FOOTER, FAULT)
    elif status.low_batteries:
        levels = ", ".join(f"{owner} {share:.0%}" for owner, share in status.low_batteries.items())
        canvas.strip(f"Low battery: {levels}", FOOTER, CAUTION)
    elif status.advice:
        canvas.strip([*status.advice.values()][-1], FOOTER.inflate(GAP * 2, GAP), CAUTION)


def _draw_badges(canvas: Canvas, badges: list[tuple[str, Colour]]) -> None:
    """From the right. What is good is only ticked, so that the others stand out."""
    widths = [round(text_width(text, TINY, bold=True)) + (3 if colour == GOOD else 2) * GAP for text, colour in badges]
    squeeze = min(1, (HEADER.right - TITLE_END - GAP * len(badges)) / max(sum(widths), 1))
    box = Rect(HEADER.right + GAP, HEADER.centery - BADGE_HEIGHT // 2, 0, BADGE_HEIGHT)
    for (text, colour), width in zip(badges[::-1], widths[::-1], strict=True):
        box = box.move_to(width=round(width * squeeze)).move_to(right=box.left - GAP)
        if colour == GOOD:
            canvas.symbol("tick", (box.left + GAP, box.centery), 18, GOOD)
            canvas.text(text, box.move_to(width=box.width - 20).move(20, 0), TINY, QUIET, left=True)
        else:
            canvas.strip(text, box, colour)
