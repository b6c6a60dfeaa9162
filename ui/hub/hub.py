"""Gathers what the glove, the controls and the workers post, for one loop to act on."""

import queue
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import inf

from device.camera.view import View
from device.captions.events import CaptionsChanged, Listening
from device.controls.bindings import AS_WORN, DOUBLE_PRESS_SECONDS, Bindings, Control
from device.controls.evdev_reader import EvdevReader
from device.data.channels import GLOVE, source_of
from device.data.frames import Frames
from device.fused import Fused, PartChanged
from device.power import computer_battery
from device.source import (
    CONNECTING,
    Advice,
    BatteryChanged,
    ButtonPressed,
    Cued,
    Dropped,
    FrameSource,
    LinkChanged,
    Performing,
)
from device.workers import Trouble
from ui.conversation.messages import Report, report
from ui.hub.frontend import LOW_BATTERY, RECENT_SECONDS, SIMULATED, Closing, Frontend, Picture, Status
from ui.hub.interruption import WEARERS, Interruption
from ui.hub.questions import GO_ON, QUIT, WORN_MOUSE

# A window's keys have to be asked for. While the picture moves, a stop press is on its way.
POLL_SECONDS, EAGER_POLL_SECONDS = 0.015, 0.004
BATTERY_SECONDS = 30
TROUBLE_SECONDS = 10
SENSED = Frames | View | ButtonPressed | LinkChanged | PartChanged | Dropped | Performing


