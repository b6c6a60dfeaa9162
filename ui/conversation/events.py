"""What the state machine is told, and what it asks for in return."""

from dataclasses import dataclass

from phrasebook.translator import Translation
from ui.rig.front import Report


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
class BeginTake:
    turn: int
    again: bool


@dataclass(frozen=True)
class FinishTake:
    pass


@dataclass(frozen=True)
class DropTake:
    pass


@dataclass(frozen=True)
class Prepare:
    """Get ready to say this, without a sound."""

    text: str


@dataclass(frozen=True)
class Say:
    turn: int
    text: str


@dataclass(frozen=True)
class Hush:
    pass


@dataclass(frozen=True)
class CheckFit:
    pass


@dataclass(frozen=True)
class Confirm:
    """The last take meant this."""

    text: str


Effect = Confirm | CheckFit | BeginTake | FinishTake | DropTake | Prepare | Say | Hush | Report
