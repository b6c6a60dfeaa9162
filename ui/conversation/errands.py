"""What the wearer can leave the conversation for, and come back from."""

from dataclasses import dataclass
from enum import Enum, auto


class Task(Enum):
    LESSONS = auto()
    TEACH_PHRASE = auto()
    TEACH_SIGN = auto()
    TEACH_LETTERS = auto()
    TEACH_NUMBERS = auto()
    CHECK_SIGNS = auto()
    SEE_SENSORS = auto()
    CHOOSE_CAMERA = auto()
    CHOOSE_GLOVE = auto()
    CHOOSE_HAND = auto()
    BIND_CONTROLS = auto()
    UNBIND_CONTROLS = auto()


@dataclass(frozen=True)
class Errand:
    task: Task
    text: str = ""  # the phrase or the sign to teach
