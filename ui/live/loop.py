"""The one loop that owns the conversation's state. Everything else runs beside it and posts events to it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from device.captions.captioner import Captioner
from device.controls.bindings import ARROWS, Control
from device.data.frames import Frames
from device.source import ButtonPressed
from device.speech.speaker import Speaker
from device.speech.wording import Reading, as_spoken
from phrasebook.notation import Pattern
from phrasebook.ranking import search
from ui.conversation import events, machine
from ui.conversation.errands import Errand
from ui.conversation.learning import Learn, Unlearn
from ui.conversation.menus.keyboard import vocabulary_of
from ui.conversation.messages import PartnerViewChanged, Report, report
from ui.conversation.state import Phase, State, World
from ui.hub.dialogue import Dialogue, Left
from ui.hub.frontend import Picture
from ui.hub.hub import Hub
from ui.hub.interruption import WEARERS
from ui.hud.menu_screen import ICON_SIDE
from ui.hud.screens import Hints, draw, is_moving
from ui.live.note_keeping import NoteKeeper
from ui.live.picker import PhrasePicker
from ui.live.recognition import Learner, PhraseSource
from ui.live.saving import PreferencesFile, Saver

SIMULATED_WORD = tuple("MAPLE")
USUAL_LIST_SECONDS = 0.028  # from the stop press


@dataclass(frozen=True)
class Sensing:
    """What follows from the sensors and the model. An errand can change it."""

    world: World
    hints: Hints
    recognizer: PhraseSource | None  # None with no sensor
    learner: Learner | None  # None with no sensor, and under a wizard
    check_fit: Callable[[Dialogue], None]
    picker: PhrasePicker | None  # lets the user say what the simulated signer signs next
    simulated_signs: Callable[[bool], Pattern]  # what that signer makes next; told whether the take is a restart


@dataclass(frozen=True)
class Workers:
    speaker: Speaker
    saver: Saver
    ahead: Executor
    notes: NoteKeeper
    captioner: Captioner
    preferences_file: PreferencesFile
    run_errand: Callable[[Dialogue, Errand, State], tuple[State, Sensing | None]]


class Conversation:
    def __init__(self, hub: Hub, state: State, workers: Workers, sensing: Sensing) -> None:
        self._hub, self._state, self._workers, self._sensing, self._hints = hub, state, workers, sensing, sensing.hints
        self._to_prepare: Sequence[str] | None = None  # for the voice, once the picture is up

    def run(self) -> None:
        """Until the wearer quits."""
        hub = self._hub
        self._get_ready()
        self._workers.notes.list_them()
        if self._state.talk.is_captioning:
            self._workers.captioner.start()
        hub.tell(report("ready"))
        picture = self._picture("")
        while self._state.phase is not Phase.ENDED:
            reports = [report for event in self._events() for report in self._handle(event)]
            simulated_next = self._sensing.picker.shown if self._sensing.picker else ""
            if (self._state, simulated_next, self._hints) != picture.shows:
                picture = self._picture(simulated_next)
            if reports or not self._list_is_imminent():
                hub.show(picture, reports)
            if self._to_prepare is not None:  # only now, so that the voice's work does not hold the picture up
                self._workers.speaker.prepare(*self._to_prepare)
                self._to_prepare = None

    def _events(self) -> list[object]:
        """What has changed outside the conversation, then what the hub has gathered, then the clock's tick."""
        hub, state = self._hub, self._state
        playing_file = bool(self._workers.captioner.file) and state.talk.is_captioning
        happened = hub.events(busy=playing_file or state.phase in (Phase.DECODING, Phase.SPEAKING))
        changes: list[object] = []
        by_wearer = any(isinstance(each, WEARERS) for each in happened)
        if by_wearer and (saved := self._workers.preferences_file.if_changed()):
            changes.append(events.DetailsChanged(saved))
        if hub.status.partner_view != state.talk.partner_view:
            changes.append(PartnerViewChanged(hub.status.partner_view))
        if (today := date.today()) != state.world.today:
            changes.append(events.DayChanged(today))
        return [*changes, *happened, events.Tick()]

    def _list_is_imminent(self) -> bool:
        """To draw "One moment" just after the stop press would only delay the list that replaces it."""
        return self._state.phase is Phase.DECODING and self._hub.status.now - self._state.since < USUAL_LIST_SECONDS

    def _picture(self, simulated_next: str) -> Picture:
        state, status = self._state, self._hub.status
        status.typing, status.for_partner, status.keeping_notes = state.keys_as_text, state.text, state.keeping_notes
        paint = partial(draw, state, status, replace(self._hints, simulated_next=simulated_next))
        return Picture(paint, (state, simulated_next, self._hints), is_moving(state, self._hints))

    def _handle(self, event: object) -> list[Report]:
        recognizer, picker = self._sensing.recognizer, self._sensing.picker
        if isinstance(event, Frames) and recognizer:
            recognizer.push(event)
        elif isinstance(event, Hints):
            self._hints = event
        elif isinstance(event, ButtonPressed) and event.control in ARROWS:
            event = ARROWS[event.control]
            if picker and self._state.phase is Phase.READY and not self._state.offer:
                picker.move(1 if event is Control.NEXT else -1)
                event = Control.STOP if self._state.notice or self._state.news else None  # they cover the picker
        to_teach = self._state.preferences.to_teach
        depth = self._state.phase, len(self._state.menus)
        self._state, effects = machine.step(self._state, event, self._hub.status.now)
        if event in (Control.SELECT, Control.BUTTON) and depth != (self._state.phase, len(self._state.menus)):
            self._hub.ignore_doubled_press()  # or it would answer the screen that has just come up
        if self._sensing.learner and (saved := set(self._state.preferences.to_teach).difference(to_teach)):
            self._sensing.learner.take_up(sorted(saved))
        for effect in effects:
            self._perform(effect)
        return [effect for effect in effects if isinstance(effect, Report)]

    def _perform(self, effect: events.Effect) -> None:
        workers, recognizer = self._workers, self._sensing.recognizer
        match effect:
            case events.BeginTake(turn, again, spelling) if recognizer:
                recognizer.begin(turn, None if spelling else self._state.preferences.book, again)
                signs = SIMULATED_WORD if spelling else self._sensing.simulated_signs(again)
                self._hub.cue(signs, again)
            case events.FinishTake() if recognizer:
                recognizer.finish()
            case events.DropTake() if recognizer:
                recognizer.drop()
            case events.Confirm(text) if recognizer:
                recognizer.confirm(text)
            case Learn() | Unlearn() if self._sensing.learner:
                self._sensing.learner.change(effect)
            case events.Prepare(utterances):
                self._to_prepare = utterances
            case events.Say(turn, words):
                self._to_prepare = None
                workers.speaker.say(turn, words)
            case events.Hush():
                workers.speaker.stop()
            case events.Keep(change):
                workers.speaker.configure(self._state.preferences.speech)
                self._get_ready()
                workers.saver.save("the settings", partial(workers.preferences_file.keep, change))
            case events.Note(kind, text):
                workers.notes.add(kind, text)
            case events.ExportNotes(name):
                workers.notes.export(name)
            case events.SwitchCaptions(on):
                (workers.captioner.start if on else workers.captioner.stop)()
            case events.SwitchPartnerView(on):
                self._hub.status.partner_view = on
            case events.Quit() if self._state.phase is not Phase.ENDED:
                self._hub.ask_to_quit()
            case events.CheckFit() | Errand():
                self._step_out(effect)

    def _get_ready(self) -> None:
        """Whatever would be slow the first time is done ahead, beside the loop."""
        state, book = self._state, self._state.preferences.book
        if self._sensing.recognizer and book in state.world.signing_books:
            self._sensing.recognizer.get_ready(book)
        if state.world.has_window:
            self._workers.ahead.submit(vocabulary_of, state)
        self._workers.ahead.submit(search, state.book.phrases, "")
        self._workers.ahead.submit(as_spoken, [("(404) 555-0100", Reading.TEXT)], {})  # it loads its libraries
        if state.preferences.icons and (icons := self._hints.icons):
            self._workers.ahead.submit(lambda: [icons.icon(sign, ICON_SIDE) for sign in state.book.signs])

    def _step_out(self, errand: events.CheckFit | Errand) -> None:
        dialogue = Dialogue(self._hub, can_go_back=self._state.world.has_window)
        if isinstance(errand, Errand):
            self._state, sensing = self._workers.run_errand(dialogue, errand, self._state)
            if sensing:
                self._sensing, self._hints = sensing, sensing.hints
                self._get_ready()
        else:
            with suppress(Left):
                self._sensing.check_fit(dialogue)
        self._state = replace(self._state, since=self._hub.status.now)
        self._hub.put_back([*dialogue.overheard, *filter(None, [self._hub.status.link])])
        self._hub.status.typing = self._state.keys_as_text
        self._hub.tell(report("ready"))
