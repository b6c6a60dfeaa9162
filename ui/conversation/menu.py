"""A list on the HUD, and what selecting each of its rows does."""

from collections.abc import Callable
from dataclasses import dataclass

from phrasebook.book import Phrase
from phrasebook.slots import first_slot, shown
from ui.conversation.events import Effect
from ui.settings.preferences import Preferences


@dataclass(frozen=True)
class Pick:
    """A phrase on its way to being spoken. It is, once it has no slot left and any commitment is confirmed."""

    text: str
    phrase: Phrase | None = None  # None for typed text, in which braces are only braces
    confirmed: bool = False

    @property
    def slot(self) -> str | None:
        return first_slot(self.text) if self.phrase else None

    @property
    def shown(self) -> str:
        return shown(self.text) if self.slot else self.text


@dataclass(frozen=True)
class Open:
    build: Callable[..., "Menu"]  # from the state and the arguments
    arguments: tuple[object, ...] = ()
    levels_back: int = 0  # menus to close first


@dataclass(frozen=True)
class Back:
    pass


@dataclass(frozen=True)
class Change:
    preferences: Preferences
    closes: str = ""  # if set, the menus close and this is shown


@dataclass(frozen=True)
class Key:
    text: str  # typed with the dial; "\b" deletes


@dataclass(frozen=True)
class Spell:
    into: Pick


@dataclass(frozen=True)
class SwitchNotes:
    on: bool


@dataclass(frozen=True)
class Do:
    effect: Effect


Action = Pick | Open | Back | Change | Key | Spell | SwitchNotes | Do


@dataclass(frozen=True)
class Row:
    label: str
    does: Action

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
    typing: bool = False

    @classmethod
    def of(cls, title: str, *rows: Row, heading: str = "", typing: bool = False) -> "Menu":
        """ "Back" comes first, so that a doubled select opens a menu and closes it, and never speaks."""
        return cls(title, (BACK, *rows), heading, typing=typing)

    @property
    def row(self) -> Row:
        return self.rows[self.highlighted]

    @property
    def preview(self) -> str:
        """The whole of what the highlighted row would say, if its label is not that already."""
        does = self.row.does
        return does.shown if isinstance(does, Pick) and does.shown != self.row.label else self.heading
