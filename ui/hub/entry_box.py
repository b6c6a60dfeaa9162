"""The box that text is typed into."""

from collections.abc import Sequence

import numpy as np
from pygame import Rect

from ui.conversation.entry import Entry, PutCursor
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CAUTION, FOCUS, GAP, LARGE, LINE_HEIGHT, MARGIN, QUIET, TEXT
from ui.drawing.typesetting import Line, set_lines


def draw_entry(
    canvas: Canvas,
    box: Rect,
    entry: Entry,
    hint: str = "",
    misspelled: Sequence[tuple[int, int]] = (),
    size: int = LARGE,
) -> None:
    """Long text scrolls to keep the cursor in view."""
    canvas.outline(box, TEXT)
    inner, height = box.inflate(-2 * MARGIN, -GAP), round(size * LINE_HEIGHT)
    lines, count = set_lines(entry.text, inner.width / size), max(1, inner.height // height)
    at = max(number for number, line in enumerate(lines) if line.start <= entry.cursor)
    first, top = max(0, at + 1 - count), inner.centery - count * height // 2
    if not entry.text:
        canvas.text(hint, Rect(inner.left + GAP, top, inner.width - GAP, height), BODY, QUIET, left=True)
    for number, line in enumerate(lines[first : first + count]):
        strip = Rect(inner.left, top + number * height, inner.width, height)
        canvas.line(line, strip.topleft, size)
        _letter_targets(canvas, line, strip, size)
        for start, end in misspelled:
            if start < line.end and end > line.start:
                ends = [strip.left + size * line.place_of(each) for each in (max(start, line.start), end)]
                xs = np.arange(min(ends), max(ends), 4)
                if len(xs) > 1:
                    canvas.curve(np.column_stack([xs, strip.bottom - 1 - 3 * (np.arange(len(xs)) % 2)]), CAUTION)
        if first + number == at:
            canvas.fill(
                Rect(strip.left + round(size * line.place_of(entry.cursor)) - 1, strip.top, 3, height), FOCUS, 0
            )


def _letter_targets(canvas: Canvas, line: Line, strip: Rect, size: int) -> None:
    """A click goes to the nearest place between two letters."""
    places = sorted((size * line.place_of(at), at) for at in range(line.start, line.end + 1))
    for (before, _), (place, at) in zip([(-MARGIN, 0), *places], places, strict=False):
        left = strip.left + round((before + place) / 2)
        canvas.target(Rect(left, strip.top, strip.right - left, strip.height), PutCursor(at), repeats=True)
