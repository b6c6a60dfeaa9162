"""The one loop that owns the conversation's state. Everything else runs beside it and posts events to it."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from device.frames import Frames
from device.source import ButtonPressed
from device.speech.speaker import Speaker
from phrasebook.notation import Pattern
from phrasebook.ranking import search
from ui.conversation import events, machine
from ui.conversation.state import Phase, State
from ui.hud.menu_screen import ICON_SIDE
from ui.hud.screens import Trimmings, draw
from ui.live.listener import Ranks
from ui.live.notes import Notes
from ui.live.picker import PhrasePicker
from ui.live.saving import Saver
from ui.rig.controls import Control
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import Picture, Report, report
from ui.rig.rig import Rig
from ui.settings.preferences import Preferences

PICKS = {"keyboard: left": -1, "keyboard: right": 1}
SIMULATED_WORD = tuple("MAPLE")


@dataclass(frozen=True)
class Workers:
    speaker: Speaker
    listener: Ranks | None  # None with no model
    saver: Saver
    ahead: Executor
    notes: Notes
    keep: Callable[[Preferences], None]
    check_fit: Callable[[Dialogue], None]
    picker: PhrasePicker | None  # lets the user say what the simulated signer signs next
    simulated_signs: Callable[[bool], Pattern]  # of a take that begins, or begins again


class Conversation:
    def __init__(self, rig: Rig, state: State, workers: Workers, trimmings: Trimmings) -> None:
        self._rig, self._state, self._workers, self._trimmings = rig, state, workers, trimmings

    def run(self) -> None:
        """Until the wearer quits."""
        rig, picker = self._rig, self._workers.picker
        self._get_ready()
        rig.tell(report("ready"))
        picture = self._picture("")
        while self._state.phase is not Phase.ENDED:
            happened = rig.events(busy=self._state.phase in (Phase.DECODING, Phase.SPEAKING))
            if (today := date.today()) != self._state.world.today:
                happened.insert(0, events.DayChanged(today))
            reports = [report for event in (*happened, events.Tick()) for report in self._handle(event)]
            simulated_next = picker.shown if picker else ""
            if (self._state, simulated_next) != picture.shows:
                picture = self._picture(simulated_next)
            rig.show(picture, reports)

    def _picture(self, simulated_next: str) -> Picture:
        state, status = self._state, self._rig.status
        status.typing, status.for_partner = state.keys_as_text, state.text
        paint = partial(draw, state, status, replace(self._trimmings, simulated_next=simulated_next))
        return Picture(paint, (state, simulated_next), moving=state.phase in (Phase.SIGNING, Phase.SPEAKING))

    def _handle(self, event: object) -> list[Report]:
        listener, picker = self._workers.listener, self._workers.picker
        if isinstance(event, Frames) and listener:
            listener.hear(event)
        elif (
            isinstance(event, ButtonPressed) and picker and event.control in PICKS and self._state.phase is Phase.READY
        ):
            picker.move(PICKS[event.control])
            event = Control.STOP if self._state.notice else event  # a notice covers the picker
        self._state, effects = machine.step(self._state, event, self._rig.status.now)
        for effect in effects:
            self._perform(effect)
        return [effect for effect in effects if isinstance(effect, Report)]

    def _perform(self, effect: events.Effect) -> None:
        workers, listener = self._workers, self._workers.listener
        match effect:
            case events.BeginTake(turn, again, spelling) if listener:
                listener.begin(turn, None if spelling else self._state.preferences.book, again)
                signs = SIMULATED_WORD if spelling else workers.simulated_signs(again)
                self._rig.cue(signs, again)
            case events.FinishTake() if listener:
                listener.finish()
            case events.DropTake() if listener:
                listener.drop()
            case events.Confirm(text) if listener:
                listener.confirm(text)
            case events.Prepare(texts):
                workers.speaker.prepare(*texts)
            case events.Say(turn, text):
                workers.speaker.say(turn, text)
            case events.Hush():
                workers.speaker.stop()
            case events.Keep(preferences):
                workers.speaker.configure(preferences.speech)
                self._get_ready()
                workers.saver.save("the settings", partial(workers.keep, preferences))
            case events.Note(kind, text):
                workers.saver.save("the notes", partial(workers.notes.add, kind, text))
            case events.CheckFit():
                self._check_fit()

    def _get_ready(self) -> None:
        """Whatever would be slow the first time is done ahead, beside the loop."""
        state, book = self._state, self._state.preferences.book
        if self._workers.listener and book in state.world.signing_books:
            self._workers.listener.get_ready(book)
        self._workers.ahead.submit(search, state.book.phrases, "")
        if state.preferences.icons and (icons := self._trimmings.icons):
            self._workers.ahead.submit(lambda: [icons.icon(sign, ICON_SIDE) for sign in state.book.signs])

    def _check_fit(self) -> None:
        dialogue = Dialogue(self._rig)
        with suppress(Left):
            self._workers.check_fit(dialogue)
        self._rig.put_back([*dialogue.overheard, self._rig.status.link])
        self._rig.tell(report("ready"))
