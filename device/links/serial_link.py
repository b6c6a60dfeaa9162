"""A serial port, over USB or Bluetooth Classic."""

import errno
import sys
from contextlib import suppress

import serial

from device.links.link import LinkLost

READ_WAIT_SECONDS = 0.05
# An unplug raises any of these. SerialException is an OSError.
if sys.platform == "win32":
    FAULTS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    FAULTS = (OSError, termios.error)


class SerialLink:
    packets = False
    kind = ""
    battery: float | None = None

    def __init__(self, port: str, baud: int) -> None:
        self._name = port
        try:
            self._port = serial.Serial(port, baud, timeout=READ_WAIT_SECONDS, write_timeout=1, exclusive=True)
        except (*FAULTS, ValueError) as error:
            raise LinkLost(_why_not_open(port, error)) from None

    def read(self) -> list[bytes]:
        try:
            first = self._port.read(1)
            return [first + self._port.read(self._port.in_waiting)] if first else []
        except FAULTS:
            raise LinkLost(f"{self._name} was unplugged") from None

    def write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except FAULTS:
            raise LinkLost(f"{self._name} was unplugged") from None

    def close(self) -> None:
        with suppress(*FAULTS):
            self._port.close()


def _why_not_open(port: str, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT:
            return f"the serial port {port} does not exist: is the glove plugged in?"
        case errno.EACCES | errno.EPERM:
            return f"no permission to open {port}: run `sudo usermod -aG dialout $USER`, then log in again"
        case errno.EBUSY | errno.EAGAIN:
            return f"{port} is busy: close the other program that uses it, such as a serial monitor"
    return f"cannot open the serial port {port}: {error}"
