"""A second window, for the hearing partner: the phrase in large text, and a way to reply."""

import textwrap
from dataclasses import dataclass, replace

import pygame
from pygame import Rect

from device.controls.bindings import wears_mouse
from ui.conversation.messages import Replied
from ui.conversation.talk import MAX_REPLY_LENGTH
from ui.drawing.canvas import Canvas
from ui.drawing.pictures import app_icon
from ui.drawing.style import (
    BODY,
    EDGE,
    FAULT,
    GAP,
    GOOD,
    LINE_HEIGHT,
    MARGIN,
    PARTNER,
    QUIET,
    SIZE,
    cut_bottom,
    side_by_side,
)
from ui.drawing.typesetting import set_lines
from ui.hub.frontend import Input, Status
from ui.hud.keys import key_name
from ui.hud.talk_screen import draw_card, listening_notice

YES, NO, SEND, DELETE, SPACE, LETTERS, DIGITS, FIELD = "Yes", "No", "Send", "Delete", "Space", "abc", "123", "field"
DIGIT_KEYS = ([*"1234567890"], [LETTERS, *"$.,:/-", DELETE], [YES, NO, SEND])
LETTER_KEYS = ([*"qwertyuiop"], [*"asdfghjkl'"], [*"zxcvbnm?", DELETE], [DIGITS, SPACE, YES, NO, SEND])
TYPED_KEYS = {pygame.K_RETURN: SEND, pygame.K_KP_ENTER: SEND, pygame.K_BACKSPACE: DELETE}
CLICKER_KEYS = (pygame.K_UP, pygame.K_DOWN, pygame.K_PAGEUP, pygame.K_PAGEDOWN, pygame.K_ESCAPE)
KEY_HEIGHT, FIELD_ROWS = 46, 2


@dataclass(frozen=True)
class Reply:
    """As far as it has been written."""

    text: str = ""
    sent: str = ""  # the one before, until the wearer answers it
    letters: bool = False  # on the screen's keys, in place of digits

    def typed(self, text: str) -> "Reply":
        return replace(self, text=(self.text + text).lstrip()[:MAX_REPLY_LENGTH])

    def pressed(self, key: str) -> tuple["Reply", Replied | None]:
        if key in (YES, NO):
            return replace(self, sent=key), Replied(key)
        if key == SEND and (text := " ".join(self.text.split())):
            return replace(self, text="", sent=text), Replied(text)
        if key in (LETTERS, DIGITS):
            return replace(self, letters=key == LETTERS), None
        if key == DELETE:
            return replace(self, text=self.text[:-1]), None
        return self.typed(" " if key == SPACE else key if len(key) == 1 else ""), None


