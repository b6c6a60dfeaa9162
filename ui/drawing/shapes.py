"""Smooth-edged shapes, in pixels. pygame's own have jagged edges, so these are drawn larger and shrunk."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import Rect, Surface

from ui.drawing.style import Colour

OVERSAMPLING = 4
# Strokes through a square of side 1.
SYMBOLS = {
    "left": [[(0.64, 0.2), (0.34, 0.5), (0.64, 0.8)]],
    "right": [[(0.36, 0.2), (0.66, 0.5), (0.36, 0.8)]],
    "up": [[(0.2, 0.64), (0.5, 0.34), (0.8, 0.64)]],
    "down": [[(0.2, 0.36), (0.5, 0.66), (0.8, 0.36)]],
    "tick": [[(0.16, 0.54), (0.4, 0.78), (0.84, 0.24)]],
    "cross": [[(0.22, 0.22), (0.78, 0.78)], [(0.78, 0.22), (0.22, 0.78)]],
    "pointer": [[(0.3, 0.2), (0.76, 0.5), (0.3, 0.8), (0.3, 0.2)], [(0.42, 0.38), (0.42, 0.62), (0.6, 0.5)]],
}


def rounded_box(surface: Surface, box: Rect, colour: Colour, radius: int, border: int = 0) -> None:
    """Filled, or else only its border."""
    radius = min(radius, box.width // 2, box.height // 2)
    if radius < 1:
        surface.fill(colour, box)
        return
    disc = _disc(radius, colour, border)
    for across, x in enumerate((box.left, box.right - radius)):
        for down, y in enumerate((box.top, box.bottom - radius)):
            surface.blit(disc, (x, y), (across * radius, down * radius, radius, radius))
    thick, tall, wide = border or radius, box.inflate(0, -2 * radius), box.inflate(-2 * radius, 0)
    for y in (box.top, box.bottom - thick):
        surface.fill(colour, (wide.left, y, wide.width, thick))
    for x in (box.left, box.right - thick) if border else (box.left,):
        surface.fill(colour, (x, tall.top, border or box.width, tall.height))


@lru_cache(maxsize=64)
def symbol(name: str, side: int, colour: Colour) -> Surface:
    layer = clear_layer((side * OVERSAMPLING,) * 2, colour)
    for points in SYMBOLS[name]:
        stroke(layer, np.array(points) * layer.width, 0.14 * layer.width, colour)
    return pygame.transform.smoothscale(layer, (side, side))


def clear_layer(size: tuple[int, int], fringe: Colour = (0, 0, 0)) -> Surface:
    """Shrinking mixes the edges of a drawing with the colour of its see-through ground."""
    layer = Surface(size, pygame.SRCALPHA)
    layer.fill((*fringe, 0))
    return layer


def stroke(surface: Surface, points: ArrayLike, width: float, colour: Colour) -> None:
    corners = [pygame.Vector2(point) for point in np.asarray(points).tolist()]
    for corner in corners:
        pygame.draw.circle(surface, colour, corner, width / 2)
    for start, end in pairwise(corners):
        if start.distance_to(end) > 1:
            side = (end - start).normalize().rotate(90) * (width / 2 - 0.5)
            pygame.draw.polygon(surface, colour, [start + side, end + side, end - side, start - side])


@lru_cache(maxsize=128)
def _disc(radius: int, colour: Colour, border: int) -> Surface:
    layer = clear_layer((2 * radius * OVERSAMPLING,) * 2, colour)
    pygame.draw.circle(layer, colour, layer.get_rect().center, radius * OVERSAMPLING, border * OVERSAMPLING)
    return pygame.transform.smoothscale(layer, (2 * radius, 2 * radius))
