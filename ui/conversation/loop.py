"""The one loop that owns the conversation's state. Everything else runs beside it and posts events to it."""

from contextlib import closing
from functools import partial

from device.frames import Frames
from device.gloves.source import ButtonPressed
from device.speech.speaker import Speaker
from phrasebook.translator import Translator
from ui.conversation import machine
from ui.conversation.events import BeginTake, DropTake, Effect, FinishTake, Hush, Prepare, Say, Tick
from ui.conversation.listener import Listener
from ui.conversation.state import Phase, State
from ui.hud.screens import draw
from ui.rig.controls import Control
from ui.rig.front import CONNECTING, Picture, Report
from ui.rig.rig import Rig
from ui.staging import PhrasePicker

PICKS = {"keyboard: left": -1, "keyboard: right": 1}


class Conversation:
    """`picker` says what the simulated signer signs next."""

    def __init__(self, rig: Rig, translator: Translator, voice: str, picker: PhrasePicker | None = None) -> None:
        self._rig, self._translator, self._voice, self._picker = rig, translator, voice, picker
        self._state = State(link=rig.status.link or CONNECTING, offers_quit=not rig.status.key_hints)

    def run(self) -> None:
        """Until the wearer quits."""
        rig = self._rig
        with (
            closing(Speaker(self._voice, rig.post)) as self._speaker,
            closing(Listener(self._translator, rig.post)) as self._listener,
        ):
            while self._state.phase is not Phase.ENDED:
                events = rig.events(busy=self._state.phase in (Phase.DECODING, Phase.SPEAKING))
                reports = [report for event in (*events, Tick()) for report in self._handle(event)]
                state, next_phrase = self._state, self._picker.phrase.text if self._picker else ""
                moving = state.phase in (Phase.SIGNING, Phase.SPEAKING)
                rig.show(Picture(partial(draw, state, rig.status, next_phrase), (state, next_phrase), moving), reports)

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
                self._listener.begin(turn)
                self._rig.cue(again)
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
