"""The real window on an X server of its own, and three wearers who work it with real pointer and key events."""

import json
import os
import queue
import subprocess
import sys
import time
from contextlib import contextmanager

from device.controls.bindings import BOUNCE_SECONDS
from tests.support.commands import Headless
from tests.support.data import program

THINKING_SECONDS = 1.2  # longer than any doubled press
PATIENCE_SECONDS = 90


@contextmanager
def desktop(size="640x480"):
    program("xdotool")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


class Seated(Headless):
    """They know only what the window shows. Each presses twice whenever they choose, as a shaky hand does."""

    before, after = (sys.executable, "-m", "tests.support.seen"), ()

    def __init__(self, display, *arguments, **environment):
        super().__init__(*arguments, DISPLAY=display, **environment)
        self._display = display
        self.expect("screen")

    def do(self, *words):
        subprocess.run(
            ["xdotool", *map(str, words)], env=os.environ | {"DISPLAY": self._display}, check=True, timeout=30
        )

    @property
    def screen(self):
        return next(each for each in reversed(self.seen) if each["event"] == "screen")

    @property
    def spoken(self):
        return [each["text"] for each in self.seen if each["event"] in ("speaking", "speech_failed")]

    def shows(self, *texts):
        """Waits for one of them, and says which."""
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while not (found := [text for text, *_ in self.screen["words"] if text in texts]):
            assert time.monotonic() < give_up_at, f"{texts} never came, after {self.screen}"
            self.expect("screen")
        return found[0]

    def expect(self, event, **fields):
        try:
            return super().expect(event, PATIENCE_SECONDS, **fields)
        except queue.Empty:
            raise AssertionError(f"no {event} came, after {self.seen[-4:]}") from None

    def look(self):
        """Takes a moment, and catches up with the window."""
        time.sleep(THINKING_SECONDS)
        while not self._lines.empty():
            self.seen.append(json.loads(self._lines.get()))


def _lit(screen):
    return [word for word in screen["words"] if word[-1]]


class ByMouse(Seated):
    def choose(self, label, clicks=2):
        self.shows(label)
        self.look()
        self._click(label, clicks)

    def write(self, text):
        self.look()
        for letter in text:
            self._click({" ": "Space"}.get(letter, letter), 1)

    def open_typing(self):
        self.choose("Type here to speak")

    def _click(self, label, clicks):
        places = [(y, x) for text, x, y, _ in self.screen["words"] if text == label]
        (y, x), (left, top) = max(places), self.screen["corner"]
        self.do("mousemove", left + x, top + y, "click", "--repeat", clicks, "--delay", 40, 1)


class Dialling(Seated):
    def choose(self, label, clicks=2):
        self.look()
        self._reach(label)
        self.do("key", "--delay", 120, *["Return"] * clicks)

    def _reach(self, label):
        for _ in range(200):
            if any(text == label and lit for text, _, _, lit in self.screen["words"]):
                return
            before = _lit(self.screen)
            self.turn()
            while _lit(self.expect("screen")) == before:
                pass
        raise AssertionError(f"{label} cannot be reached from {self.screen}")


class ByKeyboard(Dialling):
    def turn(self):
        self.do("sleep", 2 * BOUNCE_SECONDS, "key", "Down")

    def write(self, text):
        self.look()
        self.do("type", "--delay", 8, text)

    def open_typing(self):
        self.shows("Type here to speak")


class ByButtonAndDial(Dialling):
    """A shutter button, which sends Enter, and a ring with a wheel."""

    def turn(self):
        self.do("click", "--delay", 1, 5)

    def write(self, text):
        for letter in text:
            self.choose(letter, clicks=1)

    def open_typing(self):
        self.choose("Menu")
        self.choose("Type anything")
