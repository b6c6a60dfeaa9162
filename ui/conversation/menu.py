"""A list on the HUD, and what selecting each of its rows does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from calibration.settings.preferences import PreferenceChange
from device.speech.wording import Reading, as_spoken
from phrasebook.book import Phrase
from phrasebook.slots import Draft
from ui.conversation.entry import Edit, Entry
from ui.conversation.events import Effect
from ui.conversation.suggestions import Suggestion

READINGS = {
    **dict.fromkeys(("amount", "my_budget", "count", "time"), Reading.QUANTITY),
    "date": Reading.DATE,
    "my_phone": Reading.PHONE,
    "my_email": Reading.EMAIL,
}


@dataclass(frozen=True)
class Pick:
    """A chosen phrase. It is spoken once its slots are filled and any commitment is confirmed."""

    draft: Draft
    phrase: Phrase | None = None  # None for typed text
    confirmed: bool = False

    @classmethod
    def of(cls, phrase: Phrase) -> "Pick":
        return cls(Draft.of(phrase.text), phrase)

    @property
    def slot(self) -> str | None:
        return next(iter(self.draft.open_slots), None)

    @property
    def shown(self) -> str:
        return self.draft.shown

    def words(self, say_as: Mapping[str, str]) -> str:
        """What the voice is given."""
        return as_spoken(((text, READINGS.get(slot, Reading.TEXT)) for text, slot in self.draft.parts), say_as)


@dataclass(frozen=True)
class Open:
    build: Callable[..., "Menu"]  # from the state and the arguments
    arguments: tuple[object, ...] = ()
    levels_back: int = 0  # menus to close first
    text: str = ""  # already typed, if it is typed into


@dataclass(frozen=True)
class Back:
    pass


@dataclass(frozen=True)
class Change:
    change: PreferenceChange
    closes: str = ""  # if set, the menus close and this is shown
    goes_back: bool = False  # to the menu under this one

    @classmethod
    def setting(cls, name: str, value: object, closes: str = "") -> "Change":
        return cls(lambda preferences: preferences.changed(**{name: value}), closes)


@dataclass(frozen=True)
class Key:
    text: str | Edit  # on the screen, for the dial or a pointer; "\b" deletes


@dataclass(frozen=True)
class Spell:
    into: Pick


@dataclass(frozen=True)
class SwitchNotes:
    on: bool


@dataclass(frozen=True)
class Do:
    effect: Effect


Action = Pick | Open | Back | Change | Key | Suggestion | Spell | SwitchNotes | Do


@dataclass(frozen=True)
class Row:
    label: str
    does: Action
    ticked: bool | None = None

    @property
    def reported(self) -> str:
        return {None: "", True: "[x] ", False: "[  ] "}[self.ticked] + self.label

    @classmethod
    def saying(cls, pick: Pick) -> "Row":
        return cls(pick.shown, pick)


BACK = Row("Back", Back())


@dataclass(frozen=True)
class Menu:
    title: str
    rows: tuple[Row, ...]
    heading: str = ""
    highlighted: int = 0
    opened_by: Open | None = None  # so that it can be built again when the state changes
    entry: Entry | None = None  # if it is typed into
    hint: str = ""  # what to type
    misspelled: tuple[tuple[int, int], ...] | None = None  # None if the text is not English words
    typing_opens: Open | None = None  # where letters go, if it is not typed into

    @classmethod
    def of(cls, title: str, *rows: Row | None, heading: str = "", typing_opens: Open | None = None) -> "Menu":
        """A row that is None is left out. "Back" comes first, so that a doubled select closes it and never speaks."""
        return cls(title, (BACK, *filter(None, rows)), heading, typing_opens=typing_opens)

    @property
    def typing(self) -> bool:
        return self.entry is not None

    @property
    def row(self) -> Row:
        return self.rows[self.highlighted]

    @property
    def preview(self) -> str:
        """The line above the rows: the whole phrase if the highlighted row shows only a part, or else the heading."""
        does = self.row.does
        return does.shown if isinstance(does, Pick) and does.shown != self.row.label else self.heading
