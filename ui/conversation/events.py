"""What the state machine is told, and what it asks for in return."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from calibration.notes import KeptNotes
from calibration.settings.preferences import PreferenceChange, Preferences
from phrasebook.translator import Translation
from ui.conversation.errands import Errand
from ui.conversation.learning import Learn, Unlearn
from ui.conversation.messages import Report

TOO_SHORT = "The take was empty or too short. Press, sign, then press again"


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True)
class Ranked:
    turn: int
    translation: Translation


@dataclass(frozen=True)
class TakeFailed:
    turn: int
    reason: str


@dataclass(frozen=True)
class DayChanged:
    today: date


@dataclass(frozen=True)
class DetailsChanged:
    """Another command, such as `handsay me`, has saved the wearer's preferences."""

    saved: Preferences


@dataclass(frozen=True)
class NotesListed:
    kept: tuple[KeptNotes, ...]


@dataclass(frozen=True)
class NotesExported:
    path: Path


@dataclass(frozen=True)
class BeginTake:
    turn: int
    again: bool
    spelling: bool


@dataclass(frozen=True)
class FinishTake:
    pass


@dataclass(frozen=True)
class DropTake:
    pass


@dataclass(frozen=True)
class Confirm:
    """The last take meant the book's phrase with this text."""

    text: str


@dataclass(frozen=True)
class Prepare:
    """Get ready to say these, without a sound."""

    utterances: tuple[str, ...]


@dataclass(frozen=True)
class Say:
    turn: int
    words: str


@dataclass(frozen=True)
class Hush:
    pass


@dataclass(frozen=True)
class CheckFit:
    pass


@dataclass(frozen=True)
class Keep:
    change: PreferenceChange


@dataclass(frozen=True)
class Note:
    """A line for the transcript. It is asked for only while the wearer wants notes kept."""

    kind: str  # a `Kind` of line
    text: str


@dataclass(frozen=True)
class ExportNotes:
    name: str


@dataclass(frozen=True)
class SwitchCaptions:
    on: bool


@dataclass(frozen=True)
class SwitchPartnerView:
    on: bool


@dataclass(frozen=True)
class Quit:
    pass


Effect = (
    BeginTake
    | FinishTake
    | DropTake
    | Confirm
    | Prepare
    | Say
    | Hush
    | CheckFit
    | Errand
    | Keep
    | Note
    | ExportNotes
    | SwitchCaptions
    | SwitchPartnerView
    | Quit
    | Report
    | Learn
    | Unlearn
)
