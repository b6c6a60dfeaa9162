"""A menu that is typed into: the text, what can be done with it, suggested words, and keys to click or dial."""

from pygame import Rect

from ui.conversation.entry import Edit, Entry
from ui.conversation.menu import Change, Do, Key, Menu
from ui.conversation.pointing import Pointed
from ui.conversation.suggestions import Suggestion
from ui.drawing.canvas import Canvas
from ui.drawing.style import (
    BODY,
    CAUTION,
    GAP,
    GROUND,
    LARGE,
    QUIET,
    SMALL,
    TEXT,
    cut_bottom,
    cut_left,
    cut_top,
    side_by_side,
)
from ui.hub.entry_box import draw_entry
from ui.hud.menu_screen import draw_header, draw_rows

KEYS_ACROSS, KEY_ROWS, KEY_GAP, KEYS_SHARE = 13, 4, 4, 0.44
KEY_WIDTHS: dict[str | Edit, int] = {" ": 3, "\b": 2}
KEY_SYMBOLS: dict[str | Edit, str] = {Edit.LEFT: "left", Edit.RIGHT: "right", Edit.SHIFT: "up"}
WORDS_HEIGHT, ACTION_HEIGHT, SAY_WIDTH = 40, 52, 116
ENTRY_HEIGHT, TALLEST_ENTRY = 48, 204


def draw_editor(canvas: Canvas, area: Rect, menu: Menu, entry: Entry, size: int, at_keyboard: bool) -> None:
    """The keys give their room to the text while a real keyboard is in use."""
    first = draw_header(canvas, menu)
    keys = [place for place, row in enumerate(menu.rows) if isinstance(row.does, Key)]
    words = [place for place, row in enumerate(menu.rows) if isinstance(row.does, Suggestion)]
    actions = range(first, (words or keys)[0])
    if not at_keyboard or menu.highlighted in keys:
        area, below = cut_bottom(area, round(KEYS_SHARE * area.height))
        _draw_keys(canvas, below, menu, keys, entry.shifted)
    says = menu.misspelled is not None and not any(isinstance(menu.rows[at].does, Do | Change) for at in actions)
    if menu.misspelled is None:
        box, area = cut_top(area, ENTRY_HEIGHT)
    else:  # free text runs to several lines, with words under it
        spare = area.height - WORDS_HEIGHT - GAP - (0 if says else ACTION_HEIGHT + GAP)
        box, area = cut_top(area, min(max(spare, ENTRY_HEIGHT), TALLEST_ENTRY))
        strip, area = cut_top(area, WORDS_HEIGHT)
        _draw_words(canvas, strip, menu, words)
    if says and actions:  # well away from the keys, where a finger may slip
        box, button = cut_left(box, box.width - SAY_WIDTH - GAP)
        button = button.move_to(height=min(button.height, 76))
        canvas.button("Say it", button, Pointed(first, menu.rows[first].label), menu.highlighted == first, LARGE)
    elif actions:
        draw_rows(canvas, area, menu, actions, size, min(area.height, ACTION_HEIGHT if size <= LARGE else 2 * size))
    elif menu.heading:
        canvas.text(menu.heading, area.move_to(height=min(area.height, 2 * ACTION_HEIGHT)), BODY, QUIET)
    draw_entry(canvas, box, entry, menu.hint, menu.misspelled or (), size if box.height > 1.4 * size else LARGE)


def _draw_words(canvas: Canvas, strip: Rect, menu: Menu, places: list[int]) -> None:
    if any(isinstance(does := menu.rows[place].does, Suggestion) and does.mends for place in places):
        label, strip = cut_left(strip, 130)
        canvas.text("Do you mean", label, SMALL, CAUTION, left=True)
    for place, cell in zip(places, side_by_side(strip, [1] * 3), strict=False):
        label_text = menu.rows[place].label
        canvas.button(label_text, cell, Pointed(place, label_text), place == menu.highlighted)


def _draw_keys(canvas: Canvas, area: Rect, menu: Menu, places: list[int], shifted: bool) -> None:
    width, height, used = (area.width + KEY_GAP) / KEYS_ACROSS, area.height // KEY_ROWS, 0
    for place in places:
        row, highlighted = menu.rows[place], place == menu.highlighted
        assert isinstance(row.does, Key)
        key, (down, across) = row.does.text, divmod(used, KEYS_ACROSS)
        used += (span := KEY_WIDTHS.get(key, 1))
        box = Rect(area.left + across * width, area.top + down * height, span * width - KEY_GAP, height - KEY_GAP)
        label = "" if key in KEY_SYMBOLS else row.label.upper() if shifted and span == 1 else row.label
        canvas.button(label, box, Pointed(place, row.label), highlighted, BODY if span == 1 else SMALL, repeats=True)
        if key in KEY_SYMBOLS:
            canvas.symbol(KEY_SYMBOLS[key], box.center, 22, GROUND if highlighted else TEXT)
