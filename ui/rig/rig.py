"""Gathers what the glove, the controls and the workers post, for one loop to act on."""

import queue
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from typing import Self

from device.controls.evdev_reader import EvdevReader
from device.frames import Frames
from device.gloves.performer import Performer
from device.gloves.source import BatteryChanged, ButtonPressed, LinkChanged, Performing, Source
from device.power import computer_battery
from ui.rig.controls import Bindings, Control
from ui.rig.front import LOW_BATTERY, RECENT_SECONDS, Front, Picture, Report, Status, report

POLL_SECONDS = 0.015
BATTERY_SECONDS = 30


class Rig:
    def __init__(self, front: Front, glove: Source | None, bindings: Mapping[str, Control], label: str = "") -> None:
        self._front, self._glove, self._own_bindings = front, glove, bindings
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.post = self._inbox.put
        self.status = Status(label=label) if glove else Status(label=label, link=None)
        self._reports = [report("simulated")] if label == "SIMULATED" else []
        self._battery_due = 0.0
        self._evdev: EvdevReader | None = None

    def __enter__(self) -> Self:
        with ExitStack() as parts:
            if self._glove:
                parts.enter_context(closing(self._glove)).start(self.post)
            self.bind(self._own_bindings)
            self._parts = parts.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        if self._evdev:
            self._evdev.close()
        self._parts.close()

    def bind(self, bindings: Mapping[str, Control] | None) -> None:
        """With None, every press of every device comes through by its name."""
        if self._evdev:
            self._evdev.close()
        self._bindings = None if bindings is None else Bindings(bindings)
        self._evdev = EvdevReader(bindings, self.post)
        self.status.key_hints = not bindings

    def cue(self, again: bool = False) -> None:
        """Tell a stand-in for the wearer that a take begins."""
        if isinstance(self._glove, Performer):
            self._glove.cue(again)

    def events(self, busy: bool = False) -> list[object]:
        """What has happened, after a short wait if nothing has. A press that is not bound stays a ButtonPressed."""
        arrivals = []
        with suppress(queue.Empty):
            arrivals = [self._inbox.get(timeout=POLL_SECONDS), *(self._inbox.get() for _ in range(self._inbox.qsize()))]
        now = self.status.now = time.monotonic()
        if now > self._battery_due:
            self._battery_due = now + BATTERY_SECONDS
            arrivals.append(BatteryChanged("computer", computer_battery()))
        for event in arrivals:
            self._note(event)
        events = [self._acted(event) for event in (*arrivals, *self._front.inputs(busy))]
        # Controls go before the workers' answers, so that none acts on a list that has not been shown.
        return sorted(
            filter(None, events), key=lambda each: (not isinstance(each, Frames), not isinstance(each, Control))
        )

    def show(self, picture: Picture, reports: Sequence[Report] = ()) -> None:
        self._front.show(picture, self.status, [*self._reports, *reports])
        self._reports = []

    def _acted(self, event: object) -> object:
        if isinstance(event, ButtonPressed) and self._bindings and event.control in self._bindings:
            return self._bindings.action(event.control, self.status.now)
        return event

    def _note(self, event: object) -> None:
        status = self.status
        match event:
            case Frames():
                status.recent_frames.append(event)
                while status.recent_frames[0].times[-1] < event.times[-1] - RECENT_SECONDS:
                    status.recent_frames.popleft()
            case LinkChanged(up, reason):
                status.link = event
                self._reports.append(report("link", up=up, **({"reason": reason} if reason else {})))
            case Performing(signs):
                status.performing = signs
                self._reports += [] if signs else [report("performed")]
            case BatteryChanged(owner, share) if share is not None and share <= LOW_BATTERY:
                if status.low_batteries.get(owner) != share:
                    self._reports.append(report("battery_low", of=owner, share=share))
                status.low_batteries[owner] = share
            case BatteryChanged(owner):
                status.low_batteries.pop(owner, None)
