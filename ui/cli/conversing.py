"""Puts a conversation together on a rig, from the profile."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from calibration.corpus.store import TakeStore
from device.source import LinkChanged
from device.speech.speaker import Speaker
from phrasebook.book import SHIPPED, Phrasebook
from phrasebook.notation import Pattern
from recognizer.model import Model
from recognizer.spelling.letters import can_spell
from ui.cli import inputs
from ui.cli.fitting import Fitting
from ui.conversation.state import State, World
from ui.hud.icons.signs import SignIcons
from ui.hud.screens import Trimmings
from ui.live.listener import Ranks
from ui.live.loop import Conversation, Workers
from ui.live.notes import Notes
from ui.live.picker import PhrasePicker
from ui.live.saving import Saver
from ui.rig.rig import Rig
from ui.settings.preferences import Preferences
from ui.settings.stored import load_settings, save_settings
from ui.teaching.sitting import next_lesson

NO_SENSOR = LinkChanged(up=False, reason="No sensor. Turn the dial to pick or type a phrase")


@dataclass(frozen=True)
class StandIn:
    """A study's wizard, in the recognizer's place. Nothing of such a conversation goes into the profile's own files."""

    listener: Ranks
    notes_folder: Path
    simulated_signs: Callable[[bool], Pattern] | None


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
    stand_in: StandIn | None = None

    @property
    def book_name(self) -> str:
        """Of the book that was asked for, if one was."""
        return self.book_path.name if self.book_path else ""


def converse(rig: Rig, model: Model | None, occasion: Occasion) -> None:
    profile, stand_in = inputs.profile(), occasion.stand_in
    settings = load_settings(profile)
    name = occasion.book_name or settings.preferences.book
    books = {each: inputs.book(Path(each)) for each in SHIPPED if not stand_in} | {
        name: inputs.book(occasion.book_path)
    }
    own = Preferences() if stand_in else settings.preferences
    preferences = replace(own, book=name, voice=occasion.voice or settings.preferences.voice)

    def keep(changed: Preferences) -> None:
        """What the command line asked for is for this once."""
        book = changed.book if changed.book in SHIPPED and changed.book != name else own.book
        voice = changed.voice if changed.voice != preferences.voice else own.voice
        if not stand_in:
            save_settings(
                profile, replace(load_settings(profile), preferences=replace(changed, book=book, voice=voice))
            )

    with ExitStack() as parts:
        speaker = parts.enter_context(closing(Speaker(preferences.speech, rig.post)))
        ahead = parts.enter_context(ThreadPoolExecutor(1, "ahead"))
        saver = parts.enter_context(closing(Saver(rig.post)))
        fitting = (
            Fitting(rig, model, saver, occasion.own_model, occasion.headless) if model and rig.status.link else None
        )
        listener = parts.enter_context(closing(fitting.listener(books))) if fitting else None
        signs = model.signs if model and listener else frozenset()
        signable = (key for key, book in books.items() if any(signs.issuperset(way) for _, way in book.rows()))
        world = World(
            books,
            date.today(),
            signing_books=frozenset(books if stand_in else signable),
            can_spell=bool(model and listener and can_spell(model)),
            can_check_fit=bool(fitting and fitting.calibrated),
            can_quit=not stand_in and not (occasion.headless and rig.status.key_hints),
        )
        notes = Notes(stand_in.notes_folder if stand_in else profile.notes, occasion.notes_title or "")
        keeping_notes = occasion.notes_title is not None
        link = rig.status.link or (LinkChanged(up=True) if stand_in else NO_SENSOR)
        taught = books[name] if stand_in else books[name].taught(signs)
        scripted = stand_in.simulated_signs if stand_in else None
        picker = PhrasePicker(taught.phrases, occasion.headless) if occasion.simulated and not scripted else None
        workers = Workers(
            speaker,
            stand_in.listener if stand_in else listener,
            saver,
            ahead,
            notes,
            keep,
            check_fit=fitting.check_again if fitting else lambda _: None,
            picker=picker,
            simulated_signs=scripted or (picker.take_signs if picker else lambda _: ()),
        )
        icons = SignIcons(model, profile.icons, settings.hand == "left")
        trimmings = Trimmings("", _to_try(taught) * occasion.trying_out, _progress(model, books[name], taught), icons)
        Conversation(rig, State(world, preferences, link=link, keeping_notes=keeping_notes), workers, trimmings).run()


def _to_try(taught: Phrasebook) -> str:
    ways = sorted((phrase.patterns[0] for phrase in taught.phrases[:20]), key=len)
    return " ".join(ways[-1]) if ways else ""


def _progress(model: Model | None, book: Phrasebook, taught: Phrasebook) -> str:
    if not model or len(taught.phrases) == len(book.phrases):
        return ""
    lesson = next_lesson(book, TakeStore(inputs.profile().takes)) if model.trained_on.own_takes_only else None
    unlocks = f" The next lesson unlocks {len(lesson.unlocks)} more." if lesson and lesson.unlocks else ""
    return f"{len(taught.phrases)} of {len(book.phrases)} phrases taught.{unlocks}"
