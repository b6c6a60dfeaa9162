"""Where a wearer's files live."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from calibration import CalibrationError


def _profiles() -> Path:
    return Path(os.environ.get("HANDSAY_HOME") or platformdirs.user_data_dir("handsay", appauthor=False)) / "profiles"


@dataclass(frozen=True)
class Profile:
    folder: Path

    @classmethod
    def named(cls, name: str) -> "Profile":
        if not re.fullmatch(r"\w[\w .-]{0,63}", name):
            raise CalibrationError(f"{name!r} cannot name a profile: use up to 64 letters, digits, spaces and dashes")
        return cls(_profiles() / name)

    @classmethod
    def all(cls) -> list["Profile"]:
        return [cls(folder) for folder in sorted(_profiles().glob("*")) if folder.is_dir()]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def model(self) -> Path:
        return self.folder / "signs.model"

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
    def previous(self) -> "Profile":
        """The model and the phrases as they were before the last lesson."""
        return Profile(self.folder / "previous")

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
