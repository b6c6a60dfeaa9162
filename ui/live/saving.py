"""Writes to the profile beside the loop, so that a slow disk holds up no screen and a full one ends no conversation."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from calibration.profile import Profile
from calibration.settings.preferences import PreferenceChange, Preferences
from device.data.errors import HandsayError
from device.workers import Trouble
from phrasebook.book import SHIPPED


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
            except HandsayError as error:
                self._post(Trouble(f"Could not save {what}", str(error)))

        self._worker.submit(guarded)

    def close(self) -> None:
        self._worker.shutdown()


class PreferencesFile:
    """The saved preferences, which other commands may change during a conversation. With no profile, none are kept."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile
        self._seen: tuple[int, int] | None = None

    def keep(self, change: PreferenceChange) -> None:
        def lasting(before: Preferences) -> Preferences:
            """A book that was given as a file is not saved as the wearer's choice."""
            after = change(before)
            return after if after.book in SHIPPED else after.changed(book=before.book)

        if self._profile:
            self._profile.update_preferences(lasting)

    def if_changed(self) -> Preferences | None:
        with suppress(HandsayError, OSError):
            if self._profile:
                facts = self._profile.settings.stat()
                before, self._seen = self._seen, (facts.st_ino, facts.st_mtime_ns)
                return self._profile.load_settings().preferences if self._seen != before else None
        return None
