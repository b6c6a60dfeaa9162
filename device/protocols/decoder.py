"""What every decoder does. Damaged input is a result to count, never an exception."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from device.source import Advice


@dataclass(frozen=True, slots=True)
class Sample:
    channels: tuple[str, ...]
    values: tuple[float, ...]
    device_time: float | None = None  # by the glove's own clock, in seconds, milliseconds or microseconds
    buttons: frozenset[str] = frozenset()  # those held down


@dataclass(frozen=True, slots=True)
class Discarded:
    """Something that should have been a sample. Banners and other chatter give no result at all."""

    reason: str


@dataclass(frozen=True, slots=True)
class Battery:
    share: float  # 0 is empty and 1 is full


Result = Sample | Discarded | Battery | Advice


class Decoder(ABC):
    """One connection's worth of a protocol. A glove that streams unasked needs only `feed`."""

    @abstractmethod
    def feed(self, chunk: bytes) -> list[Result]:
        """Whatever this chunk completes. How the stream is cut into chunks never changes the samples."""

    def end_packet(self) -> list[Result]:
        """What was just fed ended a Bluetooth LE notification."""
        return []

    def outgoing(self, now: float) -> bytes:
        """The handshake, poll or keep-alive that is due. Called after every read, and at least every 50 ms."""
        return b""

    def farewell(self) -> bytes:
        """What puts the glove back as it was found."""
        return b""
