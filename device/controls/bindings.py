"""The wearer's actions, and which physical control works each."""

from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from math import inf


class Control(StrEnum):
    PRESS = auto()  # start or stop signing; it never selects
    BUTTON = auto()  # the only button: PRESS, or SELECT when something is highlighted
    RESTART = auto()
    NEXT = auto()
    PREVIOUS = auto()
    SELECT = auto()
    STOP = auto()
    REPEAT = auto()
    SPELL = auto()  # start fingerspelling a word
    QUIT = auto()


WINDOW_DEVICES = ("keyboard: ", "mouse: ")
DEFAULT_BINDINGS = {
    "keyboard: space": Control.PRESS,
    "keyboard: backspace": Control.RESTART,
    "keyboard: down": Control.NEXT,
    "keyboard: page down": Control.NEXT,
    "keyboard: up": Control.PREVIOUS,
    "keyboard: page up": Control.PREVIOUS,
    "keyboard: return": Control.SELECT,
    "keyboard: enter": Control.SELECT,
    "keyboard: escape": Control.STOP,  # never quit: some clickers send it
    "keyboard: ctrl+r": Control.REPEAT,
    "keyboard: ctrl+s": Control.SPELL,
    "keyboard: ctrl+q": Control.QUIT,
    "keyboard: q": Control.QUIT,  # on a screen where nothing can be typed
    # A mouse's buttons are controls only once it is known to be worn.
    "mouse: left button": Control.PRESS,
    "mouse: right button": Control.RESTART,
    "mouse: middle button": Control.SELECT,
    "mouse: wheel -": Control.NEXT,
    "mouse: wheel +": Control.PREVIOUS,
}
ARROWS = {"keyboard: left": Control.PREVIOUS, "keyboard: right": Control.NEXT}  # unless a screen has another use
AS_WORN = {"mouse: left button": Control.PRESS}
BOUNCE_SECONDS = 0.06
DOUBLE_PRESS_SECONDS = 0.5
MAX_SIGNING_SECONDS = 30  # after which the stop press must have been forgotten
ECHO_SECONDS = 0.08


def is_of_mouse(control: str) -> bool:
    return control.startswith("mouse: ") or control.endswith(("left button", "right button", "middle button"))


def wears_mouse(own_controls: Collection[str]) -> bool:
    """A mouse that is worn as a button is not used for pointing."""
    return any(map(is_of_mouse, own_controls))


class Bindings:
    def __init__(self, own: Mapping[str, Control]) -> None:
        self._actions = {**DEFAULT_BINDINGS, **own}
        self._worked_at: dict[str, float] = {}
        self._read_directly_at = -inf

    def __contains__(self, name: str) -> bool:
        return name in self._actions

    def action(self, name: str, now: float) -> Control | None:
        """None for a contact's bounce, and for the window's report of a press that was already read directly."""
        if not name.startswith(WINDOW_DEVICES):
            self._read_directly_at = now
        elif now - self._read_directly_at < ECHO_SECONDS:
            return None
        before, self._worked_at[name] = self._worked_at.get(name, -inf), now
        turns = name.endswith(("+", "-", "volume up", "volume down"))
        steps = turns and self._actions[name] in (Control.NEXT, Control.PREVIOUS)
        return self._actions[name] if steps or now - before >= BOUNCE_SECONDS else None
