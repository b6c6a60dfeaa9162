"""What every link does."""

from typing import Protocol

from device import DeviceError


class LinkLost(DeviceError):
    """The link could not be opened, or has gone."""


class Link(Protocol):
    def read(self) -> bytes:
        """Whatever has arrived, after waiting a moment if nothing has. Raises LinkLost."""

    def write(self, data: bytes) -> None:
        """Raises LinkLost."""

    def close(self) -> None:
        """Closing twice is harmless."""
