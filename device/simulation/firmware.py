"""What every simulated glove's firmware does: it speaks the real bytes, with no I/O and no clock of its own."""

from typing import Protocol


class Firmware(Protocol):
    """Made freshly powered on, from a function that gives the hand's poses (see `motion`) at given times."""

    def receive(self, data: bytes, now: float) -> None:
        """Bytes from the host."""

    def transmit(self, now: float) -> list[bytes]:
        """All that has fallen due since the last call. Over Bluetooth LE, each item is one notification."""
