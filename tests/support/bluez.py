"""A fake BlueZ on a private D-Bus, for the real bleak in this process or in its children.

It runs in a process of its own, so that the threads, descriptors and CPU time counted here are the host's.
"""

import multiprocessing
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.data import program


def remote(name):
    """An attribute of the object's counterpart in the other process."""
    return property(lambda self: self._ask("get", name), lambda self, value: self._ask("set", name, value))


class FakeBluez:
    powered = remote("powered")
    has_adapter = remote("has_adapter")

    def __enter__(self):
        daemon = program("dbus-daemon")
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="bluez"))
            self._lock, (self._pipe, theirs) = threading.Lock(), multiprocessing.Pipe()
            with theirs:
                command = [sys.executable, "-m", "tests.support.bluez_process", daemon, folder, str(theirs.fileno())]
                stack.enter_context(
                    subprocess.Popen(command, cwd=Path(__file__).parents[2], pass_fds=[theirs.fileno()])
                )
            stack.enter_context(self._pipe)  # closing it ends the process
            variable = "DBUS_SYSTEM_BUS_ADDRESS"
            stack.enter_context(pytest.MonkeyPatch.context()).setenv(variable, self._pipe.recv())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def add(self, name, address, profile="nus", battery=None, paired=False):
        """A device that is switched on. `battery` is in percent. The system connects a paired one by itself."""
        self._ask("add", name, address.upper(), profile, battery, paired)
        return Peripheral(self, address.upper())

    def crash(self):
        """BlueZ leaves the bus without a word to its clients."""
        self._ask("crash")

    def _ask(self, method, *arguments, address=None, wait=True):
        with self._lock:
            self._pipe.send((address, method, arguments, wait))
            return self._pipe.recv() if wait else None


class Peripheral:
    subscribed = remote("subscribed")
    connected = remote("connected")
    battery = remote("battery")
    connectable = remote("connectable")  # if not, it is heard but too faint to connect
    gives_socket = remote("gives_socket")  # if not, AcquireNotify is refused

    def __init__(self, bluez, address):
        self._bluez, self.address = bluez, address

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug(self):
        self._ask("plug")

    def unplug(self):
        self._ask("unplug")

    def write(self, data):
        self._ask("notify", [data[start : start + 20] for start in range(0, len(data), 20)], wait=False)

    def notify(self, packet):
        self._ask("notify", [packet], wait=False)

    def read(self, seconds=0.0):
        deadline = time.monotonic() + seconds
        while not (data := self._ask("take_written")) and time.monotonic() < deadline:
            time.sleep(0.005)
        return data

    def _ask(self, method, *arguments, wait=True):
        return self._bluez._ask(method, *arguments, address=self.address, wait=wait)
