"""Reads Linux input devices on a thread, as they come and go. Elsewhere it finds none."""

import os
import selectors
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from device.controls.evdev_records import RecordDecoder
from device.source import ButtonPressed, Post
from device.workers import start_worker

RESCAN_SECONDS = 0.5
GRAB = 0x40044590  # EVIOCGRAB
CONTOUR_VENDOR, BLUETOOTH_BUS = "0b33", "0005"
KEY_Q = 16


@dataclass(frozen=True)
class InputDevice:
    path: Path
    identity: str  # stays the same when it returns under another event number
    shuttle: bool
    has_letters: bool
    bluetooth: bool


def input_devices() -> list[InputDevice]:
    root = Path(os.environ.get("HANDSAY_INPUT_ROOT", "/"))  # tests lay out a /sys and a /dev of their own
    devices = []
    for entry in sorted(root.glob("sys/class/input/event*")):
        with suppress(OSError, ValueError, IndexError):  # it left while being read
            name, unique, vendor, bus, keys = (
                (entry / "device" / fact).read_text(errors="replace").strip()
                for fact in ("name", "uniq", "id/vendor", "id/bustype", "capabilities/key")
            )
            has_letters = bool(int(keys.split()[-1], 16) >> KEY_Q & 1)
            path, identity = root / "dev/input" / entry.name, f"{name} {unique}".strip()
            devices.append(InputDevice(path, identity, vendor == CONTOUR_VENDOR, has_letters, bus == BLUETOOTH_BUS))
    return devices


def device_of(control: str) -> str:
    return control.rpartition(": ")[0]


class EvdevReader:
    """Only devices with a `bound` control are opened. None opens all, for the wearer to bind one."""

    def __init__(self, bound: Collection[str] | None, post: Post) -> None:
        self._bound, self._post = bound, post
        self._closing = threading.Event()
        wanted = sys.platform == "linux" and (bound is None or bound)
        self._thread = start_worker("wrist controls", self._run, post, self._closing) if wanted else None

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        with selectors.DefaultSelector() as selector:
            try:
                while not self._closing.is_set():
                    self._open_new(selector)
                    self._read_until(selector, time.monotonic() + RESCAN_SECONDS)
            finally:
                for key in list(selector.get_map().values()):
                    os.close(key.fd)

    def _open_new(self, selector: selectors.BaseSelector) -> None:
        opened = {key.data[0] for key in selector.get_map().values()}
        for device in input_devices():
            controls = [control for control in self._bound or () if device_of(control) == device.identity]
            if device not in opened and (controls or self._bound is None):
                with suppress(OSError):  # `handsay doctor` tells of missing permission
                    descriptor = os.open(device.path, os.O_RDONLY | os.O_NONBLOCK)
                    selector.register(descriptor, selectors.EVENT_READ, (device, RecordDecoder(device.shuttle)))
                    if _should_grab(device, controls):
                        import fcntl

                        fcntl.ioctl(descriptor, GRAB, 1)

    def _read_until(self, selector: selectors.BaseSelector, deadline: float) -> None:
        while time.monotonic() < deadline and not self._closing.is_set():
            for key, _ in selector.select(timeout=0.1):
                self._read(selector, key)

    def _read(self, selector: selectors.BaseSelector, key: selectors.SelectorKey) -> None:
        device, decoder = key.data
        try:
            data = os.read(key.fd, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            selector.unregister(key.fd)
            os.close(key.fd)
        for name in decoder.feed(data):
            self._post(ButtonPressed(f"{device.identity}: {name}"))


def _should_grab(device: InputDevice, controls: list[str]) -> bool:
    """So that the desktop does not turn the speech down. Never a wired keyboard, which the user may still need."""
    changes_volume = any(control.endswith(("volume up", "volume down", "mute")) for control in controls)
    return changes_volume and (device.bluetooth or not device.has_letters)
