"""Where the running study and the wizard's console meet. Any thread may call any method."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from handsay.study.commands import Inbox, Stage
from handsay.study.finder import Finder, Offer
from phrasebook.book import Phrasebook

PICTURES = ("hat", "face", "hud")


@dataclass(frozen=True)
class Snapshot:
    """All that the console shows, but for the pictures. Times are those of time.monotonic()."""

    stage: Stage = "waiting"
    closed: bool = False  # the program is ending, so this snapshot is the last
    participant: str = ""
    simulated: bool = False
    hotkeys: Sequence[Offer] = ()
    kept: Mapping[str, bool] | None = None  # by the kind of data, once consent has been asked
    trouble: str = ""  # why the record is not being written

    task: str = ""
    task_text: str = ""
    task_number: int = 0
    task_count: int = 0
    condition: str = ""
    source: str = ""
    turns_done: int = 0
    turns_wanted: int = 0  # 0 if it goes on until the wizard ends it

    turn: int = 0  # the task's latest, by its number in the record
    take: int = 0  # changes at each start or restart
    phase: Literal["ready", "signing", "waiting", "answered", "choosing", "speaking"] = "ready"
    started_at: float | None = None  # None between turns
    stopped_at: float | None = None
    answer: str | None = None  # the wizard's answer to this take; empty for "not understood"
    shadow: Sequence[Offer] = ()
    shadow_fault: str = ""  # why the recognizer could not read this take
    performing: str = ""  # the simulated participant's signs
    wanted: str = ""  # and what they mean by them

    turns: Sequence[Mapping[str, object]] = ()  # the latest, as they stand on disk
    marks: Sequence[Mapping[str, object]] = ()


class ConsoleState:
    def __init__(self, book: Phrasebook) -> None:
        self.book, self.finder, self.inbox = book, Finder(book), Inbox()
        self.snapshot = Snapshot()
        self._lock = threading.Lock()
        self._pictures: dict[str, bytes] = {}
        self._watchers: list[Callable[[], None]] = []

    def begin_sitting(self, **facts: Any) -> None:
        """Clears everything about the last participant."""
        self.update(**vars(Snapshot(stage="consent", take=self.snapshot.take, **facts)))

    def update(self, **changes: Any) -> None:
        with self._lock:
            self.snapshot = replace(self.snapshot, **changes)
        for watcher in list(self._watchers):
            watcher()

    def watch(self, watcher: Callable[[], None]) -> None:
        """`watcher` is called after each change, on the thread that made it, and must not block."""
        self._watchers.append(watcher)

    def picture(self, name: str) -> bytes | None:
        """The newest JPEG of one of PICTURES."""
        return self._pictures.get(name)

    def show(self, name: str, jpeg: bytes) -> None:
        self._pictures[name] = jpeg
