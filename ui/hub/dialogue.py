"""Step-by-step screens: ask, capture a take, or wait for work, while the HUD stays alive."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TypeVar

import numpy as np

from device.camera.view import View
from device.controls.bindings import ARROWS, DOUBLE_PRESS_SECONDS, MAX_SIGNING_SECONDS, Control
from device.data.frames import LONGEST_GAP_SECONDS, Frames
from device.source import ButtonPressed, LinkChanged
from recognizer.training.progress import Progress
from ui.conversation.entry import Edit, Entry, PutCursor
from ui.conversation.messages import Report, Typed, report
from ui.conversation.pointing import Pointed
from ui.conversation.state import ALL_TEXT
from ui.drawing.canvas import Canvas, as_shown
from ui.drawing.style import CONTENT, FAULT, FOOTER, GAP, GOOD, HUGE, LARGE, cut_bottom
from ui.hub.entry_box import draw_entry
from ui.hub.frontend import LIST_KEYS, SIGNING_KEYS, Picture
from ui.hub.hub import SENSED, Hub
from ui.hub.interruption import WEARERS
from ui.hub.questions import GO_ON, Illustration, Question, moved

Outcome = TypeVar("Outcome")
Paint = Callable[[Canvas], None]
REDO = "Redo"  # the restart button picks it, wherever it is offered
MAX_TYPED = 500
FAULTY_SHARE = 0.7  # of a take's pictures; hands are out of view at each end of a good one


class Left(Exception):
    """The wearer quit, or went back to the conversation."""


@dataclass(frozen=True)
class Captured:
    frames: Frames | None
    trouble: str = ""  # why there are none
    picture_fault: str = ""  # what the camera warned of for most of the take

    @property
    def fault(self) -> str:
        """What was wrong with the sensors or the picture, if anything."""
        return self.trouble or self.picture_fault


class Dialogue:
    """With `can_go_back`, it interrupts a conversation, to which any screen can return."""

    def __init__(self, hub: Hub, can_go_back: bool = False) -> None:
        self.hub, self._can_go_back = hub, can_go_back
        hub.status.typing = ""
        self.overheard: list[object] = []  # the workers' events, for that conversation
        self._pressed_at = -inf

    def ask(
        self, paint: Paint, said: Report, offers: Sequence[str] = (), moving: bool = False, go: str = "Next"
    ) -> str:
        """The offer that was chosen, or nothing for a plain press, whose button is labelled `go`."""
        ring = ("", *offers)
        return ring[self.choose(partial(_with_offers, paint, ring, go), said, ring, moving)]

    def pick(
        self, title: str, question: str, said: Report, choices: Sequence[str], illustration: Illustration | None = None
    ) -> str:
        """The choice that the wearer makes from a list."""
        return choices[self.choose(Question(title.capitalize(), question, choices, illustration).paint, said, choices)]

    def type_in(self, title: str, question: str, said: Report, text: str = "") -> str:
        """A line from the keyboard, or nothing if they stop."""
        status, reports, entry = self.hub.status, [said], Entry.of(text)
        status.typing = ALL_TEXT
        try:
            while True:
                self.hub.show(Picture(partial(_typing, title, question, entry), (title, entry)), reports)
                reports = []
                for event in self._events():
                    if isinstance(event, Typed):
                        entry = entry.typed(event.text, MAX_TYPED)
                    elif isinstance(event, Edit | PutCursor):
                        entry = entry.edited(event)
                    elif event in (Control.SELECT, Control.STOP):
                        return entry.text.strip() if event is Control.SELECT else ""
        finally:
            status.typing = ""

    def ignore_doubled_press(self) -> None:
        """Ignores a press that comes at once. Unlike the hub's own guard, this holds for a script's presses too."""
        self._pressed_at = self.hub.status.now

    def watch(self, paint: Paint, seconds: float) -> list[object]:
        """Shows the picture for that long, and returns the events that came meanwhile."""
        ends_at, events = self.hub.status.now + seconds, list[object]()
        while self.hub.status.now < ends_at:
            self.hub.show(Picture(paint, paint, moving=True))
            events += self._events()
        return events

    def choose(
        self, paint: Callable[[int, Canvas], None], said: Report, choices: Sequence[str], moving: bool = False
    ) -> int:
        """The place of the one that was dialled and pressed. `paint` is told which is highlighted."""
        place, reports = 0, [Report(said.fields | {"choices": list(filter(None, choices))})]
        while True:
            self.hub.show(Picture(partial(self._framed, partial(paint, place)), (paint, place), moving), reports)
            reports = []
            for event in self._events():
                if isinstance(event, ButtonPressed):
                    event = ARROWS.get(event.control, event)
                if (reached := moved(place, event, choices)) is not None:
                    if isinstance(event, Pointed):
                        return reached
                    place = reached
                    reports.append(report("highlight", text=choices[place] or None))
                elif event in GO_ON and self.hub.status.now - self._pressed_at > DOUBLE_PRESS_SECONDS:
                    self.hub.ignore_doubled_press()
                    return place
                elif event is Control.RESTART and REDO in choices:
                    return choices.index(REDO)
                elif event is Control.STOP and self._can_go_back:
                    raise Left

    def capture(self, paint: Paint, said: Report, signs: Sequence[str], seconds: float = inf) -> Captured:
        """The frames from now until the stop press, or for that many seconds."""
        hub, pieces, lost, warnings = self.hub, [], "", Counter[str]()
        began, reports = hub.status.now, [said]
        hub.cue(signs)
        while (elapsed := hub.status.now - began) < seconds:
            if elapsed > MAX_SIGNING_SECONDS:
                return Captured(None, "No stop press")
            hub.show(Picture(partial(self._capturing, paint, seconds == inf), said, moving=True), reports)
            reports = []
            for event in self._events():
                if isinstance(event, Frames):
                    pieces.append(event)
                elif isinstance(event, View):
                    warnings[event.warning] += 1
                elif isinstance(event, LinkChanged) and not event.up:
                    lost = event.reason
                elif event is Control.RESTART:
                    pieces, lost, began, reports = [], "", hub.status.now, [said]
                    hub.cue(signs, again=True)
                elif event is Control.STOP:
                    return Captured(None, "Dropped")
                elif event in GO_ON and seconds == inf:
                    self.ignore_doubled_press()
                    seconds = 0
        if lost or (hub.status.link and not hub.status.link.up):
            return Captured(None, "Link lost")
        if sum(map(len, pieces)) < 2:
            return Captured(None, "Too short")
        gaps = np.diff((frames := Frames.joined(pieces).in_order()).times)
        whole = gaps.max() <= max(LONGEST_GAP_SECONDS, 4 * float(np.median(gaps)))
        fault = next((warning for warning, count in warnings.items() if count > FAULTY_SHARE * warnings.total()), "")
        return Captured(frames, picture_fault=fault) if whole else Captured(None, "Link lost")

    def work(self, title: str, job: Callable[[Progress], Outcome]) -> Outcome:
        """Run a job beside the screen, with its progress. A quit takes effect once it is done."""
        done, quit_asked = 0.0, False

        def progress(steps: range) -> Iterable[int]:
            nonlocal done
            for number, step in enumerate(steps):
                done = number / len(steps)
                yield step

        with ThreadPoolExecutor(1, "work") as worker:
            outcome, reports = worker.submit(job, progress), [report("working", on=title.lower())]
            while not outcome.done():
                self.hub.show(Picture(partial(_working, title, done), (title, done)), reports)
                reports = []
                quit_asked = Control.QUIT in self._overhear(self.hub.events(busy=True)) or quit_asked
        if quit_asked:
            self.hub.post(Control.QUIT)
        return outcome.result()

    def _framed(self, paint: Paint, canvas: Canvas) -> None:
        if self._can_go_back:
            canvas.back(Control.STOP)
        paint(canvas)
        status = self.hub.status
        glove = status.parts.get("glove") if status.parts else status.link
        if glove and glove.is_lost:
            canvas.strip(as_shown(glove.reason), FOOTER.inflate(GAP * 2, GAP), FAULT)
        elif status.key_hints:
            canvas.footer(*LIST_KEYS, "Esc: back" if self._can_go_back else "Ctrl+Q: quit")

    def _capturing(self, paint: Paint, until_pressed: bool, canvas: Canvas) -> None:
        paint(canvas)
        if until_pressed:
            canvas.buttons([("Done", Control.PRESS), ("Start again", Control.RESTART), ("Cancel", Control.STOP)], 0)
            if self.hub.status.key_hints:
                canvas.footer(*SIGNING_KEYS)

    def _overhear(self, events: list[object]) -> list[object]:
        self.overheard += [event for event in events if not isinstance(event, WEARERS | SENSED)]
        return events

    def _events(self) -> Iterator[object]:
        events = self.hub.events()
        if Control.QUIT in events:
            self.hub.post(Control.QUIT)  # for whichever screen this one returns to
            raise Left
        try:
            while events:
                yield self._overhear([events.pop(0)])[0]
        finally:
            self.hub.put_back(events)


def _with_offers(paint: Paint, ring: Sequence[str], go: str, place: int, canvas: Canvas) -> None:
    paint(canvas)
    canvas.buttons([(offer or go, Pointed(at, offer)) for at, offer in enumerate(ring)], place)


def _typing(title: str, question: str, entry: Entry, canvas: Canvas) -> None:
    canvas.title(title.capitalize())
    above, box = cut_bottom(CONTENT, 170)
    canvas.text(question, above, LARGE)
    draw_entry(canvas, box, entry)
    canvas.buttons([("Done", Control.SELECT), ("Cancel", Control.STOP)], 0)
    canvas.footer("Enter: done", "Esc: cancel")


def _working(title: str, done: float, canvas: Canvas) -> None:
    canvas.title(title.capitalize())
    above, bar = cut_bottom(CONTENT, 28)
    canvas.text("One moment", above, HUGE)
    canvas.bar(bar, done, GOOD)
