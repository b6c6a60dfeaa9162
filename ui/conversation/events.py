"""What the state machine is told, and what it asks for in return."""

from dataclasses import dataclass
from enum import StrEnum, auto

from device.gloves.source import LinkChanged
from device.speech.speaker import SpeechEvent
from phrasebook.translator import Translation


class Control(StrEnum):
    PRESS = auto()  # start or stop signing; it never selects
    RESTART = auto()
    NEXT = auto()
    PREVIOUS = auto()
    SELECT = auto()
    STOP = auto()
    REPEAT = auto()
    QUIT = auto()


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


Event = Control | Tick | Ranked | TakeFailed | LinkChanged | SpeechEvent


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
class Report:
    """One line of `run --headless`."""

    fields: dict[str, object]


def report(event: str, **fields: object) -> Report:
    return Report({"event": event, **fields})


Effect = BeginTake | FinishTake | DropTake | Prepare | Say | Hush | Report
