"""Pictures that say what words would."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from device.data.frames import Floats
from device.hand import CALIBRATION_POSES, PALM, PARTS, landmarks, turned
from ui.drawing.canvas import Canvas
from ui.drawing.shapes import clear_layer, stroke
from ui.drawing.style import DRAWN, FAULT, GAP, GOOD, GROUND, LARGE, QUIET, TEXT

HAND_METRES = 0.24
OVERSAMPLING = 2
ICON_SIDE = 64
Drawing = Callable[..., None]  # on a square layer, given any further arguments


def draw_hand(canvas: Canvas, box: Rect, pose: Floats, left: bool = False) -> None:
    """As the wearer sees it, from above and a little to the inside. The back of the hand has a patch."""
    draw(canvas, box, _hand, tuple(pose), left)


def draw(canvas: Canvas, box: Rect, drawing: Drawing, *arguments: object) -> None:
    canvas.picture(_smooth(drawing, min(canvas.pixels(box).size), arguments), box)


def app_icon() -> Surface:
    """An open hand, for the title bar and the task bar."""
    icon = Surface((ICON_SIDE, ICON_SIDE))
    icon.blit(_smooth(_hand, ICON_SIDE, (tuple(CALIBRATION_POSES["FINGERS-UP"]), False)))
    return icon


def illustration(drawing: Drawing, *arguments: object) -> Callable[[Canvas, Rect], None]:
    return lambda canvas, box: draw(canvas, box, drawing, *arguments)


def head_with_display(layer: Surface, on_left: bool) -> None:
    """As in a mirror, with the display over one eye."""
    _ring(layer, (0.5, 0.5), 0.46)
    _lines(layer, [(0.5 + 0.2 * np.sin(turn), 0.55 + 0.2 * np.cos(turn)) for turn in np.linspace(-0.9, 0.9, 12)])
    for x in (0.31, 0.69):
        pygame.draw.circle(layer, TEXT, (x * layer.width, 0.41 * layer.width), 0.04 * layer.width)
    _block(layer, (0.12 if on_left else 0.52, 0.29, 0.36, 0.24))


def facing_camera(layer: Surface) -> None:
    """Someone before a laptop, seen from the side."""
    _figure(layer)
    _lines(layer, [(0.68, 0.84), (0.9, 0.84), (0.96, 0.5)])
    _block(layer, (0.91, 0.42, 0.08, 0.08))
    for edge in (0.16, 0.66):
        stroke(layer, np.array([(0.88, 0.46), (0.62, edge)]) * layer.width, layer.width / 70, DRAWN)


def hat_camera(layer: Surface) -> None:
    _figure(layer)
    _lines(layer, [(0.1, 0.17), (0.56, 0.17)])
    _block(layer, (0.5, 0.19, 0.1, 0.08))
    for edge in ((0.44, 0.5), (0.84, 0.6)):
        stroke(layer, np.array([(0.56, 0.29), edge]) * layer.width, layer.width / 70, DRAWN)


def seated(layer: Surface) -> None:
    """Head, chest and both hands, as a camera should see them."""
    side = layer.width
    pygame.draw.rect(layer, QUIET, (0, 0.1 * side, side, 0.8 * side), side // 60, side // 20)
    _ring(layer, (0.5, 0.33), 0.12)
    for mirror in (1, -1):
        arm = [(0, 0.51), (0.19, 0.54), (0.28, 0.8), (0.12, 0.72)]
        _lines(layer, [(0.5 + mirror * x, y) for x, y in arm])
        pygame.draw.circle(layer, DRAWN, ((0.5 + mirror * 0.1) * side, 0.7 * side), 0.06 * side)


def upright_writing(canvas: Canvas, box: Rect) -> None:
    """Writing as it should look, and then mirrored and upside down."""
    cards = [
        Rect(box.left, box.top + place * box.height // 3, box.width - 40, box.height // 3 - GAP) for place in range(3)
    ]
    canvas.text("ABC", cards[0], LARGE, bold=True)
    written = canvas.surface.subsurface(canvas.pixels(cards[0])).copy()
    canvas.picture(pygame.transform.flip(written, True, False), cards[1])
    canvas.picture(pygame.transform.flip(written, True, True), cards[2])
    for card, (name, colour) in zip(cards, [("tick", GOOD), ("cross", FAULT), ("cross", FAULT)], strict=True):
        canvas.outline(card)
        canvas.symbol(name, (card.right + 22, card.centery), 30, colour)


def button(layer: Surface) -> None:
    _ring(layer, (0.5, 0.5), 0.44)
    pygame.draw.circle(layer, DRAWN, layer.get_rect().center, 0.3 * layer.width)


def dial(layer: Surface, forwards: bool) -> None:
    _ring(layer, (0.5, 0.56), 0.28)
    _lines(layer, [(0.5, 0.33), (0.5, 0.48)])
    arc = [(0.44 * np.sin(turn), 0.56 - 0.44 * np.cos(turn)) for turn in np.linspace(-1, 1, 16)]
    for line in (arc, [(0.24, 0.3), arc[-1], (0.39, 0.19)]):
        points = np.array(line) * [1 if forwards else -1, 1] + [0.5, 0]
        stroke(layer, points * layer.width, layer.width / 22, DRAWN)


@lru_cache(maxsize=32)
def _smooth(drawing: Drawing, side: int, arguments: tuple[object, ...]) -> Surface:
    drawing(layer := clear_layer((side * OVERSAMPLING,) * 2), *arguments)
    return pygame.transform.smoothscale(layer, (side, side))


def _hand(layer: Surface, pose: tuple[float, ...], left: bool) -> None:
    points = landmarks(np.array(pose))
    back_is_seen = np.cross(points[17] - points[0], points[5] - points[0]) @ [-0.35, -0.6, 0.7] > 0
    x, y, z = points.T
    x, y = turned(x, y, np.array(-0.55))
    depth, up = turned(y, z, np.array(-0.75))
    flat = np.column_stack([-x if left else x, -up])
    scale = layer.width / HAND_METRES
    flat = (flat - (flat.min(axis=0) + flat.max(axis=0)) / 2) * scale + layer.get_rect().center
    width = max(2, round(0.018 * scale))
    for part in sorted(PARTS, key=lambda joints: -depth[list(joints)].mean()):
        corners = flat[list(part)].tolist()
        if part is PALM:
            pygame.draw.polygon(layer, TEXT, corners)
            stroke(layer, [*corners, corners[0]], width, TEXT)
            if back_is_seen:
                pygame.draw.circle(layer, DRAWN, np.mean(corners, axis=0).tolist(), width)
        else:
            stroke(layer, corners, 1.2 * width, GROUND)
            stroke(layer, corners, width, DRAWN if part[0] < 5 else TEXT)


def _figure(layer: Surface) -> None:
    _ring(layer, (0.25, 0.25), 0.14)
    _lines(layer, [(0.23, 0.4), (0.2, 0.92)])
    _lines(layer, [(0.23, 0.5), (0.36, 0.72), (0.54, 0.62)])
    pygame.draw.circle(layer, TEXT, (0.56 * layer.width, 0.61 * layer.width), 0.05 * layer.width)


def _ring(layer: Surface, middle: tuple[float, float], radius: float) -> None:
    side = layer.width
    pygame.draw.circle(layer, TEXT, (middle[0] * side, middle[1] * side), radius * side, max(1, side // 30))


def _lines(layer: Surface, points: list[tuple[float, float]]) -> None:
    stroke(layer, np.array(points) * layer.width, layer.width / 30, TEXT)


def _block(layer: Surface, box: tuple[float, float, float, float]) -> None:
    pygame.draw.rect(layer, DRAWN, [each * layer.width for each in box], border_radius=layer.width // 30)
