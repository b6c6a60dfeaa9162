"""A second window, for the hearing partner: the phrase in large text, and a way to reply."""

import pygame
from pygame import Rect

from phrasebook.book import MAX_TEXT_LENGTH
from ui.conversation.messages import Replied
from ui.drawing.canvas import BLACK, GREEN, GREY, WHITE, YELLOW, Canvas
from ui.drawing.style import SIZE

SEND, DELETE = "Send", "Delete"
BUTTONS = {
    **{digit: Rect(10 + 62 * place, 346, 58, 54) for place, digit in enumerate("1234567890")},
    **{word: Rect(10 + 155 * place, 408, 151, 62) for place, word in enumerate(("Yes", "No", DELETE, SEND))},
}


class PartnerView:
    def __init__(self) -> None:
        self.window = pygame.Window("handsay: for the person you are talking to", SIZE, (20, 40), resizable=True)
        self.canvas = Canvas()
        self._entry = self._sent = self._phrase = ""
        self._shown: object = None

    def reply_to(self, event: pygame.Event) -> Replied | None:
        """Takes an event of this window. Nothing done here works the wearer's controls."""
        self._shown = None if event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED) else self._shown
        if event.type == pygame.TEXTINPUT:
            self._entry = (self._entry + event.text)[:MAX_TEXT_LENGTH]
        elif event.type == pygame.KEYDOWN:
            return self._press(
                {pygame.K_RETURN: SEND, pygame.K_KP_ENTER: SEND, pygame.K_BACKSPACE: DELETE}.get(event.key, "")
            )
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            place = Rect((0, 0), SIZE).fit(Rect((0, 0), self.window.size))
            point = (pygame.Vector2(event.pos) - place.topleft) * SIZE[0] / place.width
            return self._press(next((name for name, box in BUTTONS.items() if box.collidepoint(point)), ""))
        return None

    def show(self, phrase: str) -> None:
        if phrase != self._phrase:
            self._phrase, self._sent = phrase, ""
        if (showing := (phrase, self._entry, self._sent)) == self._shown:
            return
        self._shown, canvas = showing, self.canvas
        canvas.clear(self.window)
        canvas.fill(card := Rect(10, 10, 620, 256), WHITE)
        canvas.text(phrase or "What is said will appear here.", card.inflate(-24, -16), 72, BLACK)
        hint = f"Sent: {self._sent}" if self._sent else "Type or tap your reply"
        canvas.text(
            self._entry or hint, Rect(14, 272, 612, 68), 40, YELLOW if self._entry else GREEN if self._sent else GREY
        )
        for name, box in BUTTONS.items():
            canvas.outline(box, WHITE)
            canvas.text(name, box, 34)
        canvas.present(self.window)

    def _press(self, name: str) -> Replied | None:
        text = " ".join(self._entry.split()) if name == SEND else name if name in ("Yes", "No") else ""
        if text:
            self._entry, self._sent = "", text
            return Replied(text)
        self._entry = self._entry[:-1] if name == DELETE else self._entry + name * name.isdigit()
        return None
