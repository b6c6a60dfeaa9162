"""All that the conversation remembers."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from device.gloves.source import LinkChanged
from device.speech.synthesiser import VoiceChanged

CONNECTING = LinkChanged(up=False, reason="connecting")


class Phase(Enum):
    READY = auto()
    SIGNING = auto()
    DECODING = auto()
    CHOOSING = auto()
    SPEAKING = auto()
    UNSPOKEN = auto()  # speech failed, and the phrase is up to be shown instead


@dataclass(frozen=True)
class State:
    phase: Phase = Phase.READY
    since: float = 0.0  # when the phase began or, in SPEAKING, the sound
    turn: int = 0  # counts takes and utterances, so that a worker's late answer is known for what it is
    link: LinkChanged = CONNECTING
    voice: VoiceChanged | None = None
    stopped_at: float = -inf  # the press that last ended signing
    notice: str = ""  # what went wrong last

    signs: tuple[str, ...] = ()
    rows: tuple[str | None, ...] = ()  # None is "none of these"
    highlighted: int = 0
    rejected: bool = False

    text: str = ""  # the phrase chosen last
    speech_seconds: float | None = None  # None until the sound starts
    outcome: str = ""  # what became of that phrase
    again_highlighted: bool = False
