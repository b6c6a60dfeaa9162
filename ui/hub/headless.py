"""No window: controls from standard input, and reports as JSON lines."""

import json
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Sequence

from device.controls.bindings import Control
from ui.conversation.messages import Replied, Report, Typed, report
from ui.hub.frontend import Input, Picture, Status

MAX_LINE_BYTES = 20_000
TOO_LONG = ""  # stands for such a line, since empty ones are left out
WITH_TEXT: dict[str, Callable[[str], Input]] = {"type": Typed, "reply": Replied}


def write_reports(reports: Iterable[Report]) -> None:
    for each in reports:
        print(json.dumps(each.fields), flush=True)


class StandardStreams:
    """At the end of the input it quits, once the work in hand is done."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, name="stdin", daemon=True)
        self._reader.start()

    def inputs(self, busy: bool) -> list[Input]:
        if not self._reader.is_alive() and self._lines.empty():
            return [] if busy else [Control.QUIT]
        inputs: list[Input] = []
        for line in (self._lines.get() for _ in range(self._lines.qsize())):
            word, _, text = line.partition(" ")
            if line == TOO_LONG:
                write_reports([report("error", message=f"a line of over {MAX_LINE_BYTES} bytes was left out")])
            elif word.lower() in WITH_TEXT:
                inputs.append(WITH_TEXT[word.lower()](text))
            elif line.lower() in list(Control):
                inputs.append(Control(line.lower()))
            else:
                write_reports(
                    [report("error", message=f"unknown control {line!r}: use {', '.join([*Control, *WITH_TEXT])}")]
                )
        return inputs

    def show(self, picture: Picture, status: Status) -> None:
        """There is no screen."""

    def tell(self, reports: Sequence[Report]) -> None:
        write_reports(reports)

    def _read(self) -> None:
        # Unbuffered: a thread that waits inside sys.stdin's buffer would abort the interpreter at exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
            while line := stdin.readline(MAX_LINE_BYTES):
                if _is_cut(line):
                    while _is_cut(stdin.readline(MAX_LINE_BYTES)):  # or its end could be taken for a control
                        pass
                    self._lines.put(TOO_LONG)
                elif word := line.decode(errors="replace").strip():
                    self._lines.put(word)


def _is_cut(line: bytes) -> bool:
    return len(line) == MAX_LINE_BYTES and not line.endswith(b"\n")
