"""A serial port, over USB or Bluetooth Classic."""

import errno
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

import serial

from device.links.link import LinkLost

READ_WAIT_SECONDS = 0.05
BOOT_SECONDS = 5.0  # opening a port resets many boards
LOW_LINES_SECONDS = 1.5  # a board that is let out of reset prints its boot text well within this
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
        self._silent_since: float | None = time.monotonic()  # None once it has sent anything

    def read(self) -> list[bytes]:
        try:
            first = self._port.read(1)
            chunks = [first + self._port.read(self._port.in_waiting)] if first else []
        except FAULTS:
            raise LinkLost(f"{self._name} was unplugged") from None
        if chunks:
            self._silent_since = None
        elif self._silent_since is not None:
            self._try_low_lines(time.monotonic() - self._silent_since)
        return chunks

    def write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except FAULTS:
            raise LinkLost(f"{self._name} was unplugged") from None

    def close(self) -> None:
        with suppress(*FAULTS):
            self._port.close()

    def _try_low_lines(self, silent_seconds: float) -> None:
        """Lowers DTR and RTS for a moment if the board has not spoken yet.

        pyserial raises both, which holds an ESP32-CAM in reset. They cannot just stay low: native USB boards need DTR.
        """
        high = not BOOT_SECONDS < silent_seconds < BOOT_SECONDS + LOW_LINES_SECONDS
        if high != self._port.dtr:
            with suppress(*FAULTS):  # not every port has them
                self._port.dtr = high  # first, or an ESP32 would leave reset for its bootloader
                self._port.rts = high


def _why_not_open(port: str, error: Exception) -> str:
    # On Windows pyserial gives no errno, only the system's error within its message, and a port in use is denied.
    windows = re.search(r"(FileNotFound|Permission)Error\(", str(error))
    number = {"FileNotFound": errno.ENOENT, "Permission": errno.EBUSY}[windows[1]] if windows else None
    match getattr(error, "errno", None) or number:
        case errno.ENOENT:
            return f"the serial port {port} does not exist: is the glove plugged in? (`handsay devices` finds its port)"
        case errno.EACCES | errno.EPERM:
            return f"no permission to open {port}: run `sudo usermod -aG dialout $USER`, then log in again"
        case errno.EBUSY | errno.EAGAIN:
            return f"{port} is busy: close the other program that uses it, such as a serial monitor"
    if Path(port).is_file() or Path(port).is_dir():
        return f"{port} is not a serial port: `handsay devices` finds the glove's"
    return f"cannot open the serial port {port}: {error}"
