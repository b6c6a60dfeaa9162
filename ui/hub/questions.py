"""Questions with a list of answers, and those that can come up over any screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pygame import Rect

from device.controls.bindings import Control
from ui.conversation.pointing import Pointed, Scrolled
from ui.drawing.canvas import Canvas, row_text
from ui.drawing.style import BUTTONS, EDGE, GAP, LARGE, MARGIN, QUIET, TEXT, TINY, WHOLE, cut_bottom, cut_left, cut_top
from ui.drawing.typesetting import fitting_size

GO_ON = (Control.PRESS, Control.BUTTON, Control.SELECT)
ROW_HEIGHT, MOST_ROWS, SCROLLER_WIDTH = 56, 5, 44
Illustration = Callable[[Canvas, Rect], None]


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    choices: Sequence[str]
    illustration: Illustration | None = None

    def paint(self, place: int, canvas: Canvas) -> None:
        canvas.title(self.title)
        count = min(len(self.choices), MOST_ROWS)
        above, area = cut_bottom(WHOLE, count * ROW_HEIGHT)
        if self.illustration:
            picture, above = cut_left(above, min(above.height, 220))
            self.illustration(canvas, picture.inflate(-MARGIN, -MARGIN))
        canvas.text(self.text, above.inflate(-MARGIN, 0), LARGE, left=bool(self.illustration))
        first, area = paged(canvas, area, len(self.choices), count, place)
        shown, row = self.choices[first : first + count], area.move_to(height=ROW_HEIGHT - 4)
        size = min(fitting_size(choice, row_text(row).size, LARGE) for choice in shown)
        for at, choice in enumerate(shown, first):
            canvas.row(choice, row.move(0, (at - first) * ROW_HEIGHT), Pointed(at, choice), at == place, size)


def moved(place: int, event: object, choices: Sequence[str]) -> int | None:
    """Where that event puts the highlight, if it is one that does."""
    match event:
        case Control.NEXT | Control.PREVIOUS:
            return (place + (1 if event is Control.NEXT else -1)) % len(choices)
        case Pointed(at, label) if label in choices[at : at + 1]:
            return at
        case Scrolled(at) if at < len(choices):
            return at
    return None


def paged(canvas: Canvas, area: Rect, total: int, count: int, place: int, offset: int = 0) -> tuple[int, Rect]:
    """The first row of the page that holds `place`, and the room for the rows, beside any arrows to other pages.

    `offset` is the place of the first of these rows in their whole list.
    """
    if total <= count:
        return 0, area
    page, pages = place // count, -(-total // count)
    rows, side = cut_left(area, area.width - SCROLLER_WIDTH - GAP)
    up, middle = cut_top(side.move_to(height=side.height - 4), (side.height - 44) // 2)
    number, down = cut_top(middle, 24)
    canvas.text(f"{page + 1}/{pages}", number.inflate(GAP, 0), TINY, QUIET)
    back, on = (Scrolled(offset + to * count) if 0 <= to < pages else None for to in (page - 1, page + 1))
    draw_scroll_arrows(canvas, (up, down), (back, on))
    return page * count, rows


def draw_scroll_arrows(canvas: Canvas, boxes: tuple[Rect, Rect], turns: tuple[object, object]) -> None:
    """Up and down. A swipe does what they do, and one whose event is None is greyed out."""
    for name, box, turn in zip(("up", "down"), boxes, turns, strict=True):
        canvas.button("", box, turn, repeats=True)
        canvas.symbol(name, box.center, 28, TEXT if turn else EDGE)
    canvas.swipes = turns


def draw_pictured_choice(canvas: Canvas, box: Rect, choice: Pointed, chosen: int, picture: Illustration) -> None:
    """A button under its picture. A click on either takes it."""
    above, label = cut_bottom(box, BUTTONS.height)
    picture(canvas, above)
    canvas.target(box, choice)
    canvas.button(choice.label[:1].upper() + choice.label[1:], label, choice, choice.place == chosen, LARGE)


QUIT = Question("Quit", "Do you want to close handsay?", ("No, stay", "Yes, quit"))
WORN_MOUSE = Question(
    "Your mouse",
    "You can now click on the screen with your mouse. Do you wear it as a button? Then press its right button.",
    ("I point with it", "I wear it as a button"),
)
