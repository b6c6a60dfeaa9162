"""What every source of frames does. Times are those of `time.monotonic`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable


@dataclass(frozen=True)
class LinkChanged:
    up: bool
    reason: str = ""
    silent: bool = False  # it is open, and has only stopped sending

    @property
    def is_lost(self) -> bool:
        """It is down, and not merely starting."""
        return not self.up and self != CONNECTING


CONNECTING = LinkChanged(up=False, reason="connecting")


@dataclass(frozen=True)
class Performing:
    """A stand-in for the wearer began these signs, or, with none, has finished."""

    signs: str


@dataclass(frozen=True)
class Advice:
    """What the wearer should know or do about a sensor. It is shown until the next advice on the same subject."""

    subject: str
    message: str  # empty to withdraw it


FINGER_RANGE, VALUE_COUNT, RATE, AS_TAUGHT = "finger range", "value count", "rate", "as taught"  # subjects


@dataclass(frozen=True)
class Dropped:
    count: int
    missed: bool = False  # told by a gap in the glove's clock, and not by damaged bytes


@dataclass(frozen=True)
class BatteryChanged:
    owner: str
    share: float | None  # None when it is not running on one


@dataclass(frozen=True)
class ButtonPressed:
    control: str  # "device: button"


SourceEvent = object  # Frames, one of the above, or what a camera or a fused source adds
Post = Callable[[SourceEvent], None]


class FrameSource(Protocol):
    def start(self, post: Post) -> None:
        """Begin posting events, from a thread of its own."""

    def close(self) -> None:
        """Stop that thread. Closing twice is harmless."""


@runtime_checkable
class Cued(Protocol):
    """A stand-in for the wearer."""

    def cue(self, signs: Sequence[str] = (), again: bool = False) -> None:
        """A take of these signs begins now: the next one, or the same one again."""
