"""Puts a conversation together on a hub, for a profile."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from calibration.notes import Notes
from calibration.outputs.output import Writer
from calibration.recovery import Recovery
from calibration.settings.preferences import Preferences
from device.captions.captioner import Captioner
from device.captions.events import CaptionsChanged, Listening
from device.data.errors import HandsayError
from device.source import LinkChanged
from device.speech.speaker import Speaker
from handsay.app.errands import Errands
from handsay.app.hints import progress_note, signs_to_try
from handsay.app.live_calibration import LiveCalibration
from handsay.app.live_learning import Books, LiveLearning, books_to_sign, signs_of
from handsay.app.wiring import ask_about_mouse, wearer_of
from phrasebook.book import SHIPPED, Phrasebook
from phrasebook.notation import Pattern
from phrasebook.reach import for_simulation
from recognizer.base.model import BaseModel
from recognizer.models import AnyModel
from ui.conversation.errands import Errand, Task
from ui.conversation.learning import Learning
from ui.conversation.messages import report
from ui.conversation.state import State, World
from ui.conversation.talk import Talk
from ui.hub.dialogue import Dialogue
from ui.hub.hub import Hub
from ui.hud.icons.signs import SignIcons
from ui.hud.screens import Hints
from ui.live.loop import Conversation, Sensing, Workers
from ui.live.note_keeping import NoteKeeper
from ui.live.picker import PhrasePicker
from ui.live.recognition import PhraseSource
from ui.live.saving import PreferencesFile, Saver

NO_SENSOR = LinkChanged(up=False, reason="No sensor. Turn the dial to pick or type a phrase")


@dataclass(frozen=True)
class WizardSetup:
    """A study's wizard, in the recognizer's place. Nothing of such a conversation goes into the profile's own files."""

    recognizer: PhraseSource
    notes_folder: Path
    simulated_signs: Callable[[bool], Pattern] | None
    brief: Callable[[], None]  # shows the task before the conversation begins, while the voice loads


@dataclass(frozen=True)
class ConversationOptions:
    """How this conversation was asked for."""

    book_path: Path | None = None
    voice: str | None = None
    headless: bool = False
    simulated: bool = False
    own_model: bool = True
    trying_out: bool = False
    notes_title: str | None = None  # if given, notes are kept from the start
    captions: bool = False  # from the start
    captions_file: Path | None = None  # played in the microphone's place
    wizard: WizardSetup | None = None
    may_learn: bool = True  # into the profile's model, which then takes over
    errands: Errands | None = None  # for teaching and setting up from the window
    file_book: Phrasebook | None = None  # what is at `book_path`, if the caller has read it already

    @property
    def book_name(self) -> str:
        """Empty unless a book was asked for."""
        return self.book_path.name if self.book_path else ""


def converse(files: Recovery, hub: Hub, model: AnyModel | None, options: ConversationOptions) -> None:
    profile, wizard, settings = files.profile, options.wizard, files.settings
    name = options.book_name or settings.preferences.book
    from_file = wizard or (options.book_path and str(options.book_path) not in SHIPPED)
    given_books = {name: options.file_book or profile.phrasebook(options.book_path)} if from_file else {}
    own = Preferences() if wizard else settings.preferences
    preferences = own.changed(voice=options.voice or settings.preferences.voice, book=name)
    if not wizard:
        ask_about_mouse(profile, settings, hub)
    gc.freeze()  # or a full collection would go through every module and phrase, and hold a list up for 30 ms
    with ExitStack() as parts:
        captioner = parts.enter_context(closing(Captioner(options.captions_file, hub.post)))
        speaker = parts.enter_context(closing(Speaker(preferences.speech, hub.post, captioner.leave_out_voice)))
        if wizard:
            wizard.brief()
        ahead = parts.enter_context(ThreadPoolExecutor(1, "ahead"))
        saver = parts.enter_context(closing(Saver(hub.post)))
        senses = _Senses(files, hub, model, options, name, given_books, saver, parts.enter_context(ExitStack()))
        sensing = senses.begin(may_ask=not options.headless)
        notes = Notes(wizard.notes_folder if wizard else profile.notes, options.notes_title or "")
        workers = Workers(
            speaker,
            saver,
            ahead,
            NoteKeeper(notes, saver, None if wizard else Writer("handsay run", profile.name, lambda _: None), hub.post),
            captioner,
            PreferencesFile(None if wizard else profile),
            senses.after_errand,
        )
        for trouble in files.troubles:
            hub.tell(report("error", message=f"{trouble.message} ({trouble.cause})"))
        state = State(
            sensing.world,
            preferences,
            link=hub.status.link or (LinkChanged(up=True) if wizard else NO_SENSOR),
            notice="\n".join(f"{trouble.message}." for trouble in files.troubles),
            talk=Talk(captions=CaptionsChanged(Listening.STARTING if options.captions else Listening.OFF)),
            keeping_notes=options.notes_title is not None,
        )
        Conversation(hub, state, workers, sensing).run()


