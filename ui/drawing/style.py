"""The design system: colours by their one meaning, the scale of type, and the places and spaces of a screen.

Lengths are in units of a 640 x 480 screen, whatever the size of the window.
"""

from pygame import Rect

Colour = tuple[int, int, int]

GROUND = (0, 0, 0)  # see-through on many head-worn displays; also text on any other colour
TEXT = (255, 255, 255)
QUIET = (178, 183, 192)  # hints and labels
PANEL, EDGE = (30, 33, 39), (92, 98, 110)  # something that can be clicked, and any border
FOCUS = (255, 221, 0)  # what a press takes
GOOD = (84, 226, 132)  # it works, or it worked
CAUTION = (255, 166, 77)  # look twice: not sure, a commitment, simulated
FAULT = (255, 112, 104)  # it failed
PARTNER = (112, 200, 255)  # the other person's words
DRAWN = (196, 168, 255)  # the telling part of a drawing or a plot

TINY, SMALL, BODY, LARGE, LARGER, HUGE, POSTER = TYPE_SCALE = 16, 20, 26, 32, 42, 54, 84
LINE_HEIGHT = 1.2

GAP, MARGIN, RADIUS = 8, 16, 10
SIZE = (640, 480)
HEADER = Rect(MARGIN, 6, 608, 42)
CONTENT = Rect(MARGIN, 56, 608, 324)  # above the buttons
BUTTONS = Rect(MARGIN, 388, 608, 54)
WHOLE = CONTENT.union(BUTTONS)  # on a screen with none
FOOTER = Rect(MARGIN, 448, 608, 28)


def cut_top(box: Rect, height: int) -> tuple[Rect, Rect]:
    """That much of the top, and what is left below a gap."""
    rest = Rect(box.left, box.top + height + GAP, box.width, box.height - height - GAP)
    return Rect(box.topleft, (box.width, height)), rest


def cut_bottom(box: Rect, height: int) -> tuple[Rect, Rect]:
    return cut_top(box, box.height - height - GAP)


def cut_left(box: Rect, width: int) -> tuple[Rect, Rect]:
    rest = Rect(box.left + width + GAP, box.top, box.width - width - GAP, box.height)
    return Rect(box.topleft, (width, box.height)), rest


def side_by_side(box: Rect, shares: list[float], gap: int = GAP) -> list[Rect]:
    unit, left, cells = (box.width - gap * (len(shares) - 1)) / sum(shares), float(box.left), []
    for share in shares:
        cells.append(Rect(round(left), box.top, round(left + share * unit) - round(left), box.height))
        left += share * unit + gap
    return cells
