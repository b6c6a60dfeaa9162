"""What a screen draws on. It is given lengths of a 640 x 480 screen, and draws with all of its window's pixels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import Rect, Surface

from ui.drawing import shapes
from ui.drawing.style import (
    BODY,
    BUTTONS,
    EDGE,
    FAULT,
    FOCUS,
    FOOTER,
    GAP,
    GROUND,
    HEADER,
    LARGE,
    LINE_HEIGHT,
    MARGIN,
    PANEL,
    QUIET,
    RADIUS,
    SIZE,
    SMALL,
    TEXT,
    TINY,
    Colour,
    side_by_side,
)
from ui.drawing.typefaces import drawn
from ui.drawing.typesetting import Line, fitting_size, set_lines, text_width

BASELINE = LINE_HEIGHT / 2 + 0.33  # in ems from the top of a line, which puts capitals in its middle
BACK_WIDTH, TITLE_END, POINTER_WIDTH, NARROWEST_BUTTON, WIDEST_BUTTON = 100, 404, 34, 104, 240


class Target(NamedTuple):
    """A place that can be clicked or touched, and the event that this makes."""

    box: Rect
    does: object
    repeats: bool = False  # a quick second click counts too, as on a letter key. Never for anything that speaks.


class Canvas:
    surface: Surface

    def __init__(self, scale: float = 1.0, size: tuple[int, int] = SIZE) -> None:
        self._size = size
        self.targets: list[Target] = []
        self.swipes: tuple[object, object] | None = None  # the events of a finger drawn down, and up
        self._rescale(scale)

    def clear(self, window: pygame.Window | None = None) -> None:
        """Begin a picture, as large as fits that window."""
        if window and (scale := min(np.divide(window.get_surface().size, self._size))) != self.scale:
            self._rescale(float(scale))
        self.surface.fill(GROUND)
        self.targets, self.swipes, self._title_left = [], None, HEADER.left

    def present(self, window: pygame.Window) -> None:
        screen = window.get_surface()
        place = self.surface.get_rect(center=screen.get_rect().center)
        beside, above = Rect(0, 0, place.left + 1, screen.height), Rect(0, 0, screen.width, place.top + 1)
        for margin in (beside, above, beside.move(place.right, 0), above.move(0, place.bottom)):
            screen.fill(GROUND, margin)
        screen.blit(self.surface, place)
        window.flip()

    def point_of(self, window: pygame.Window, position: Sequence[float]) -> pygame.Vector2:
        """Where a pointer's position in that window is on the canvas."""
        from_middle = pygame.Vector2(position) - pygame.Vector2(window.size) / 2
        return from_middle / float(min(np.divide(window.size, self._size))) + pygame.Vector2(self._size) / 2

    def pixels(self, box: Rect) -> Rect:
        left, top, right, bottom = (round(each * self.scale) for each in (*box.topleft, *box.bottomright))
        return Rect(left, top, right - left, bottom - top)

    def target(self, box: Rect, does: object, repeats: bool = False) -> None:
        """Makes the box clickable. If `does` is None, a click there does nothing, whatever lies under it."""
        self.targets.append(Target(box, does, repeats))

    def text(
        self, text: str, box: Rect, size: int, colour: Colour = TEXT, left: bool = False, bold: bool = False
    ) -> None:
        """Wrapped, and made smaller than `size` if that is what it takes to show all of it."""
        size = fitting_size(text, box.size, size, bold)
        lines = set_lines(text, box.width / size, bold)
        top = box.centery - len(lines) * size * LINE_HEIGHT / 2
        for number, line in enumerate(lines):
            start = box.left if left else box.left + (box.width - line.width * size) / 2
            self.line(line, (start, top + number * size * LINE_HEIGHT), size, colour)

    def line(self, line: Line, top_left: tuple[float, float], size: int, colour: Colour = TEXT) -> None:
        """Draws one line that `set_lines` gave. Text that scrolls is drawn this way."""
        baseline = round((top_left[1] + BASELINE * size) * self.scale)
        for along, piece in line.placed:
            if not piece.run.text.isspace():
                image, ascent = drawn(piece.run, size * self.scale, colour)
                self.surface.blit(image, (round((top_left[0] + along * size) * self.scale), baseline - ascent))

    def fill(self, box: Rect, colour: Colour, radius: int = RADIUS) -> None:
        shapes.rounded_box(self.surface, self.pixels(box), colour, round(radius * self.scale))

    def outline(self, box: Rect, colour: Colour = EDGE, width: int = 2) -> None:
        border = max(1, round(width * self.scale))
        shapes.rounded_box(self.surface, self.pixels(box), colour, round(RADIUS * self.scale), border)

    def curve(self, points: ArrayLike, colour: Colour, width: int = 2, within: Rect | None = None) -> None:
        self.surface.set_clip(within and self.pixels(within))
        corners = (np.asarray(points) * self.scale).tolist()
        pygame.draw.lines(self.surface, colour, False, corners, max(1, round(width * self.scale)))
        self.surface.set_clip(None)

    def picture(self, image: Surface, box: Rect) -> None:
        """In the middle of the box, and as large as fits."""
        place = image.get_rect().fit(self.pixels(box))
        if abs(place.width - image.width) > 1:
            image = pygame.transform.smoothscale(image, place.size)
        self.surface.blit(image, image.get_rect(center=place.center))

    def symbol(self, name: str, middle: tuple[int, int], side: int, colour: Colour = TEXT) -> None:
        """One of `shapes.SYMBOLS`."""
        box = Rect(0, 0, side, side).move_to(center=middle)
        self.picture(shapes.symbol(name, max(1, round(side * self.scale)), colour), box)

    def back(self, does: object, highlighted: bool = False, label: str = "Back") -> None:
        """The way out, in the corner. Draw it before the title."""
        box, colour = Rect(HEADER.topleft, (BACK_WIDTH, HEADER.height)), GROUND if highlighted else TEXT
        self.button("", box, does, highlighted)
        self.symbol("left", (box.left + 18, box.centery), 20, colour)
        self.text(label, Rect(box.left + 30, box.top, box.width - 38, box.height), SMALL, colour, bold=highlighted)
        self._title_left = box.right + MARGIN

    def title(self, text: str, colour: Colour = TEXT) -> None:
        box = Rect(self._title_left, HEADER.top, TITLE_END - self._title_left, HEADER.height)
        self.text(text, box, LARGE, colour, left=True, bold=True)

    def footer(self, *hints: str) -> None:
        self.text("  ·  ".join(filter(None, hints)), FOOTER, TINY, QUIET)

    def strip(self, text: str, box: Rect, colour: Colour, size: int = TINY) -> None:
        """A few words that must be noticed."""
        self.fill(box, colour, GAP)
        self.text(text, box.inflate(-GAP, 0), size, GROUND, bold=True)

    def notice(self, text: str, box: Rect, colour: Colour = FAULT) -> None:
        self.outline(box, colour)
        self.text(as_shown(text), box.inflate(-2 * MARGIN, -MARGIN), LARGE)

    def bar(self, box: Rect, share: float, colour: Colour) -> None:
        self.fill(box, EDGE, GAP)
        self.fill(box.move_to(width=round(box.width * min(max(share, 0), 1))), colour, GAP)

    def button(
        self, label: str, box: Rect, does: object, highlighted: bool = False, size: int = BODY, repeats: bool = False
    ) -> None:
        """A highlighted button is dark on light, so that it can be told without seeing colour."""
        self.fill(box, FOCUS if highlighted else PANEL)
        if not highlighted:
            self.outline(box, width=1)
        self.text(label, box.inflate(-GAP, -4), size, GROUND if highlighted else TEXT, bold=highlighted)
        self.target(box, does, repeats)

    def buttons(self, buttons: Sequence[tuple[str, object]], highlighted: int | None, box: Rect = BUTTONS) -> None:
        """Side by side, in one size. Each is a label and the event that a click makes."""
        if not buttons:
            return
        shares = [max(text_width(label, BODY, bold=True) + 3 * GAP, NARROWEST_BUTTON) for label, _ in buttons]
        if roomy := len(buttons) * (max(shares) + GAP) <= box.width:
            shares = [max(shares)] * len(buttons)
        width = min(box.width, len(buttons) * max(WIDEST_BUTTON, round(shares[0]))) if roomy else box.width
        cells = side_by_side(box.move_to(width=width).move_to(centerx=box.centerx), shares)
        size = min(
            fitting_size(label, (cell.width - GAP, BODY), BODY, bold=True)
            for (label, _), cell in zip(buttons, cells, strict=True)
        )
        for place, ((label, does), cell) in enumerate(zip(buttons, cells, strict=True)):
            self.button(label, cell, does, place == highlighted, size)

    def row(
        self,
        text: str,
        box: Rect,
        does: object,
        highlighted: bool,
        size: int = LARGE,
        margin: int = 0,
        repeats: bool = False,
    ) -> None:
        """One entry of a list. `margin` is kept free at its right end."""
        self.fill(box, FOCUS if highlighted else PANEL)
        if highlighted:
            self.symbol("pointer", (box.left + POINTER_WIDTH // 2, box.centery), 24, GROUND)
        self.text(text, row_text(box, margin), size, GROUND if highlighted else TEXT, left=True)
        self.target(box, does, repeats)

    def _rescale(self, scale: float) -> None:
        self.scale, self._title_left = scale, HEADER.left
        self.surface = Surface(self.pixels(Rect((0, 0), self._size)).size)


def as_shown(message: str) -> str:
    """An error for the screen: its cause, without any advice that needs a terminal."""
    cause = re.sub(r"(?::|, or|;| \() ?[^:;(\n]*(`|(?<= )--[a-z])[^\n]*", "", message)
    return cause if "_" in cause.partition(" ")[0] else cause[:1].upper() + cause[1:]  # a channel keeps its name


def row_text(row: Rect, margin: int = 0) -> Rect:
    return Rect(row.left + POINTER_WIDTH, row.top + 1, row.width - POINTER_WIDTH - GAP - margin, row.height - 2)
