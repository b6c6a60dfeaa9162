"""Finds serial ports, and knows a USB device again when it comes back under another port's name."""

from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports

from device.links.link import LinkLost

USB = "usb:"
MAINBOARD = ("/dev/ttyS", "/dev/ttyAMA")


@dataclass(frozen=True)
class SerialPort:
    path: str
    description: str
    identity: str  # usb:VENDOR:PRODUCT:SERIAL, usb:VENDOR:PRODUCT:@SOCKET without a serial number, or else the path


def serial_ports() -> list[SerialPort]:
    """USB and Bluetooth ports.

    A mainboard's own are left out: most lead nowhere, and a Raspberry Pi's carries its console or its Bluetooth chip.
    """
    ports = []
    for port in sorted(list_ports.comports()):
        if port.vid is not None:
            identity = f"{USB}{port.vid:04x}:{port.pid:04x}:{port.serial_number or f'@{port.location}'}"
            ports.append(SerialPort(port.device, port.description, identity))
        elif not port.device.startswith(MAINBOARD):
            ports.append(SerialPort(port.device, port.description, port.device))
    return ports


def identity_of(path: str) -> str:
    real = str(Path(path).resolve())
    return next((port.identity for port in serial_ports() if port.path in (path, real)), path)


def path_of(identity: str) -> str:
    if not identity.startswith(USB):
        return identity
    ports = serial_ports()
    model, moved, _ = identity.partition("@")
    found = [port for port in ports if port.identity == identity]
    found = found or [port for port in ports if moved and port.identity.startswith(model + moved)]
    if len(found) > 1:
        raise LinkLost(f"several devices look like the glove ({identity}): pick it again with `handsay devices`")
    if not found:
        raise LinkLost(f"the glove ({identity}) is not plugged in")
    return found[0].path
