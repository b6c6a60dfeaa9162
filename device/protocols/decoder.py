"""What a decoder gives back. Damaged input is a result to count, never an exception."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Sample:
    channels: tuple[str, ...]
    values: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Discarded:
    reason: str


class Decoder(Protocol):
    def feed(self, chunk: bytes) -> list[Sample | Discarded]:
        """Whatever this chunk completes. How the stream is cut into chunks never changes the results."""
