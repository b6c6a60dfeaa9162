"""What bleak's Linux backend leaves undone. All use of bleak's private parts is here; elsewhere it does nothing."""

import asyncio
import logging
import os
import sys
import threading
from typing import Any

from bleak import BleakClient
from bleak.backends.device import BLEDevice

logging.getLogger("dbus_fast").addHandler(logging.NullHandler())  # or its warnings go to the terminal
_version_lock = threading.Lock()


def check_version(runner: asyncio.Runner) -> None:
    """bleak checks once, in a way that hangs all later connections if it is cancelled or shared between loops."""
    if sys.platform == "linux":
        from bleak.backends.bluezdbus.version import BlueZFeatures

        with _version_lock:
            if not BlueZFeatures.checked_bluez_version:
                runner.run(BlueZFeatures.check_bluez_version())


def close_manager() -> None:
    """bleak opens a D-Bus connection for each event loop, and leaves it open when the loop ends."""
    if sys.platform == "linux":
        from bleak.backends.bluezdbus.manager import _global_instances

        manager = _global_instances.pop(asyncio.get_running_loop(), None)
        if manager and manager._bus:
            manager._bus._finalize(None)


def notification_sockets(client: BleakClient) -> dict[str, int]:
    """A live view: a socket leaves it when BlueZ hangs up, which is the only sign that BlueZ has crashed."""
    return getattr(client._backend, "_notification_fds", {})


def close_sockets(client: BleakClient) -> None:
    sockets = notification_sockets(client)
    while sockets:
        _, descriptor = sockets.popitem()
        asyncio.get_running_loop().remove_reader(descriptor)
        os.close(descriptor)


def held_by_system(device: BLEDevice) -> bool:
    properties = device.details["props"] if sys.platform == "linux" else {}
    return bool(properties.get("Paired") and properties.get("Connected"))


def disown(client: BleakClient) -> None:
    """Make `disconnect` free only what is ours. On Linux it would also cut the system off from the device."""
    backend: Any = client._backend
    backend._on_disconnected()
