"""Puts a conversation together on a rig, from the profile."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from calibration.store import TakeStore
from device.gloves.source import LinkChanged
from device.speech.speaker import Speaker
from phrasebook.book import SHIPPED, Phrasebook
from recognizer.confirmed import Confirmed
from recognizer.model import Model
from recognizer.spelling.letters import can_spell
from recognizer.wearing import Wearing
from ui.cli import inputs, wiring
from ui.conversation.listener import Listener
from ui.conversation.loop import Conversation, Workers
from ui.conversation.notes import Notes
from ui.conversation.state import State, World
from ui.hud.icons import SignIcons
from ui.hud.screens import Trimmings
from ui.preferences import Preferences
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import STAND_INS
from ui.rig.rig import Rig
from ui.settings import load_settings, save_settings
from ui.staging import PhrasePicker
from ui.teaching.calibrating import calibrate, latest_poses
from ui.teaching.sitting import next_lesson

NO_SENSOR = LinkChanged(up=False, reason="No sensor. Turn the dial to pick or type a phrase")


@dataclass(frozen=True)
class Occasion:
    """How this conversation was asked for."""

    book_path: Path | None = None
    voice: str | None = None
    headless: bool = False
    simulated: bool = False
    own_model: bool = True
    trying_out: bool = False
    notes_title: str | None = None  # if given, notes are kept from the start


def converse(rig: Rig, model: Model | None, occasion: Occasion) -> None:
    profile = inputs.profile()
    settings = load_settings(profile)
    books = {name: inputs.book(Path(name)) for name in SHIPPED}
    name = settings.preferences.book
    if occasion.book_path:
        name = str(occasion.book_path) if str(occasion.book_path) in SHIPPED else occasion.book_path.name
        books[name] = inputs.book(occasion.book_path)
    preferences = replace(settings.preferences, book=name, voice=occasion.voice or settings.preferences.voice)

    def keep(changed: Preferences) -> None:
        """What the command line asked for is for this once."""
        saved = load_settings(profile)
        book = changed.book if changed.book in SHIPPED and changed.book != name else settings.preferences.book
        voice = changed.voice if changed.voice != preferences.voice else settings.preferences.voice
        save_settings(profile, replace(saved, preferences=replace(changed, book=book, voice=voice)))

    with ExitStack() as parts:
        speaker = parts.enter_context(closing(Speaker(preferences.speech, rig.post)))
        listener, fitting = None, None
        if model and rig.status.link:
            fitting = _Fitting(rig, model, occasion)
            listener = parts.enter_context(
                closing(Listener(model, books, fitting.at_start(), fitting.memory, rig.post))
            )

        def check_fit(dialogue: Dialogue) -> None:
            if listener and fitting:
                listener.wearing = fitting.check(dialogue) or listener.wearing

        signs = model.signs if model and listener else frozenset()
        world = World(
            books,
            date.today(),
            signing_books=frozenset(
                key for key, book in books.items() if any(signs.issuperset(way) for _, way in book.rows())
            ),
            can_spell=bool(model and listener and can_spell(model)),
            can_check_fit=bool(fitting and fitting.calibrated),
            can_quit=not occasion.headless or not rig.status.key_hints,
        )
        notes = Notes(profile.notes, occasion.notes_title or "")
        notes.switch(occasion.notes_title is not None)
        state = State(
            world, preferences, link=rig.status.link or NO_SENSOR, keeping_notes=occasion.notes_title is not None
        )
        taught = books[name].taught(signs)
        picker = PhrasePicker(taught.phrases, advancing=occasion.headless) if occasion.simulated else None
        icons = SignIcons(model, profile.icons, settings.hand == "left")
        trimmings = Trimmings("", _to_try(taught) * occasion.trying_out, _progress(model, books[name], taught), icons)
        Conversation(rig, state, Workers(speaker, listener, notes, keep, check_fit, picker), trimmings).run()


def _to_try(taught: Phrasebook) -> str:
    ways = sorted((phrase.patterns[0] for phrase in taught.phrases[:20]), key=len)
    return " ".join(ways[-1]) if ways else ""


def _progress(model: Model | None, book: Phrasebook, taught: Phrasebook) -> str:
    if not model or len(taught.phrases) == len(book.phrases):
        return ""
    lesson = next_lesson(book, TakeStore(inputs.profile().takes)) if model.trained_on.own_takes_only else None
    unlocks = f" The next lesson unlocks {len(lesson.unlocks)} more." if lesson and lesson.unlocks else ""
    return f"{len(taught.phrases)} of {len(book.phrases)} phrases taught.{unlocks}"


class _Fitting:
    """How the glove sits now, and how to find that out again."""

    def __init__(self, rig: Rig, model: Model, occasion: Occasion) -> None:
        self._rig, self._model, self._headless = rig, model, occasion.headless
        self._store = TakeStore(inputs.profile().takes)
        self.calibrated = bool(model.poses) and rig.status.has_glove
        # Only the wearer's own signing, on their own model, is worth remembering.
        worth_it = occasion.own_model and rig.status.label not in STAND_INS
        self.memory = Confirmed(model, inputs.profile().habits) if worth_it else None

    def at_start(self) -> Wearing:
        """With a window, a glove that has presumably been off since its last check is checked first."""
        poses, recent = latest_poses(self._store) if self.calibrated else ([], True)
        dialogue, wearing = Dialogue(self._rig), None
        if not recent and not self._headless:
            with suppress(Left):
                wearing = self.check(dialogue)
            self._rig.put_back(dialogue.overheard)
        return wearing or Wearing(self._model, poses, self.memory.habits if self.memory else None)

    def check(self, dialogue: Dialogue) -> Wearing | None:
        done = calibrate(dialogue, self._store, wiring.wearer(self._rig.status.label), check_only=True)
        return Wearing(self._model, done.poses, self.memory.habits if self.memory else None) if done else None
