"""Sensor readings as lines."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from pygame import Rect

from device.data.frames import Floats, Frames
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, DRAWN, FAULT, TEXT, TINY, side_by_side
from ui.hub.frontend import RECENT_SECONDS, Status
from ui.hud.camera_view import draw_view

MAX_LINES = 24
MAX_POINTS = 160
LABEL_WIDTH = 200
CHANNELS_A_PAGE = 12


def page_of(channels: tuple[str, ...], turned: int) -> tuple[tuple[str, ...], str]:
    """The channels on show after turning that many pages, and which page that is."""
    pages = -(-len(channels) // CHANNELS_A_PAGE)
    first = turned % pages * CHANNELS_A_PAGE
    return channels[first : first + CHANNELS_A_PAGE], f"Page {turned % pages + 1} of {pages}"


def draw_sensors(canvas: Canvas, box: Rect, status: Status) -> None:
    """What each of the sensors in use gives now."""
    has_camera = "camera" in status.parts
    boxes = side_by_side(box, [1] * (status.has_glove + has_camera))
    if status.has_glove:
        draw_traces(canvas, boxes[0], status)
    if has_camera:
        draw_view(canvas, boxes[-1], status)


def draw_traces(canvas: Canvas, box: Rect, status: Status, named: Sequence[str] = ()) -> None:
    """The last few seconds: of the `named` channels with their names and values, or else of them all."""
    canvas.outline(box)
    if not status.recent_frames or status.recent_frames[-1].times[-1] < status.now - RECENT_SECONDS:
        canvas.text("No readings", box, BODY, FAULT)
        return
    frames = Frames.joined(status.recent_frames)
    plot_frames(canvas, box, frames, 1 - (status.now - frames.times) / RECENT_SECONDS, named)


def plot_frames(canvas: Canvas, box: Rect, frames: Frames, across: Floats, named: Sequence[str] = ()) -> None:
    """A lane per channel, each scaled to its own range. `across` places each frame, from 0 at the left to 1."""
    inner = box.inflate(-16, -16)
    channels = named or frames.channels[:: -(-len(frames.channels) // MAX_LINES)]
    left = inner.left + (LABEL_WIDTH if named else 0)
    rows = slice((len(frames) - 1) % (stride := len(frames) // MAX_POINTS + 1), None, stride)
    xs = left + (inner.right - left) * np.clip(across[rows], 0, 1)
    height = inner.height / (len(channels) + (not named))
    lanes = zip(channels, frames[rows].select(channels).T, cycle((DRAWN, TEXT)), strict=False)
    for lane, (channel, line, colour) in enumerate(lanes):
        middle = inner.top + height * (lane + (0.5 if named else 1))
        if named:
            canvas.text(channel, Rect(inner.left, middle - 13, 120, 26), TINY, colour, left=True)
            value = f"{line[-1]:.5g}".replace("nan", "-")
            canvas.text(value, Rect(inner.left + 124, middle - 13, 72, 26), TINY, colour, left=True)
        read = ~np.isnan(line)
        if read.sum() > 1:
            low, high = line[read].min(), line[read].max()
            # A still sensor's noise should look still, so the scale never drops below a share of the reading itself.
            span = max(high - low, (0.05 if named else 0.3) * abs(high), 1e-9)
            ys = middle - height * (0.9 if named else 2) * (line[read] - (low + high) / 2) / span
            canvas.curve(np.column_stack([xs[read], ys]), colour)
