"""All that the conversation remembers."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from device.gloves.source import LinkChanged
from device.speech.synthesiser import VoiceChanged
from ui.rig.front import CONNECTING

SAY_AGAIN, START_AGAIN, CHECK_FIT, QUIT = "Say again", "Start again", "Check fit", "Quit"


class Phase(Enum):
    READY = auto()
    SIGNING = auto()
    BROKEN = auto()  # the link failed during the take
    DECODING = auto()
    CHOOSING = auto()
    SPEAKING = auto()
    UNSPOKEN = auto()  # speech failed, and the phrase is up to be shown instead
    ENDED = auto()


@dataclass(frozen=True)
class State:
    phase: Phase = Phase.READY
    since: float = 0.0  # when the phase began or, in SPEAKING, the sound
    turn: int = 0  # counts takes and utterances, so that a worker's late answer is known for what it is
    link: LinkChanged = CONNECTING
    voice: VoiceChanged | None = None
    pressed_at: float = -inf  # the last press that a bounce or a double must not follow up
    notice: str = ""  # what went wrong last

    signs: tuple[str, ...] = ()
    rows: tuple[str | None, ...] = ()  # None is "none of these"
    highlighted: int = 0
    rejected: bool = False

    text: str = ""  # the phrase chosen last
    speech_seconds: float | None = None  # None until the sound starts
    outcome: str = ""  # what became of that phrase

    extras: tuple[str, ...] = ()  # CHECK_FIT if the model is calibrated, and QUIT for a wearer with no keyboard
    offer: str | None = None  # the one of `offers` that the dial has reached

    @property
    def offers(self) -> tuple[str, ...]:
        """What the dial reaches outside the list, so that it and one button can do everything."""
        if self.phase is Phase.READY:
            return (SAY_AGAIN,) * bool(self.text) + self.extras
        return {Phase.SIGNING: (START_AGAIN,), Phase.UNSPOKEN: (SAY_AGAIN,)}.get(self.phase, ())
