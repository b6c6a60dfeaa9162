"""Writes to the profile beside the loop, so that a slow disk holds up no screen and a full one ends no conversation."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from calibration import CalibrationError
from device.workers import Trouble


class Saver:
    """Jobs run in the order given, and all are done by the time that it has closed."""

    def __init__(self, post: Callable[[Trouble], None]) -> None:
        self._post, self._worker = post, ThreadPoolExecutor(1, "saving")

    def save(self, what: str, job: Callable[[], object]) -> None:
        def guarded() -> None:
            try:
                job()
            except OSError as error:
                self._post(Trouble(f"Could not save {what}: {error.strerror}"))
            except CalibrationError as error:
                self._post(Trouble(f"Could not save {what}", str(error)))

        self._worker.submit(guarded)

    def close(self) -> None:
        self._worker.shutdown()
