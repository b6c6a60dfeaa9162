"""From a link's name to the open link."""

import threading

from device.links.link import Link
from device.links.serial_link import SerialLink
from device.links.serial_ports import path_of


def open_link(
    source: str, baud: int, cancelled: threading.Event | None = None, notify_uuid: str = "", write_uuid: str = ""
) -> Link:
    """`source` is serial:PORT or ble:NAME-OR-ADDRESS."""
    kind, _, target = source.partition(":")
    if kind == "serial":
        return SerialLink(path_of(target), baud)
    from device.links.ble_link import BleLink  # bleak is slow to import

    return BleLink(target, notify_uuid or None, write_uuid or None, cancelled)
