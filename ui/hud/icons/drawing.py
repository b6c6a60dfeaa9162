"""Draws a sketch as a pictogram: a few bold strokes stay legible where a true hand would be a smudge."""

import numpy as np
import pygame
from pygame import Rect, Surface

from device.data.frames import Floats
from ui.drawing.shapes import clear_layer, stroke
from ui.drawing.style import DRAWN, GROUND, QUIET, TEXT, Colour
from ui.hud.icons.sketch import Shape, Sketch

SIDE = 200  # drawn this large and then shrunk, which smooths the edges
# In palm widths from the palm's middle, y downwards, with the thumb on the left.
PALM = np.array([[-0.39, -0.36], [0.39, -0.3], [0.36, 0.3], [0.2, 0.5], [-0.2, 0.5], [-0.39, 0.25]])
KNUCKLES = np.array([[-0.39, -0.4], [-0.13, -0.44], [0.13, -0.41], [0.39, -0.34]])
REACHES = np.array([[-0.2, -0.86], [-0.04, -0.95], [0.11, -0.87], [0.26, -0.68]])
THUMB_OPEN = np.array([[-0.33, 0.3], [-0.68, 0.08], [-0.92, -0.18]])
THUMB_CLOSED = np.array([[-0.33, 0.3], [-0.36, 0.08], [0.05, 0.02]])
FINGER_WIDTH = 0.24
STILL_SPAN = 0.2  # of a usual sign's
HEAD = 26


def draw_sketch(sketch: Sketch, size: int) -> Surface:
    """The hand on the left, its path on the right, and above the path the shape that the hand changes to."""
    surface = clear_layer((SIDE, SIDE))
    path = sketch.path if sketch.path is not None and np.ptp(sketch.path, axis=0).max() > STILL_SPAN else None
    if len(sketch.shapes) == 2:
        _hand(surface, sketch.shapes[0], Rect(0, 0, 112, 130), QUIET)
        _hand(surface, sketch.shapes[1], Rect(0, 0, 112, 130).move(88, 70), TEXT)
        room = Rect(0, 122, 90, 78)
    elif sketch.shapes:
        _hand(surface, sketch.shapes[0], surface.get_rect() if path is None else Rect(0, 0, 145, 160), TEXT)
        room = Rect(106, 100, 94, 100)
    else:
        room = surface.get_rect()
    if path is not None:
        _arrow(surface, path, room.inflate(-HEAD, -HEAD))
    elif not sketch.shapes:
        pygame.draw.circle(surface, DRAWN, room.center, HEAD)
    return pygame.transform.smoothscale(surface, (size, size))


def _hand(surface: Surface, shape: Shape, box: Rect, colour: Colour) -> None:
    # Averaging many takes blurs a shape, so bends are pushed towards straight or closed.
    curls = np.clip((shape.curls - 0.5) * 1.5 + 0.5, 0, 1)
    fingers = np.stack([KNUCKLES, KNUCKLES + REACHES * (1.08 - curls[1:, None])], axis=1)
    thumb = THUMB_OPEN + curls[0] * (THUMB_CLOSED - THUMB_OPEN)
    cosine, sine = np.cos(shape.lean), np.sin(shape.lean)
    turn = np.diag([1 if shape.thumb_on_left else -1, 1]) @ [[cosine, sine], [-sine, cosine]]
    parts = [part @ turn for part in (PALM, *fingers, thumb)]
    low, high = np.vstack(parts).min(axis=0), np.vstack(parts).max(axis=0)
    scale = min(*(box.size / (high - low + FINGER_WIDTH + 0.05)), max(box.size) / 2)
    palm, *digits, thumb = ((part - (low + high) / 2) * scale + box.center for part in parts)
    width = FINGER_WIDTH * scale
    stroke(surface, np.vstack([palm, palm[:1]]), width + 8, GROUND)
    pygame.draw.polygon(surface, colour, palm.tolist())
    stroke(surface, np.vstack([palm, palm[:1]]), width, colour)
    for digit in digits:
        stroke(surface, digit, width + 7, GROUND)
    for digit in digits:
        stroke(surface, digit, width - 1, colour)
    stroke(surface, thumb[1:], width + 9, GROUND)
    stroke(surface, thumb, width, DRAWN)


def _arrow(surface: Surface, path: Floats, box: Rect) -> None:
    spans = np.ptp(path, axis=0) + 1e-9
    scale = (box.size / spans).min() * np.clip(0.5 + 0.6 * spans.max(), 0, 1)
    path = (path - path.min(axis=0) - spans / 2) * scale + box.center
    # The head follows the last stretch as long as itself, and not a final wobble.
    distances = np.linalg.norm(path - path[-1], axis=1)
    neck = np.flatnonzero(distances >= min(0.7 * HEAD, distances.max()))[-1]
    along = (path[-1] - path[neck]) / distances[neck] * HEAD
    across = along[::-1] * [0.62, -0.62]
    base = path[-1] - 0.65 * along
    head = np.array([path[-1] + 0.45 * along, base + across, base - across])
    line = np.vstack([path[: neck + 1], base])
    stroke(surface, line, 21, GROUND)
    stroke(surface, np.vstack([head, head[:1]]), 10, GROUND)
    stroke(surface, line, 11, DRAWN)
    pygame.draw.polygon(surface, DRAWN, head.tolist())
