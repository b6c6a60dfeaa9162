"""A list on the HUD."""

from collections.abc import Sequence

from pygame import Rect

from device.controls.bindings import Control
from phrasebook.book import COMMITS, form_of
from ui.conversation.menu import BACK, Change, Menu, Open, Pick, Row
from ui.conversation.pointing import Pointed, Scrolled
from ui.drawing.canvas import POINTER_WIDTH, Canvas, row_text
from ui.drawing.style import (
    BODY,
    CAUTION,
    FOCUS,
    GAP,
    GOOD,
    GROUND,
    LARGE,
    MARGIN,
    QUIET,
    SMALL,
    TEXT,
    TINY,
    Colour,
    cut_top,
    side_by_side,
)
from ui.drawing.typesetting import fitting_size, text_height, text_width
from ui.hub.frontend import Status
from ui.hub.questions import paged
from ui.hud.icons.signs import SignIcons

# A glove cannot see the face that tells these apart.
MARKS = {"question": "ASK", "statement": "TELL", "negative": "NOT"}
CAUTIONS = {"NOT SURE": "Not sure", "SURE?": "Are you sure?"}
MARK_WIDTH, ARROW_WIDTH, TICK_WIDTH = 64, 20, 36
ROW_HEIGHT, LEAST_ROW_HEIGHT, MOST_COLUMNS, MOST_IN_COLUMNS = 64, 42, 3, 48
ROWS_A_PAGE = 6
ICON_ROW_HEIGHT, ICON_SIDE, MOST_ICONS = 100, 68, 6


