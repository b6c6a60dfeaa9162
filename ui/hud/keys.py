"""What the keyboard does: its keys are text, edits of text, or controls, by what is on the screen."""

from math import inf

import pygame

from device.source import ButtonPressed
from ui.conversation.entry import Edit
from ui.conversation.messages import Typed
from ui.conversation.state import ALL_TEXT
from ui.hub.frontend import Input, Status

EDITS: dict[str, Input] = {
    "backspace": Typed("\b"),
    "delete": Edit.DELETE,
    "left": Edit.LEFT,
    "right": Edit.RIGHT,
    "home": Edit.HOME,
    "end": Edit.END,
    "tab": Edit.COMPLETE,
    "ctrl+backspace": Edit.DELETE_WORD,
    "ctrl+left": Edit.WORD_LEFT,
    "ctrl+right": Edit.WORD_RIGHT,
}
REPEAT_AFTER_SECONDS, REPEAT_SECONDS = 0.45, 0.04
LONGEST_PASTE = 2000


class Keys:
    """Only edits repeat while a key is held: a repeated Enter would choose what nobody had read."""

    def __init__(self) -> None:
        self._status, self._typing = Status(), ""
        self._held: tuple[int, Input] | None = None
        self._repeat_at = inf

    def begin(self, status: Status, now: float) -> list[Input]:
        """Call this before each batch of events. It returns the edit whose key is held down, when that is due again."""
        self._status, self._typing = status, status.typing
        if not (self._held and status.typing == ALL_TEXT and pygame.key.get_pressed()[self._held[0]]):
            self._held = None
        elif now >= self._repeat_at:
            self._repeat_at = now + REPEAT_SECONDS
            return [self._held[1]]
        return []

    def text(self, text: str) -> list[Input]:
        if not (self._is_text(text.lower()) or (self._typing and (len(text) > 1 or not text.isascii()))):
            return []
        self._typing = ALL_TEXT  # a quick typist's next key comes before the screen has changed
        return [Typed(text)]

    def pressed(self, key: int, modifiers: int, now: float) -> list[Input]:
        name = key_name(key)
        held_with = modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not modifiers & pygame.KMOD_RALT
        is_own = f"keyboard: {name}" in self._status.own_controls
        if held_with and not is_own and key not in range(pygame.K_LCTRL, pygame.K_RGUI + 1):
            name = f"ctrl+{name}"
        elif key < pygame.K_DELETE and key != pygame.K_BACKSPACE and self._is_text(chr(key)):
            return []  # it comes again as text
        if name == "ctrl+v" and self._typing:
            return [Typed(" ".join(pygame.scrap.get_text()[:LONGEST_PASTE].split()))]
        if name in EDITS and self._typing == ALL_TEXT and not is_own:
            self._held, self._repeat_at = (key, EDITS[name]), now + REPEAT_AFTER_SECONDS
            return [EDITS[name]]
        return [ButtonPressed(f"keyboard: {name}")]

    def _is_text(self, key: str) -> bool:
        name = f"keyboard: {'space' if key == ' ' else key}"
        return len(key) == 1 and key in self._typing and name not in self._status.own_controls


def key_name(key: int) -> str:
    return pygame.key.name(key) or pygame.key.name(key, use_compat=False).lower() or str(key)
