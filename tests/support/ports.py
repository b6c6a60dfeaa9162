"""A serial port that can be plugged and unplugged: a pty behind a symlink."""

import os
import select
import termios
import time
import tty
from contextlib import suppress


class Port:
    def __init__(self, path):
        self.path, self._ends = path, None
        self.plug()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug(self):
        self._ends = os.openpty()
        tty.setraw(self._ends[1])
        self.path.symlink_to(os.ttyname(self._ends[1]))

    def unplug(self):
        if self._ends:
            self.path.unlink()
            for end in self._ends:
                os.close(end)
            self._ends = None

    def write(self, data):
        while data:
            data = data[os.write(self._ends[0], data) :]

    def notify(self, data):
        """As a real port does, it drops what nobody is reading."""
        with suppress(OSError):  # unplugged meanwhile
            if (ends := self._ends) and select.select([], [ends[0]], [], 0)[1]:
                os.write(ends[0], data)

    def runs_at(self, baud):
        return termios.tcgetattr(self._ends[1])[4] == getattr(termios, f"B{baud}")

    def read(self, seconds=0.0):
        return os.read(self._ends[0], 4096) if select.select([self._ends[0]], [], [], seconds)[0] else b""

    def play(self, frames):
        """As lines of numbers, in real time."""
        start = time.monotonic() - frames.times[0]
        for moment, values in zip(frames.times, frames.values, strict=True):
            time.sleep(max(0, start + moment - time.monotonic()))
            self.write(",".join(f"{value:g}" for value in values).encode() + b"\r\n")
