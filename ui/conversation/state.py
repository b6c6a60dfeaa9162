"""All that the conversation remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, StrEnum, auto
from math import inf
from string import printable

from calibration.notes import KeptNotes
from calibration.settings.preferences import Preferences
from device.source import CONNECTING, LinkChanged
from device.speech.events import VoiceChanged
from phrasebook.book import MUST_ASK, Phrase, Phrasebook
from ui.conversation.entry import Entry
from ui.conversation.errands import Task
from ui.conversation.events import Effect
from ui.conversation.learning import Learning
from ui.conversation.menu import Menu, Pick
from ui.conversation.talk import Talk

SAY_AGAIN, START_AGAIN, QUICK_PHRASES, MENU = "Say again", "Start again", "Quick", "Menu"
READ_ALL, SHOW_BIG = "Read all", "Big text"
ALL_TEXT = printable[:95] + "\b"
FIRST_LETTERS = ALL_TEXT.replace(" ", "").replace("\b", "")  # Space and Backspace are controls until there is text


class Phase(Enum):
    READY = auto()
    SIGNING = auto()
    BROKEN = auto()  # the link failed during the take
    DECODING = auto()
    CHOOSING = auto()  # in the ranked list, or any other menu
    SPEAKING = auto()
    UNSPOKEN = auto()  # speech failed, and the phrase is up to be shown instead
    ENDED = auto()


class Outcome(StrEnum):
    """What became of a chosen phrase, in the words that the screen uses."""

    SPOKEN = "Spoken"
    HEARD = "Spoken and heard"  # by the microphone check
    UNHEARD = "Spoken, but NOT HEARD"
    STOPPED = "Stopped"
    FAILED = "Not spoken"


@dataclass(frozen=True, eq=False)
class World:
    """What the rules are given, and cannot change themselves."""

    books: Mapping[str, Phrasebook]
    today: date
    signing_books: frozenset[str] = frozenset()  # those with a phrase that has been taught
    can_spell: bool = False
    can_check_fit: bool = False
    can_quit: bool = False
    can_caption: bool = False
    kept_notes: tuple[KeptNotes, ...] | None = None  # None if they cannot be exported
    has_window: bool = False
    tasks: frozenset[Task] = frozenset()  # the errands that can be run
    has_own_controls: bool = False
    signs: frozenset[str] = frozenset()  # that the model knows
    can_learn: bool = False  # from a take, into the wearer's profile


@dataclass(frozen=True)
class State:
    world: World
    preferences: Preferences = field(default_factory=Preferences)
    phase: Phase = Phase.READY
    since: float = 0.0  # when the phase began or, in SPEAKING, the sound
    turn: int = 0  # counts takes and utterances, so that a worker's late answer can be ignored
    link: LinkChanged = CONNECTING
    voice: VoiceChanged | None = None
    has_output: bool = True
    pressed_at: float = -inf  # a press soon after this time is a bounce or a double, and is ignored
    notice: str = ""  # what went wrong last
    news: str = ""  # what was done last
    offer: str | None = None  # the one of `offers` that the dial has reached

    spelling: Pick | None = None  # what the word being spelled goes into
    menus: tuple[Menu, ...] = ()  # the last is on the screen
    editor: Entry = field(default_factory=Entry)
    at_keyboard: bool = False  # the wearer's last letter came from a real keyboard

    said: tuple[Pick, ...] = ()  # chosen lately, the newest first
    asked: frozenset[str] = frozenset()  # the book's texts of those that were played whole or shown
    words: str = ""  # what the voice was given for the newest
    speech_seconds: float | None = None  # None until the sound starts
    outcome: Outcome | None = None  # of the newest
    talk: Talk = field(default_factory=Talk)
    keeping_notes: bool = False
    learning: Learning = field(default_factory=Learning)

    @property
    def text(self) -> str:
        return self.said[0].shown if self.said else ""

    @property
    def entry(self) -> str:
        """Typed so far."""
        return self.editor.text

    @property
    def tidy_entry(self) -> str:
        return " ".join(self.entry.split())

    @property
    def book(self) -> Phrasebook:
        return self.world.books[self.preferences.book]

    @property
    def must_ask(self) -> list[Phrase]:
        own = self.preferences.must_ask.get(self.preferences.book)
        return [each for each in self.book.phrases if (MUST_ASK in each.tags if own is None else each.text in own)]

    @property
    def offers(self) -> tuple[str, ...]:
        """The buttons of a screen that is not a list. The dial reaches them all."""
        if self.phase is Phase.READY:
            offered = {
                READ_ALL: self.world.has_window and self.talk.is_two_sided,
                SHOW_BIG: self.world.has_window and self.said,
                SAY_AGAIN: self.said,
                self.talk.phrase_to_offer: self.talk.phrase_to_offer,
            }
            return (QUICK_PHRASES, MENU, *(label for label, applies in offered.items() if applies))
        return {Phase.SIGNING: (START_AGAIN,), Phase.UNSPOKEN: (SAY_AGAIN,)}.get(self.phase, ())

    @property
    def keys_as_text(self) -> str:
        """The keys that write now, and so are not controls."""
        if (self.menus and self.menus[-1].typing) or (self.phase is Phase.SPEAKING and self.entry):
            return ALL_TEXT
        return FIRST_LETTERS

    def entering(self, phase: Phase, now: float, notice: str = "") -> "State":
        return replace(self, phase=phase, since=now, notice=notice, news="", offer=None, menus=(), editor=Entry())


Step = tuple[State, list[Effect]]
