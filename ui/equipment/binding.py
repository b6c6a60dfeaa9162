"""The wearer binds each action by working the control for it."""

from dataclasses import dataclass, field
from functools import partial
from math import inf

from device.controls.bindings import DOUBLE_PRESS_SECONDS, WINDOW_DEVICES, Control
from device.source import ButtonPressed
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.pictures import button, dial, illustration
from ui.drawing.style import BODY, GOOD, LARGER, MARGIN, QUIET, SMALL, WHOLE, cut_bottom, cut_left, cut_top
from ui.hub.frontend import Picture
from ui.hub.hub import SENSED, Hub
from ui.hub.interruption import WEARERS

QUESTIONS = {
    Control.PRESS: "Press the button that starts and stops signing",
    Control.NEXT: "Turn the dial forward, or press a second button",
    Control.PREVIOUS: "Turn the dial back",
    Control.SELECT: "Press the dial, or a button for choosing",
    Control.RESTART: "Press a button that starts again",
}
REQUIRED = 2
QUIET_SECONDS = 0.3


@dataclass
class Binder:
    """Each control is asked for twice, since some send two different keys by turns."""

    bindings: dict[str, Control] = field(default_factory=dict)
    step: int = 0
    again: bool = False
    _burst: list[str] = field(default_factory=list)
    _last_at: float = 0.0

    @property
    def action(self) -> Control | None:
        return list(QUESTIONS)[self.step] if self.step < len(QUESTIONS) else None

    def note_press(self, name: str, now: float) -> None:
        self._burst.append(name)
        self._last_at = now

    def tick(self, now: float) -> None:
        """One press can arrive under several names, so they are weighed together once all is quiet."""
        if not self._burst or now - self._last_at < QUIET_SECONDS or self.action is None:
            return
        # The window's name works only while it has the focus, which is safer. But desktops swallow volume keys.
        wants_window = not any("volume" in each for each in self._burst)
        name = max(self._burst, key=lambda each: each.startswith(WINDOW_DEVICES) == wants_window)
        self._burst = []
        if self.bindings.setdefault(name, self.action) is self.action:
            self.step, self.again = self.step + self.again, not self.again
        elif self.bindings[name] is Control.PRESS and self.step >= REQUIRED:
            self.step, self.again = self.step + 1, False

    def result(self) -> dict[str, Control]:
        """With nothing to select with, the signing button does that too."""
        main = Control.PRESS if Control.SELECT in self.bindings.values() else Control.BUTTON
        return {name: main if action is Control.PRESS else action for name, action in self.bindings.items()}


def bind_controls(hub: Hub, overheard: list[object] | None = None) -> dict[str, Control] | None:
    """None if the wearer left before the end. The workers' events are added to `overheard`."""
    before = hub.bindings
    hub.bind(None)
    binder, asked, began = Binder(), None, inf
    while action := binder.action:
        asking = binder.step, binder.again
        reports = [report("bind", action=action, again=binder.again)] if asking != asked else []
        asked = asking
        hub.show(Picture(partial(_draw, binder, action), asking), reports)
        earliest, events = hub.status.now, hub.events()  # no event here is older than `earliest`
        began = min(began, hub.status.now)
        for event in events:
            if event in (Control.QUIT, Control.STOP, ButtonPressed("keyboard: q")):
                hub.bind(before)
                hub.put_back([Control.QUIT] * (event is Control.QUIT))
                return None
            if isinstance(event, ButtonPressed):
                # The press that led here may be doubled, and is not an answer.
                if earliest - began > DOUBLE_PRESS_SECONDS or not event.control.startswith(WINDOW_DEVICES):
                    binder.note_press(event.control, hub.status.now)
            elif overheard is not None and not isinstance(event, WEARERS | SENSED):
                overheard.append(event)
        binder.tick(hub.status.now)
    hub.bind(binder.result())
    return binder.result()


def _draw(binder: Binder, action: Control, canvas: Canvas) -> None:
    canvas.back(Control.STOP)
    canvas.title(f"Controls: {binder.step + 1} of {len(QUESTIONS)}")
    above, below = cut_bottom(WHOLE, 130)
    picture, words = cut_left(above, 170)
    turning = action in (Control.NEXT, Control.PREVIOUS)
    (illustration(dial, action is Control.NEXT) if turning else illustration(button))(canvas, picture)
    canvas.text(QUESTIONS[action], words.inflate(-2 * MARGIN, 0), LARGER, left=True)
    if binder.again:
        again, got = cut_top(below, 70)
        canvas.text("Do it once more", again, LARGER, GOOD)
        canvas.text(list(binder.bindings)[-1], got, SMALL, QUIET)
    elif binder.step >= REQUIRED:
        canvas.text("You have none? Press your signing button.", below, BODY, QUIET)
    canvas.footer("Q: leave without saving")
