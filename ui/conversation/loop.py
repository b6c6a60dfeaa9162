"""The one loop that owns the conversation's state. Everything else runs beside it and posts events to it."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from device.frames import Frames
from device.gloves.source import ButtonPressed
from device.speech.speaker import Speaker
from phrasebook.translator import Translator
from recognizer.confirmed import Confirmed
from recognizer.wearing import Wearing
from ui.conversation import machine
from ui.conversation.events import BeginTake, CheckFit, Confirm, DropTake, Effect, FinishTake, Hush, Prepare, Say, Tick
from ui.conversation.listener import Listener
from ui.conversation.state import CHECK_FIT, QUIT, Phase, State
from ui.hud.screens import Hints, draw
from ui.rig.controls import Control
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import CONNECTING, Picture, Report, report
from ui.rig.rig import Rig
from ui.staging import PhrasePicker

PICKS = {"keyboard: left": -1, "keyboard: right": 1}


@dataclass(frozen=True)
class Fitting:
    """How the glove sits now, and how to find that out again."""

    wearing: Wearing
    memory: Confirmed | None  # what outlasts the wearing
    check: Callable[[Dialogue], Wearing | None] | None = None


class Conversation:
    """`picker` says what the simulated signer signs next."""

    def __init__(
        self, rig: Rig, translator: Translator, voice: str, fitting: Fitting, hints: Hints, picker: PhrasePicker | None
    ) -> None:
        self._rig, self._translator, self._voice, self._picker = rig, translator, voice, picker
        self._fitting, self._hints = fitting, hints
        extras = (CHECK_FIT,) * bool(fitting.check) + (QUIT,) * (not rig.status.key_hints)
        self._state = State(link=rig.status.link or CONNECTING, extras=extras)

    def run(self) -> None:
        """Until the wearer quits."""
        rig = self._rig
        with (
            closing(Speaker(self._voice, rig.post)) as self._speaker,
            closing(Listener(self._translator, rig.post)) as self._listener,
        ):
            rig.tell(report("ready"))
            while self._state.phase is not Phase.ENDED:
                events = rig.events(busy=self._state.phase in (Phase.DECODING, Phase.SPEAKING))
                reports = [report for event in (*events, Tick()) for report in self._handle(event)]
                state = self._state
                hints = replace(self._hints, simulated_next=self._picker.phrase.text if self._picker else "")
                moving = state.phase in (Phase.SIGNING, Phase.SPEAKING)
                rig.show(Picture(partial(draw, state, rig.status, hints), (state, hints), moving), reports)

    def _handle(self, event: object) -> list[Report]:
        if isinstance(event, Frames):
            self._listener.hear(event)
            return []
        if isinstance(event, ButtonPressed) and self._picker and event.control in PICKS:
            self._picker.move(PICKS[event.control])
            event = Control.STOP if self._state.notice else event  # a notice covers the picker
        self._state, effects = machine.step(self._state, event, self._rig.status.now)
        for effect in effects:
            self._perform(effect)
        return [effect for effect in effects if isinstance(effect, Report)]

    def _perform(self, effect: Effect) -> None:
        match effect:
            case BeginTake(turn, again):
                self._listener.begin(turn, self._fitting.wearing)
                self._rig.cue(self._picker.take_signs(again) if self._picker else (), again)
            case Confirm(text):
                self._listener.confirm(text, self._fitting.memory)
            case CheckFit():
                self._check_fit()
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

    def _check_fit(self) -> None:
        dialogue = Dialogue(self._rig)
        with suppress(Left):
            if self._fitting.check and (wearing := self._fitting.check(dialogue)):
                self._fitting = replace(self._fitting, wearing=wearing)
        self._rig.put_back([*dialogue.overheard, self._rig.status.link])
        self._rig.tell(report("ready"))
