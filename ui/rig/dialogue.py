"""Step-by-step screens: ask, capture a take, or wait for work, while the HUD stays alive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TypeVar

import numpy as np
from pygame import Rect

from device.frames import LONGEST_GAP_SECONDS, Frames
from device.source import LinkChanged
from device.speech.output import OutputChanged
from device.speech.synthesiser import VoiceChanged
from recognizer.training.progress import Progress
from ui.drawing.canvas import BLUE, GREEN, Canvas
from ui.rig.controls import DOUBLE_PRESS_SECONDS, MAX_SIGNING_SECONDS, Control
from ui.rig.front import Picture, Report, report
from ui.rig.rig import Rig

Outcome = TypeVar("Outcome")
Paint = Callable[[Canvas], None]
REDO = "Redo"  # the restart button picks it, wherever it is offered
GO_ON = (Control.PRESS, Control.BUTTON, Control.SELECT)


class Left(Exception):
    """The wearer quit."""


@dataclass(frozen=True)
class Captured:
    frames: Frames | None
    trouble: str = ""  # why there are none


class Dialogue:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.overheard: list[object] = []  # for a conversation that this interrupts
        self._pressed_at = -inf

    def ask(self, paint: Paint, said: Report, offers: Sequence[str] = (), moving: bool = False) -> str:
        """The offer that was dialled and pressed, or nothing for a plain press."""
        ring = ("", *offers)
        return ring[self.choose(partial(_with_offers, paint, ring), said, ring, moving)]

    def pick(self, title: str, question: str, said: Report, choices: Sequence[str]) -> str:
        """One of a list."""
        return choices[self.choose(partial(_listed, title, question, choices), said, choices)]

    def watch(self, paint: Paint, seconds: float) -> list[object]:
        """All that happens in that time."""
        ends_at, events = self.rig.status.now + seconds, list[object]()
        while self.rig.status.now < ends_at:
            self.rig.show(Picture(paint, paint, moving=True))
            events += self._events()
        return events

    def choose(
        self, paint: Callable[[int, Canvas], None], said: Report, choices: Sequence[str], moving: bool = False
    ) -> int:
        """The place of the one that was dialled and pressed. `paint` is told which is highlighted."""
        place, reports = 0, [Report(said.fields | {"choices": list(filter(None, choices))})]
        while True:
            self.rig.show(Picture(partial(paint, place), (paint, place), moving), reports)
            reports = []
            for event in self._events():
                if event in (Control.NEXT, Control.PREVIOUS):
                    place = (place + (1 if event is Control.NEXT else -1)) % len(choices)
                    reports.append(report("highlight", text=choices[place] or None))
                elif event in GO_ON and self.rig.status.now - self._pressed_at > DOUBLE_PRESS_SECONDS:
                    return place
                elif event is Control.RESTART and REDO in choices:
                    return choices.index(REDO)

    def capture(self, paint: Paint, said: Report, signs: Sequence[str], seconds: float = inf) -> Captured:
        """The frames from now until the stop press, or for that many seconds."""
        rig, pieces, lost = self.rig, [], ""
        began, reports = rig.status.now, [said]
        rig.cue(signs)
        while (elapsed := rig.status.now - began) < seconds:
            if elapsed > MAX_SIGNING_SECONDS:
                return Captured(None, "No stop press")
            rig.show(Picture(paint, said, moving=True), reports)
            reports = []
            for event in self._events():
                if isinstance(event, Frames):
                    pieces.append(event)
                elif isinstance(event, LinkChanged) and not event.up:
                    lost = event.reason
                elif event is Control.RESTART:
                    pieces, lost, began, reports = [], "", rig.status.now, [said]
                    rig.cue(signs, again=True)
                elif event is Control.STOP:
                    return Captured(None, "Dropped")
                elif event in GO_ON and seconds == inf:
                    self._pressed_at, seconds = rig.status.now, 0
        if lost or (rig.status.link and not rig.status.link.up):
            return Captured(None, "Link lost")
        if sum(map(len, pieces)) < 2:
            return Captured(None, "Too short")
        gaps = np.diff((frames := Frames.joined(pieces).in_order()).times)
        whole = gaps.max() <= max(LONGEST_GAP_SECONDS, 4 * float(np.median(gaps)))
        return Captured(frames) if whole else Captured(None, "Link lost")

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
                self.rig.show(Picture(partial(_working, title, done), (title, done)), reports)
                reports = []
                quit_asked = Control.QUIT in self.rig.events(busy=True) or quit_asked
        if quit_asked:
            self.rig.post(Control.QUIT)
        return outcome.result()

    def _events(self) -> Iterator[object]:
        events = self.rig.events()
        self.overheard += [event for event in events if isinstance(event, VoiceChanged | OutputChanged)]
        if Control.QUIT in events:
            self.rig.post(Control.QUIT)  # for whichever screen this one returns to
            raise Left
        try:
            while events:
                yield events.pop(0)
        finally:
            self.rig.put_back(events)


def _with_offers(paint: Paint, ring: Sequence[str], place: int, canvas: Canvas) -> None:
    paint(canvas)
    canvas.offers(ring[1:], ring[place])


def _listed(title: str, question: str, choices: Sequence[str], place: int, canvas: Canvas) -> None:
    canvas.title(title)
    canvas.text(question, Rect(20, 52, 600, 66), 34, BLUE)
    first = place // 5 * 5
    for row, choice in enumerate(choices[first : first + 5]):
        canvas.row(choice, Rect(8, 122 + 64 * row, 624, 62), first + row == place)
    canvas.footer("Up, Down: move     Enter: choose")


def _working(title: str, done: float, canvas: Canvas) -> None:
    canvas.title(title)
    canvas.text("One moment", Rect(20, 120, 600, 120), 56)
    canvas.bar(Rect(20, 300, 600, 52), done, GREEN)
