"""A wearer's files."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from calibration.corpus.database import WAIT_SECONDS
from calibration.corpus.store import TakeStore
from calibration.settings.preferences import PreferenceChange
from calibration.settings.stored import Settings, read_settings, write_settings
from calibration.staging import is_unsettled, settle
from device.data.durable import make_folder
from device.data.errors import HandsayError
from phrasebook.book import SHIPPED, Phrasebook, read_phrasebook
from phrasebook.own import overlaid, own_rows
from recognizer.model_file import load_model
from recognizer.models import AnyModel


def home() -> Path:
    return Path(os.environ.get("HANDSAY_HOME") or platformdirs.user_data_dir("handsay", appauthor=False))


@dataclass(frozen=True)
class Profile:
    folder: Path

    @classmethod
    def named(cls, name: str = "default") -> "Profile":
        """A change that a crash cut short is finished first."""
        if not re.fullmatch(r"\w[\w .-]{0,63}", name):
            raise HandsayError(f"{name!r} cannot name a profile: use up to 64 letters, digits, spaces and dashes")
        profile = cls(home() / "profiles" / name)
        if is_unsettled(profile.takes):
            with suppress(HandsayError, OSError), profile.locked():  # the next change will report any error
                pass
        return profile

    @classmethod
    def all(cls) -> list["Profile"]:
        return [cls(folder) for folder in sorted((home() / "profiles").glob("*")) if folder.is_dir()]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def model(self) -> Path:
        return self.folder / "signs.model"

    @property
    def starting_model(self) -> Path:
        """What the model knew from elsewhere, before it learned from the profile's takes."""
        return self.folder / "starting.model"

    @property
    def takes(self) -> Path:
        return self.folder / "takes.sqlite"

    @property
    def settings(self) -> Path:
        return self.folder / "settings.json"

    @property
    def phrases(self) -> Path:
        return self.folder / "phrases.csv"

    @property
    def habits(self) -> Path:
        return self.folder / "habits.npz"

    @property
    def notes(self) -> Path:
        return self.folder / "notes"

    @property
    def icons(self) -> Path:
        return self.folder / "icons"

    @property
    def studies(self) -> Path:
        return self.folder / "studies"

    @property
    def store(self) -> TakeStore:
        return TakeStore(self.takes)

    def load_model(self) -> AnyModel | None:
        return load_model(self.model) if self.model.exists() else None

    def load_settings(self) -> Settings:
        return read_settings(self.settings)

    def phrasebook(self, name: Path | str | None = None) -> Phrasebook:
        """A file as it is, or a shipped book with the wearer's own phrases added. By default, the book in use."""
        name = str(name or self.load_settings().preferences.book)
        if name not in SHIPPED:
            if not Path(name).exists():
                raise HandsayError(f"there is no phrasebook {name}: give a CSV file, or one of {', '.join(SHIPPED)}")
            return read_phrasebook(Path(name))
        return overlaid(read_phrasebook(SHIPPED[name]), own_rows(self.phrases))

    def update_settings(self, change: Callable[[Settings], Settings]) -> Settings:
        """The change is made to the file as it is now, so that it undoes nothing that another command has saved."""
        with self.locked():
            before = self.load_settings()
            if (after := change(before)) != before:
                make_folder(self.folder)
                write_settings(self.settings, after)
            return after

    def set_settings(self, **values: object) -> Settings:
        return self.update_settings(lambda settings: settings.changed(**values))

    def update_preferences(self, change: PreferenceChange) -> Settings:
        return self.update_settings(lambda settings: settings.changed(preferences=change(settings.preferences)))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held from reading a file to replacing it. The lock lies outside the folder, which a restore replaces."""
        from filelock import FileLock, Timeout

        make_folder(self.folder.parent)
        try:
            with FileLock(self.folder.with_name(f".{self.name}.lock"), WAIT_SECONDS):
                settle(self.takes)
                yield
        except Timeout:
            raise HandsayError(
                f"another program is keeping {self.folder} busy: try again when it has finished"
            ) from None
