"""Threads that run beside the loop, and are started again if they fail."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

RESTART_SECONDS = 0.5


@dataclass(frozen=True)
class Trouble:
    """Something beside the loop failed. The wearer is told, whatever is on the screen."""

    message: str
    cause: str = ""  # for a log


def start_worker(
    part: str, work: Callable[[], None], post: Callable[[Trouble], None], closing: threading.Event
) -> threading.Thread:
    """It ends when `work` returns."""

    def run() -> None:
        while not closing.is_set():
            try:
                work()
                return
            except Exception as error:
                post(Trouble(f"The {part} failed: restarting", repr(error)))
                closing.wait(RESTART_SECONDS)

    thread = threading.Thread(target=run, name=part, daemon=True)
    thread.start()
    return thread
