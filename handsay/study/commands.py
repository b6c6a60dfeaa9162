"""What a wizard asks of a sitting, and what they are told in return."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from device.data.validation import Section

Stage = Literal["waiting", "consent", "briefing", "task", "ratings", "debrief", "done", "left"]
Id = Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]
NO_SITTING = "No sitting is under way. Signs can still be corrected with `handsay study review`."


class Command(Section, frozen=True):
    """It names the turn that was on the wizard's screen, so it means the same however late or often it arrives."""

    id: Id
    do: Literal["answer", "answer_best", "gloss", "mark", "end_task"]
    participant: str
    stage: Stage
    task: str
    turn: int  # 0 outside a task, and before its first turn
    take: int  # tells a restarted take from the one before it
    at: float  # when it was given, by time.monotonic() on the study's computer
    text: str = ""  # an answer with none is "not understood"


@dataclass(frozen=True)
class Receipt:
    """`unkept` is for what took effect in a sitting that keeps no events."""

    outcome: Literal["stored", "unkept", "refused"]
    text: str  # the command's text as it was stored, or the reason for refusing it
    again: bool = False  # the page puts the text back on the line, for another try


class Refused(Exception):
    def __init__(self, reason: str, again: bool = False) -> None:
        self.receipt = Receipt("refused", reason, again)


class Inbox:
    """Passes each command on once. A repeat gets the receipt of the first. Any thread may call any method."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._receipts: dict[str, Future[Receipt]] = {}
        self._waiting: list[tuple[Command, Future[Receipt]]] = []
        self._wake: Callable[[], None] | None = None

    def open(self, wake: Callable[[], None]) -> None:
        """`wake` is called when there is something to take."""
        self._wake = wake

    def close(self) -> None:
        with self._lock:
            self._wake = None
        for _, receipt in self.take():
            receipt.set_result(Refused(NO_SITTING).receipt)

    def submit(self, command: Command) -> Future[Receipt]:
        with self._lock:
            if command.id not in self._receipts:
                receipt = self._receipts[command.id] = Future()
                if self._wake:
                    self._waiting.append((command, receipt))
                    self._wake()
                else:
                    receipt.set_result(Refused(NO_SITTING).receipt)
            return self._receipts[command.id]

    def take(self) -> list[tuple[Command, Future[Receipt]]]:
        """The caller must set each command's receipt."""
        with self._lock:
            taken, self._waiting = self._waiting, []
        return taken
