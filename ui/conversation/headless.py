"""The conversation without a window: controls from standard input or a script, events as JSON lines."""

import json
import queue
import sys
import threading
from collections import deque
from collections.abc import Iterable

from ui.conversation.events import Control, Report, report
from ui.conversation.loop import Scene
from ui.conversation.state import Phase

MAX_LINE_BYTES = 1000


def write_reports(reports: Iterable[Report]) -> None:
    for each in reports:
        print(json.dumps(each.fields), flush=True)


class StandardStreams:
    """At the end of the input, it lets any speech finish and then quits."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, name="stdin", daemon=True)
        self._reader.start()

    def controls(self, scene: Scene) -> list[Control]:
        if not self._reader.is_alive() and self._lines.empty():
            return [] if scene.state.phase in (Phase.DECODING, Phase.SPEAKING) else [Control.QUIT]
        controls = []
        for word in (self._lines.get() for _ in range(self._lines.qsize())):
            try:
                controls.append(Control(word))
            except ValueError:
                write_reports([report("error", message=f"unknown control {word!r}: use {', '.join(Control)}")])
        return controls

    def show(self, scene: Scene, reports: list[Report]) -> None:
        write_reports(reports)

    def _read(self) -> None:
        # Unbuffered: a thread that waits inside sys.stdin's buffer would abort the interpreter at exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
            while line := stdin.readline(MAX_LINE_BYTES):
                if word := line.decode(errors="replace").strip().lower():
                    self._lines.put(word)


class Script:
    """Plays a wearer who has the simulated signer make some phrases, and picks the first offered each time."""

    def __init__(self, turns: int) -> None:
        self._turns_left = turns
        self._due: deque[Control] = deque()

    def controls(self, scene: Scene) -> list[Control]:
        return [self._due.popleft()] if self._due else []

    def show(self, scene: Scene, reports: list[Report]) -> None:
        write_reports(reports)
        for event in (each.fields["event"] for each in reports):
            if event == "performed":
                self._due.append(Control.PRESS)
            elif event == "choices":
                self._due.append(Control.SELECT)
            elif event in ("link", "ready", "speech_failed"):
                self._due.append(Control.PRESS if self._turns_left else Control.QUIT)
                self._turns_left -= 1
