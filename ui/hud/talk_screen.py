"""The conversation on the HUD: all of it, or only what is being answered. And the last phrase, large."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from device.captions.events import Listening
from ui.conversation.menu import Menu
from ui.conversation.pointing import Pointed, Scrolled
from ui.conversation.talk import Kind, Line, Passage, Talk
from ui.drawing import typesetting
from ui.drawing.canvas import Canvas
from ui.drawing.style import (
    BODY,
    CAUTION,
    CONTENT,
    EDGE,
    FAULT,
    FOCUS,
    GAP,
    GROUND,
    LARGE,
    LINE_HEIGHT,
    MARGIN,
    PANEL,
    PARTNER,
    POSTER,
    QUIET,
    SMALL,
    TEXT,
    TINY,
    TYPE_SCALE,
    WHOLE,
    cut_bottom,
    cut_left,
    cut_top,
)
from ui.hub.frontend import Status
from ui.hub.questions import SCROLLER_WIDTH, draw_scroll_arrows
from ui.hud.menu_screen import draw_header

LABELS = {
    Kind.SAID: ("You said", QUIET),
    Kind.STOPPED: ("You said (stopped)", QUIET),
    Kind.SHOWN: ("Not spoken", FAULT),
    Kind.REPLY: ("They typed", QUIET),
    Kind.CAPTION: ("Caption by a machine. It can be wrong", CAUTION),
}
LABEL_HEIGHT, BAR_WIDTH, INDENT = 24, 4, 14
NEAR_LINES = 12  # more than fit on the screen
QUESTION_ROWS, QUESTION_HEIGHT, QUESTION_LABEL_WIDTH = 3, 76, 76
LISTENING = {  # by whether notes are kept
    False: "This device is listening. It shows your words as text, and keeps no sound.",
    True: "This device is listening. It saves your words as notes, but no sound.",
}


class Row(NamedTuple):
    place: int  # of its line
    text: typesetting.Line | None  # None for the label that says whose words follow


def draw_talk(canvas: Canvas, area: Rect, talk: Talk, size: int, reading: Passage | None = None) -> bool:
    """Draws the end of the talk, or the part around the passage being read. Returns whether there is more above."""
    if not talk.lines:
        canvas.text(_waiting(talk), area, LARGE, QUIET)
        return False
    if talk.captions.listening is Listening.STARTING:
        area, below = cut_bottom(area, LABEL_HEIGHT)
        canvas.text(_waiting(talk), below, SMALL, QUIET)
    size = max(step for step in TYPE_SCALE if step < size)
    rows = _in_view(talk, area, size, reading or talk.passages[-1], ahead=2 * bool(reading))
    top: float = area.top
    for row in rows:
        line, height = talk.lines[row.place], _height(row, size)
        if row.text is None:
            label, colour = LABELS[line.kind]
            canvas.text(label, Rect(area.left, top + 2, area.width, height - 2), TINY, colour, left=True, bold=True)
        else:
            here = (
                reading and reading.line == row.place and row.text.start < reading.end and reading.start < row.text.end
            )
            bar = Rect(area.left, top, BAR_WIDTH * (2 if here else 1), height + 1)
            canvas.fill(bar, FOCUS if here else PARTNER if line.is_theirs else EDGE, radius=0)
            canvas.line(row.text, (area.left + INDENT, top), size, PARTNER if line.is_theirs else TEXT)
        top += height
    return bool(rows[1].place or (rows[1].text and rows[1].text.start))


def draw_conversation(canvas: Canvas, menu: Menu, talk: Talk, size: int) -> None:
    draw_header(canvas, menu)
    if menu.heading:
        canvas.text(menu.heading, WHOLE, LARGE)
        return
    last, place = len(menu.rows) - 1, menu.highlighted
    area, side = cut_left(WHOLE, WHOLE.width - SCROLLER_WIDTH - GAP)
    draw_talk(canvas, area, talk, size, talk.passages[place - 1] if place else None)
    place = place or last
    turns = Scrolled(max(1, place - 2)) if place > 1 else None, Scrolled(place + 2) if place < last else None
    draw_scroll_arrows(canvas, cut_top(side, (side.height - GAP) // 2), turns)


def draw_question(canvas: Canvas, area: Rect, talk: Talk) -> Rect:
    """Draws what the wearer is answering, and returns the room below. Captions keep their place even when empty."""
    if not (talk.their_turn or talk.is_captioning):
        return area
    strip, rest = cut_top(area, QUESTION_HEIGHT)
    canvas.fill(strip.move_to(width=BAR_WIDTH), PARTNER, radius=0)
    label, room = cut_left(strip.move_to(width=strip.width - GAP).move(GAP, 0), QUESTION_LABEL_WIDTH)
    if not talk.their_turn:
        canvas.text(_waiting(talk), strip.inflate(-2 * INDENT, 0), SMALL, QUIET, left=True)
        return rest
    shown = _question_rows(talk, room.width)
    for number, (_, row) in enumerate(shown):
        canvas.line(row, (room.left, room.top + 2 + number * SMALL * LINE_HEIGHT), SMALL, PARTNER)
    by_machine = any(line.kind is Kind.CAPTION for line, _ in shown)
    name, more = cut_top(label, 48)
    whose, colour = ("Machine caption", CAUTION) if by_machine else ("They typed", QUIET)
    canvas.text(whose, name, TINY, colour, left=True, bold=True)
    if sum(len(line.text) for line in talk.their_turn) > sum(row.end - row.start + 1 for _, row in shown):
        canvas.text("+ more", more, TINY, QUIET, left=True)
    return rest


def draw_big_text(canvas: Canvas, menu: Menu, status: Status) -> None:
    draw_header(canvas, menu)
    draw_card(canvas, CONTENT, menu.heading, listening_notice(status))
    other = menu.rows[1].label
    canvas.buttons([(other, Pointed(1, other))], 0 if menu.highlighted else None)


def listening_notice(status: Status) -> str:
    return LISTENING[status.keeping_notes] if status.listening else ""


def draw_card(canvas: Canvas, area: Rect, phrase: str, notice: str) -> None:
    """For the partner to read."""
    if notice:
        area, below = cut_bottom(area, 28)
        canvas.strip(notice, below, PARTNER)
    canvas.fill(area, TEXT if phrase else PANEL)
    if phrase:
        canvas.text(phrase, area.inflate(-2 * MARGIN, -GAP), POSTER, GROUND, bold=True)
    else:
        canvas.text("What I say will show here.", area.inflate(-2 * MARGIN, -GAP), BODY, QUIET)


def _question_rows(talk: Talk, width: int) -> list[tuple[Line, typesetting.Line]]:
    """The end of their turn. If that leaves out their last question, the question and then the end."""

    def rows_of(lines: Sequence[Line]) -> list[tuple[Line, typesetting.Line]]:
        return [(line, row) for line in lines[-QUESTION_ROWS:] for row in _set(line, width, SMALL)]

    question, since = rows_of(talk.question[:1]), rows_of(talk.question[1:])
    if len(question) + len(since) < QUESTION_ROWS or not talk.question:
        return rows_of(talk.their_turn)[-QUESTION_ROWS:]
    question = question[bool(since) - QUESTION_ROWS :]
    return question + since[len(since) - (QUESTION_ROWS - len(question)) :]


def _waiting(talk: Talk) -> str:
    if talk.captions.listening is Listening.STARTING:
        return f"Captions are starting. {talk.captions.note}".strip()
    return talk.captions.note or "Listening. Their words will show here."


def _set(line: Line, width: int, size: int) -> Sequence[typesetting.Line]:
    text = line.text if line.final else f"{line.text.rstrip('.,')}…"
    return typesetting.set_lines(text, width / size)


def _height(row: Row, size: int) -> float:
    return size * LINE_HEIGHT if row.text else LABEL_HEIGHT


def _in_view(talk: Talk, area: Rect, size: int, passage: Passage, ahead: int) -> list[Row]:
    """As many rows as fit, down to `ahead` of them past the passage. The first is always a label."""
    rows: list[Row] = []
    for place in range(max(0, passage.line - NEAR_LINES), min(len(talk.lines), passage.line + NEAR_LINES)):
        line = talk.lines[place]
        if not rows or line.kind is not talk.lines[place - 1].kind:
            rows.append(Row(place, None))
        rows += [Row(place, text) for text in _set(line, area.width - INDENT, size)]
    reached = max(
        n for n, (place, text) in enumerate(rows) if text and (place, text.start) < (passage.line, passage.end)
    )

    def labelled(start: int, end: int) -> list[Row]:
        return [Row(rows[start].place, None)] * bool(rows[start].text) + rows[start:end]

    def fits(start: int, end: int) -> bool:
        return sum(_height(row, size) for row in labelled(start, end)) <= area.height

    start, end = reached, reached + 1
    while end < min(len(rows), reached + 1 + ahead) and fits(start, end + 1):
        end += 1
    while start and fits(start - 1, end):
        start -= 1
    while end < len(rows) and fits(start, end + 1):
        end += 1
    return labelled(start, end - (rows[end - 1].text is None))