@dataclass
class _Senses:
    """Puts together the part of a conversation that follows from the sensors and the model, again when they change."""

    files: Recovery
    hub: Hub
    model: AnyModel | None
    options: ConversationOptions
    name: str  # of the first book
    given_books: Books
    saver: Saver
    running: ExitStack

    def begin(self, may_ask: bool) -> Sensing:
        files, hub, model, options, wizard = self.files, self.hub, self.model, self.options, self.options.wizard
        to_teach, given = files.settings.preferences.to_teach, self.given_books
        books = given if wizard else books_to_sign(files.books | given, model, to_teach)
        calibration = recognizer = learner = None
        if hub.status.link and (model or not wizard):
            wearer = wearer_of(files.profile, files.settings, hub)
            calibration = LiveCalibration(files, wearer, hub, model, self.saver, options.own_model)
            recognizer = self.running.enter_context(closing(calibration.recognizer(books, may_ask)))
        if calibration and recognizer and not wizard:
            learner = LiveLearning(files, recognizer, calibration, given, self._hints, hub.post, options.may_learn)
        known, errands = signs_of(model if recognizer else None, books), None if options.headless else options.errands
        world = World(
            books,
            date.today(),
            signing_books=frozenset(books) if wizard else known.signing_books,
            can_spell=known.can_spell,
            signs=known.signs,
            can_learn=bool(learner and options.may_learn),
            can_check_fit=bool(calibration and calibration.calibrated),
            can_caption=not wizard,  # a study asks the partner for no such consent
            has_window=not options.headless,
            has_own_controls=not hub.status.key_hints,
            can_quit=not wizard and not (options.headless and hub.status.key_hints),
            tasks=errands.tasks(hub, model, self._follows_profile) if errands else frozenset(),
        )
        taught, scripted = self._taught(model, books[self.name]), wizard.simulated_signs if wizard else None
        picks = options.simulated and taught.phrases and not scripted
        picker = PhrasePicker(taught.phrases, options.headless) if picks else None
        return Sensing(
            world,
            self._hints(model, books),
            wizard.recognizer if wizard else recognizer,
            learner,
            check_fit=calibration.check_again if calibration else lambda _: None,
            picker=picker,
            simulated_signs=scripted or (picker.take_signs if picker else lambda _: ()),
        )

    def after_errand(self, dialogue: Dialogue, errand: Errand, state: State) -> tuple[State, Sensing | None]:
        """Run the errand. The conversation goes on even if it fails."""
        errands, profile = self.options.errands, self.files.profile
        assert errands
        try:
            state = replace(state, news=errands.run(dialogue, errand, state.book))
            self.model = errands.model() if self._follows_profile else self.model
        except (HandsayError, OSError) as error:
            state = replace(state, notice=f"That did not work: {error}")
        if errand.task is Task.SEE_SENSORS:
            return state, None
        if errand.text:  # a phrase or a sign, and there is news only if it was learned
            state = replace(state, learning=Learning(undoable=errand.text if state.news else ""))
        self.running.close()
        self.files = Recovery(profile)
        self.options = replace(self.options, simulated=self.options.simulated and errands.wanted.simulated)
        sensing, to_teach = self.begin(may_ask=False), self.files.settings.preferences.to_teach
        preferences, link = state.preferences.changed(to_teach=to_teach), self.hub.status.link or NO_SENSOR
        return replace(state, world=sensing.world, preferences=preferences, link=link), sensing

    @property
    def _follows_profile(self) -> bool:
        return self.options.may_learn and (self.options.own_model or isinstance(self.model, BaseModel))

    def _taught(self, model: AnyModel | None, book: Phrasebook) -> Phrasebook:
        performed = for_simulation(book) if self.options.simulated else book
        signs = model.signs if model and self.hub.status.link else ()
        return performed.taught(performed.signs if self.options.wizard else signs)

    def _hints(self, model: AnyModel | None, books: Books) -> Hints:
        files, book = self.files, books[self.name]
        taught, icons = self._taught(model, book), SignIcons(model, files.profile.icons, files.settings.hand == "left")
        to_try = signs_to_try(taught) if self.options.trying_out else ""
        return Hints("", to_try, progress_note(files, model, book, taught), icons)