class PartnerView:
    """A tap gives this window the keyboard's focus, but the wearer's clicker also sends keys.

    So a key is the partner's only if it is part of their typing. Any other key goes to the wearer.
    """

    def __init__(self, wearers: pygame.Window) -> None:
        title = "handsay: for the person you are talking to"
        self.window = pygame.Window(title, SIZE, (20, 40), resizable=True, allow_high_dpi=True)
        self.window.minimum_size = SIZE[0] // 2, SIZE[1] // 2
        self.window.set_icon(app_icon())
        self.window.get_surface()  # SDL may open the window afresh for this, which would take the focus later
        self.canvas = Canvas()
        self._wearers = wearers
        self._reply, self._phrase = Reply(), ""
        self._typing = self._tapping = False  # the partner is writing, on a real keyboard or on the screen's
        self._text_is_theirs = True  # a key's text comes as a second event, which goes where the key went
        self._shown: object = None

    def takes(self, event: pygame.Event, own_controls: frozenset[str]) -> bool:
        """Whether an event is the partner's doing. It must be asked once for each, in order."""
        if event.type == pygame.WINDOWFOCUSGAINED and getattr(event, "window", None) is self._wearers:
            self._typing = self._tapping = False
        if getattr(event, "window", None) is not self.window:
            return False
        if event.type == pygame.TEXTINPUT:
            theirs, self._text_is_theirs = self._text_is_theirs, True
            return theirs
        if event.type == pygame.KEYDOWN:
            theirs = self._text_is_theirs = self._is_theirs(event, own_controls)
        else:  # a touch leaves the pointer here, where a worn mouse or a scroll ring would then act
            worn = (
                event.type == pygame.MOUSEBUTTONDOWN
                and wears_mouse(own_controls)
                and not getattr(event, "touch", False)
            )
            theirs = not worn and event.type != pygame.MOUSEWHEEL
        if not theirs:
            self._typing, self._tapping = self._typing and bool(self._reply.text), False
        return theirs

    def worked(self, event: pygame.Event, status: Status) -> list[Input]:
        """For an event that it takes. Nothing done here works the wearer's controls."""
        match event.type:
            case pygame.WINDOWCLOSE:
                status.partner_view = False
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self._shown = None
            case pygame.TEXTINPUT:
                self._reply, self._typing = self._reply.typed(event.text), True
            case pygame.KEYDOWN if event.key in TYPED_KEYS:
                return self._press(TYPED_KEYS[event.key])
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                point = self.canvas.point_of(self.window, event.pos)
                key = next((str(each.does) for each in self.canvas.targets if each.box.collidepoint(point)), "")
                doubled = key in (YES, NO) and key == self._reply.sent and getattr(event, "clicks", 1) > 1
                self._typing, self._tapping = key == FIELD, bool(key) and key not in (YES, NO, SEND)
                if sent := self._press(key) if not doubled else []:
                    self._wearers.focus()
                return sent
        return []

    def show(self, status: Status) -> None:
        if status.for_partner != self._phrase:
            self._phrase, self._reply = status.for_partner, replace(self._reply, sent="")
        if (showing := (self._phrase, listening_notice(status), self._reply, self._typing)) != self._shown:
            self._shown = showing
            self.canvas.clear(self.window)
            draw_partner(self.canvas, *showing)
            self.canvas.present(self.window)

    def _is_theirs(self, event: pygame.Event, own_controls: frozenset[str]) -> bool:
        key = event.key
        if f"keyboard: {key_name(key)}" in own_controls:
            return False
        if getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return True  # or the partner's Ctrl+R would speak
        if key in TYPED_KEYS:  # even with nothing to send, or a doubled Enter would choose for the wearer
            return self._typing or self._tapping
        if key in (pygame.K_SPACE, pygame.K_LEFT, pygame.K_RIGHT):
            return self._typing and bool(self._reply.text)
        return key not in CLICKER_KEYS

    def _press(self, key: str) -> list[Input]:
        self._reply, sent = self._reply.pressed(key)
        return [sent] if sent else []


def draw_partner(canvas: Canvas, phrase: str, notice: str, reply: Reply, typing: bool) -> None:
    area = Rect((0, 0), SIZE).inflate(-2 * MARGIN, -2 * GAP)
    for keys in reversed(LETTER_KEYS if reply.letters else DIGIT_KEYS):
        area, row = cut_bottom(area, KEY_HEIGHT)
        for key, box in zip(keys, side_by_side(row, [1 if len(key) == 1 else 2 for key in keys], 4), strict=True):
            canvas.button(key, box, key, highlighted=key == SEND and bool(reply.text))
    card, field = cut_bottom(area, round(FIELD_ROWS * BODY * LINE_HEIGHT) + GAP)
    draw_card(canvas, card, phrase, notice)
    full = len(reply.text) == MAX_REPLY_LENGTH
    canvas.outline(field, FAULT if full else PARTNER if typing or reply.text else EDGE)
    canvas.target(field, FIELD)
    if full:
        text, colour = f"…{reply.text[-30:]}\nIt is full. Send this, then write more.", FAULT
    elif reply.text or (typing and not reply.sent):
        text, colour = f"{reply.text}_", PARTNER
    else:
        sent = textwrap.shorten(reply.sent, 60, placeholder="…")
        text, colour = (f"Sent: {sent}", GOOD) if sent else ("Tap your reply, or tap here and type", QUIET)
    rows = set_lines(text, (field.width - 2 * MARGIN) / BODY)[-FIELD_ROWS:]
    for number, line in enumerate(rows):
        top = field.centery + (number - len(rows) / 2) * BODY * LINE_HEIGHT
        canvas.line(line, (field.left + MARGIN, top), BODY, colour)
