"""The one loop that owns the conversation's state. Everything else runs beside it and posts events to it."""

import queue
import time
from collections import deque
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from typing import Protocol

from device.frames import Frames
from device.gloves.performer import Performer
from device.gloves.source import Performing, Source
from device.speech.speaker import Speaker
from phrasebook.translator import Translator
from ui.conversation import machine
from ui.conversation.events import (
    BeginTake,
    Control,
    DropTake,
    Effect,
    Event,
    FinishTake,
    Hush,
    Prepare,
    Report,
    Say,
    Tick,
)
from ui.conversation.listener import Listener
from ui.conversation.state import State

POLL_SECONDS = 0.015
TRACE_SECONDS = 4.0


@dataclass
class Scene:
    """The state, and what passes too quickly to be part of it."""

    state: State = field(default_factory=State)
    now: float = 0.0
    recent_frames: deque[Frames] = field(default_factory=deque)
    performing: str = ""  # the signs that a stand-in for the wearer is making


class Front(Protocol):
    """The HUD, or standard input and output."""

    def controls(self, scene: Scene) -> list[Control]:
        """Those worked since the last call. It does not wait."""

    def show(self, scene: Scene, reports: list[Report]) -> None: ...


class Conversation:
    def __init__(self, glove: Source, translator: Translator, voice: str) -> None:
        self._glove, self._translator, self._voice = glove, translator, voice
        self._inbox: queue.SimpleQueue[Event | Frames | Performing] = queue.SimpleQueue()
        self._scene = Scene()

    def run(self, front: Front) -> None:
        """Until the wearer quits."""
        with ExitStack() as workers:
            workers.enter_context(closing(self._glove)).start(self._inbox.put)
            self._speaker = workers.enter_context(closing(Speaker(self._voice, self._inbox.put)))
            self._listener = workers.enter_context(closing(Listener(self._translator, self._inbox.put)))
            while True:
                # Controls go before the workers' answers, so that none acts on a list that was not yet shown.
                arrivals = self._arrivals()
                controls = front.controls(self._scene)
                frames = [each for each in arrivals if isinstance(each, Frames)]
                others = [each for each in arrivals if not isinstance(each, Frames)]
                reports = [report for event in (*frames, *controls, *others, Tick()) for report in self._handle(event)]
                front.show(self._scene, reports)
                if Control.QUIT in controls:
                    return

    def _arrivals(self) -> list[Event | Frames | Performing]:
        with suppress(queue.Empty):
            return [self._inbox.get(timeout=POLL_SECONDS), *(self._inbox.get() for _ in range(self._inbox.qsize()))]
        return []

    def _handle(self, event: Event | Frames | Performing) -> list[Report]:
        scene = self._scene
        scene.now = time.monotonic()
        if isinstance(event, Frames):
            self._listener.hear(event)
            scene.recent_frames.append(event)
            while scene.recent_frames[0].times[-1] < event.times[-1] - TRACE_SECONDS:
                scene.recent_frames.popleft()
            return []
        if isinstance(event, Performing):
            scene.performing = event.signs
            return [] if event.signs else [Report({"event": "performed"})]
        scene.state, effects = machine.step(scene.state, event, scene.now)
        for effect in effects:
            self._perform(effect)
        return [effect for effect in effects if isinstance(effect, Report)]

    def _perform(self, effect: Effect) -> None:
        match effect:
            case BeginTake(turn, again):
                self._listener.begin(turn)
                if isinstance(self._glove, Performer):
                    self._glove.cue(again)
            case FinishTake():
                self._listener.finish()
            case DropTake():
                self._listener.drop()
            case Prepare(text):
                self._speaker.prepare(text)
            case Say(turn, text):
                self._speaker.say(turn, text)
            case Hush():
                self._speaker.stop()
