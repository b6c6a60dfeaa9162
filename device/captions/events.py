"""What the captioner posts. These stand apart from it so that the conversation's rules need no sound library."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Caption:
    """It replaces the previous caption, unless that was final. An empty text withdraws the previous caption."""

    text: str
    final: bool


class Listening(Enum):
    OFF = auto()
    STARTING = auto()  # the microphone is not open yet
    ON = auto()


@dataclass(frozen=True)
class CaptionsChanged:
    listening: Listening = Listening.OFF
    note: str = ""  # a download's progress, that no sound comes, or why they went off