class Hub:
    def __init__(self, frontend: Frontend, bindings: Mapping[str, Control]) -> None:
        self._frontend = frontend
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.post = self._inbox.put
        self.status = Status(link=None)
        self._wait = POLL_SECONDS
        self._put_back: list[object] = []
        self._battery_due = self._trouble_until = 0.0
        self._source: FrameSource | None = None
        self._evdev: EvdevReader | None = None
        self._interruption: Interruption | None = None
        self._by_hand: Control | None = None  # the last control, if a person made it and not a script
        self._doubled_until = self._polled_before = -inf
        self._keep_mouse: Callable[[dict[str, Control]], object] = dict
        self.bind(bindings)

    def attach(self, source: FrameSource | None, label: str) -> None:
        """Start reading the sensors, in place of any others. `label` says what is not real about them."""
        if self._source:
            self._source.close()
            self.put_back([event for event in self.events() if not isinstance(event, SENSED)])
            self.status.link, self.status.parts, self.status.view, self.status.sighting = None, {}, None, None
            self.status.advice = {}
        self._source, self.status.label = source, label
        if label.startswith(SIMULATED):
            self.tell(report("simulated"))
        if source:
            self.status.link = CONNECTING
            self.status.parts = dict.fromkeys(source.parts, CONNECTING) if isinstance(source, Fused) else {}
            source.start(self.post)

    def close(self) -> None:
        for part in (self._evdev, self._source):
            if part:
                part.close()

    def tell(self, said: Report) -> None:
        """Report something that needs no screen of its own."""
        self._frontend.tell([said])

    def put_back(self, events: Sequence[object]) -> None:
        """Leave events that came in one batch with a screen's last, for the next screen."""
        self._put_back += events

    def bind(self, bindings: Mapping[str, Control] | None) -> None:
        """With None, no press is turned into a control, so that the wearer can choose their buttons."""
        if self._evdev:
            self._evdev.close()
        self.bindings = dict(bindings or {})
        self._bindings = None if bindings is None else Bindings(bindings)
        self._evdev = EvdevReader(bindings, self.post)
        self.status.own_controls, self.status.binding = frozenset(bindings or ()), bindings is None

    def ask_about_mouse(self, keep: Callable[[dict[str, Control]], object]) -> None:
        """Asks whether it is worn, at its first press. `keep` is given the bindings that follow from the answer."""
        self.status.mouse_unknown, self._keep_mouse = True, keep

    def ask_to_quit(self) -> None:
        self._interrupt(Interruption(QUIT, lambda place: self.post(Control.QUIT) if place else None))

    def ignore_doubled_press(self) -> None:
        """The press that has just ended a screen cannot also answer the next. A script's presses all count."""
        self._doubled_until = inf  # `show` starts the wait, since the next picture may be slow to come

    def cue(self, signs: Sequence[str], again: bool = False) -> None:
        """Tell a stand-in for the wearer that a take begins."""
        if isinstance(self._source, Cued):
            self._source.cue(signs, again)

    def events(self, busy: bool = False) -> list[object]:
        """What has happened, after a short wait if nothing has. A press that is not bound stays a ButtonPressed."""
        if self._put_back:
            events, self._put_back = self._put_back, []
            return events
        arrivals = []
        with suppress(queue.Empty):
            arrivals = [self._inbox.get(timeout=self._wait), *(self._inbox.get() for _ in range(self._inbox.qsize()))]
        self._polled_before = self.status.now  # on a busy machine, a press may be as old as that
        now = self.status.now = time.monotonic()
        if now > self._battery_due:
            self._battery_due = now + BATTERY_SECONDS
            arrivals.append(BatteryChanged("computer", computer_battery()))
        if now > self._trouble_until:
            self.status.trouble = ""
        for event in arrivals:
            self._note(event)
        events = [self._uninterrupted(self._acted(event)) for event in (*arrivals, *self._frontend.inputs(busy))]
        # Controls go before the workers' answers, so that none acts on a list that has not been shown.
        return sorted(
            filter(None, events),
            key=lambda each: (not isinstance(each, Frames | LinkChanged), not isinstance(each, WEARERS)),
        )

    def show(self, picture: Picture, reports: Sequence[Report] = ()) -> None:
        self._wait = EAGER_POLL_SECONDS if picture.moving else POLL_SECONDS
        self._frontend.show(self._interruption.picture if self._interruption else picture, self.status)
        self._frontend.tell(reports)
        if self._doubled_until == inf:
            self._doubled_until = time.monotonic() + DOUBLE_PRESS_SECONDS

    def _acted(self, event: object) -> object:
        """The control that a press means. None if it is a double, or brings up a question. Other events pass."""
        if isinstance(event, Closing):
            if self._interruption or not self._bindings:  # closing twice needs no answer
                return Control.QUIT
            return self._asking(self.ask_to_quit)
        if not (isinstance(event, ButtonPressed) and self._bindings and event.control in self._bindings):
            self._by_hand = None if isinstance(event, WEARERS) else self._by_hand
            return event
        if self.status.mouse_unknown and event.control.startswith("mouse: "):
            return self._asking(self._ask_if_worn)
        action = self._bindings.action(event.control, self.status.now)
        if action is Control.QUIT:
            return self._asking(self.ask_to_quit)
        doubled = action is self._by_hand and action in GO_ON and self._polled_before < self._doubled_until
        if action is None or doubled:
            return None
        self._by_hand, self._doubled_until = action, -inf
        return action

    def _asking(self, ask: Callable[[], None]) -> object:
        if not self._interruption:
            ask()
        return None

    def _ask_if_worn(self) -> None:
        def answered(worn: int) -> None:
            self.status.mouse_asked = False
            self.bind(bindings := self.bindings | (AS_WORN if worn else {}))
            self._keep_mouse(bindings)

        self.status.mouse_unknown, self.status.mouse_asked = False, True
        self._interrupt(Interruption(WORN_MOUSE, answered, {Control.RESTART: 1}))

    def _interrupt(self, interruption: Interruption) -> None:
        self._interruption = interruption
        self.ignore_doubled_press()
        self.tell(report("question", title=interruption.question.title, choices=interruption.question.choices))

    def _uninterrupted(self, event: object) -> object:
        if not self._interruption or not isinstance(event, WEARERS) or event is Control.QUIT:
            return event
        if self._interruption.is_answered_by(event):
            self._interruption = None
            self.ignore_doubled_press()
        return None

    def _note(self, event: object) -> None:
        status = self.status
        match event:
            case View():
                status.view, status.viewed_at = event, status.now
            case PartChanged(part, link):
                status.parts = status.parts | {part: link}
                self.tell(report(part, up=link.up, **({"reason": link.reason} if link.reason else {})))
            # A replayed table may hold a camera's readings, with no picture to show for them.
            case Frames() if source_of(event.channels[0]) == GLOVE or "camera" not in status.parts:
                status.recent_frames.append(event)
                while status.recent_frames[0].times[-1] < event.times[-1] - RECENT_SECONDS:
                    status.recent_frames.popleft()
            case Frames():
                status.sighting = event
            case LinkChanged(up, reason):
                status.link = event
                self.tell(report("link", up=up, **({"reason": reason} if reason else {})))
            case CaptionsChanged(listening):
                status.listening = listening is Listening.ON
            case Trouble(message, cause):
                status.trouble, self._trouble_until = message, status.now + TROUBLE_SECONDS
                self.tell(report("error", message=f"{message} ({cause})" if cause else message))
            case Advice(subject, message) if message != status.advice.get(subject, ""):
                others = {each: text for each, text in status.advice.items() if each != subject}
                status.advice = others | ({subject: message} if message else {})
                self.tell(report("advice", about=subject, message=message))
            case Performing(signs):
                status.performing = signs
                if not signs:
                    self.tell(report("performed"))
            case BatteryChanged(owner, share) if share is not None and share <= LOW_BATTERY:
                if status.low_batteries.get(owner) != share:
                    self.tell(report("battery_low", of=owner, share=share))
                status.low_batteries[owner] = share
            case BatteryChanged(owner):
                status.low_batteries.pop(owner, None)
