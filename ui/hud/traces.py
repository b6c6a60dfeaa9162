"""Sensor readings as lines."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pygame
from pygame import Rect

from device.frames import Frames
from ui.hud.canvas import BLUE, GREEN, RED, WHITE, YELLOW, Canvas

MAX_LINES = 24
MAX_POINTS = 160


def draw_traces(canvas: Canvas, box: Rect, pieces: Sequence[Frames], end: float, seconds: float) -> None:
    """The last `seconds` before `end`, a lane per channel, each scaled to its own range."""
    canvas.outline(box)
    pieces = [piece for piece in pieces if piece.channels == pieces[-1].channels and piece.times[-1] > end - seconds]
    if not pieces:
        canvas.text("No readings", box, 28, RED)
        return
    times = np.concatenate([piece.times for piece in pieces])
    values = np.concatenate([piece.values for piece in pieces])
    stride = len(times) // MAX_POINTS + 1
    inner = box.inflate(-16, -16)
    xs = inner.right - inner.width * np.clip((end - times[::stride]) / seconds, 0, 1)
    lanes = values[::stride, :: -(-values.shape[1] // MAX_LINES)].T
    height = inner.height / (len(lanes) + 1)
    for lane, (line, colour) in enumerate(zip(lanes, cycle((GREEN, BLUE, YELLOW, WHITE)), strict=False)):
        read = ~np.isnan(line)
        if read.sum() > 1:
            low, high = line[read].min(), line[read].max()
            # A still sensor's noise should look still, so the scale never drops below a share of the reading itself.
            span = max(high - low, 0.3 * abs(high), 1e-9)
            ys = inner.top + height * (lane + 1 - 2 * (line[read] - (low + high) / 2) / span)
            pygame.draw.lines(canvas.surface, colour, False, np.column_stack([xs[read], ys]).tolist(), 2)