def draw_menu(canvas: Canvas, area: Rect, menu: Menu, size: int, icons: SignIcons | None, status: Status) -> None:
    """A wearer with their own controls probably has a small display and a dial, so they get one column."""
    first = draw_header(canvas, menu)
    pictured = bool(icons) and any(_signs(row) for row in menu.rows)
    does = menu.row.does
    # With icons in the rows, the English of the highlighted one still stands above them.
    heading = does.shown if pictured and isinstance(does, Pick) else menu.preview
    if heading or menu.heading or pictured:
        tall = text_height(menu.heading, area.width, size) > 2 * size and len(menu.rows) <= 3
        above, area = cut_top(area, area.height // 2 if tall or len(menu.rows) <= 2 else 76)
        canvas.text(heading, above, size)
    places = range(first, len(menu.rows))
    if pictured:
        draw_rows(canvas, area, menu, places, size, ICON_ROW_HEIGHT, icons=icons, now=status.now)
        return
    height = ROW_HEIGHT if size <= LARGE else round(2.3 * size)
    if size > LARGE or len(places) * height <= area.height:
        draw_rows(canvas, area, menu, places, size, height)
    elif status.key_hints and (columns := _columns(menu.rows[first:], area)) > 1:
        draw_rows(canvas, area, menu, places, BODY, LEAST_ROW_HEIGHT, columns)
    else:  # the ranked list should not need a second page, where "None of these" would be out of sight
        count = ROWS_A_PAGE if menu.opened_by else len(places)
        draw_rows(canvas, area, menu, places, size, max(area.height // count, LEAST_ROW_HEIGHT))


def draw_header(canvas: Canvas, menu: Menu) -> int:
    """A first row that is "Back" goes in the corner. Returns the place of the first that is left to draw."""
    if has_back := menu.rows[0] == BACK:
        canvas.back(Pointed(0, BACK.label), highlighted=not menu.highlighted)
    else:
        canvas.back(Control.STOP, label="Close")
    canvas.title(CAUTIONS.get(menu.title, menu.title.capitalize()), CAUTION if menu.title in CAUTIONS else TEXT)
    return int(has_back)


def draw_rows(
    canvas: Canvas,
    area: Rect,
    menu: Menu,
    places: range,
    size: int,
    height: int,
    columns: int = 1,
    icons: SignIcons | None = None,
    now: float = 0.0,
) -> None:
    """The page of those rows that holds the highlight, all in one size."""
    down = max(1, area.height // height)
    at = menu.highlighted - places.start if menu.highlighted in places else 0
    first, area = paged(canvas, area, len(places), down * columns, at, places.start)
    shown, height = places[first : first + down * columns], min(area.height // down, max(height, ROW_HEIGHT))
    down = -(-len(shown) // columns)
    cells = side_by_side(area.move_to(height=height - 4), [1] * columns)
    boxes = [cells[number // down].move(0, number % down * height) for number in range(len(shown))]
    rooms = (row_text(box, _margin(menu.rows[place])).size for place, box in zip(shown, boxes, strict=True))
    labels = ("" if icons and _signs(menu.rows[place]) else menu.rows[place].label for place in shown)
    size = min((fitting_size(label, room, size) for label, room in zip(labels, rooms, strict=True)), default=size)
    for place, box in zip(shown, boxes, strict=True):
        row, highlighted = menu.rows[place], place == menu.highlighted
        if icons and _signs(row):
            # A first click only shows its English, which must be seen before it is said.
            does = Pointed(place, row.label) if highlighted else Scrolled(place)
            _draw_pictured(canvas, box, row, does, highlighted, icons, now)
        else:
            repeats = isinstance(row.does, Change) and not (row.does.closes or row.does.goes_back)
            canvas.row(row.label, box, Pointed(place, row.label), highlighted, size, _margin(row), repeats)
            _draw_end(canvas, box, row, GROUND if highlighted else QUIET)


def _draw_pictured(
    canvas: Canvas, box: Rect, row: Row, does: object, highlighted: bool, icons: SignIcons, now: float
) -> None:
    """The drawings need a dark ground, so here the highlight is a frame."""
    canvas.row("", box, does, highlighted=False)
    if highlighted:
        canvas.outline(box, FOCUS, 4)
        canvas.symbol("pointer", (box.left + POINTER_WIDTH // 2 + 2, box.centery), 24, FOCUS)
    signs, room = _signs(row), row_text(box, MARK_WIDTH)
    width = min(110, room.width // len(signs))
    for place, sign in enumerate(signs):
        cell = Rect(room.left + place * width, box.top + 5, width, ICON_SIDE)
        if icon := icons.icon(sign, round(ICON_SIDE * canvas.scale), now):
            canvas.picture(icon, cell)
        canvas.text(sign, Rect(cell.left + 2, cell.bottom, width - 4, 18), TINY)
    _draw_end(canvas, box, row, QUIET)


def _draw_end(canvas: Canvas, box: Rect, row: Row, colour: Colour) -> None:
    """What kind of row it is."""
    if row.ticked is not None:
        tick = Rect(0, 0, 30, 30).move_to(midright=(box.right - GAP, box.centery))
        canvas.outline(tick, colour)
        if row.ticked:
            canvas.symbol("tick", tick.center, 22, GROUND if colour == GROUND else GOOD)
    elif isinstance(row.does, Open):
        canvas.symbol("right", (box.right - MARGIN, box.centery), ARROW_WIDTH, colour)
    elif pick := _phrase_of(row):
        form, commits = form_of(pick.shown), bool(pick.phrase and COMMITS in pick.phrase.tags)
        badge = Rect(0, 0, MARK_WIDTH - 6, 28).move_to(midright=(box.right - GAP, box.centery))
        if commits or form == "negative":
            canvas.strip(f"{MARKS[form]}!" if commits else MARKS[form], badge, CAUTION if commits else TEXT)
        else:
            canvas.outline(badge, colour, 1)
            canvas.text(MARKS[form], badge, TINY, colour, bold=True)


def _columns(rows: Sequence[Row], area: Rect) -> int:
    """Short rows stand side by side, in as few columns as show them all."""
    if len(rows) > MOST_IN_COLUMNS or any(map(_phrase_of, rows)):
        return 1
    widths = sorted(text_width(row.label, SMALL) + _margin(row) for row in rows)
    fitting = int(area.width // (widths[-2] + POINTER_WIDTH + 2 * GAP))  # one long row can take two lines
    return min(fitting, MOST_COLUMNS, max(2, -(-len(rows) // (area.height // LEAST_ROW_HEIGHT))))


def _margin(row: Row) -> int:
    if row.ticked is not None:
        return TICK_WIDTH
    return MARK_WIDTH if _phrase_of(row) else ARROW_WIDTH * isinstance(row.does, Open)


def _phrase_of(row: Row) -> Pick | None:
    return row.does if isinstance(row.does, Pick) and row.does.shown == row.label else None


def _signs(row: Row) -> tuple[str, ...]:
    phrase = pick.phrase if (pick := _phrase_of(row)) else None
    return phrase.usual_way if phrase and len(phrase.usual_way) <= MOST_ICONS else ()
