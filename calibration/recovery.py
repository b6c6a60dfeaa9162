"""Opens a profile for a conversation, whatever state its files are in. The device may have no terminal to mend them."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from calibration.history.actions import Action
from calibration.profile import Profile
from calibration.settings.stored import Settings, salvaged_settings, write_settings
from calibration.teaching.learning import Learned
from device.data.durable import unused_name
from device.data.errors import DamagedFile, HandsayError
from device.data.messages import counted
from device.workers import Trouble
from phrasebook.book import SHIPPED, Mistake, Phrasebook, Row, read_phrasebook
from phrasebook.own import overlaid, own_rows
from recognizer.adaptation.lasting import LastingAdaptation
from recognizer.model import Model
from recognizer.models import AnyModel

DAMAGED = "damaged"

Loaded = TypeVar("Loaded")


class Recovery:
    """Each method returns whatever can still be read, and adds a message for the wearer to `troubles`."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.troubles: list[Trouble] = []

    @cached_property
    def settings(self) -> Settings:
        path = self.profile.settings
        try:
            return self.profile.load_settings()
        except DamagedFile as error:
            self.report("Your settings file was damaged. Some settings may be back to their defaults", error)
            settings = salvaged_settings(path)
            with suppress(OSError):
                shutil.copy(path, unused_name(path, DAMAGED))
                write_settings(path, settings)
            return settings
        except (HandsayError, OSError) as error:
            self.report("Your settings cannot be opened. The defaults are in use", error)
            return Settings()

    @cached_property
    def books(self) -> dict[str, Phrasebook]:
        """The shipped books, with the wearer's own rows. A faulty row is skipped, but stays in its file."""
        rows, books = self._own_rows(), {name: read_phrasebook(path) for name, path in SHIPPED.items()}
        for name, book in books.items():
            try:
                books[name] = overlaid(book, rows)
            except HandsayError as error:
                self.report(f"You have hidden every phrase of the {name} book, so it is shown whole", error)
        return books

    def model(self) -> AnyModel | None:
        told = "Your signs cannot be read. You can still pick or type a phrase"
        return self._loaded(self.profile.load_model, self.profile.model, told)

    def adaptation(self, model: Model) -> LastingAdaptation | None:
        path, told = self.profile.habits, "What was learned from your choices cannot be read. Your signs still work"
        loaded = self._loaded(lambda: LastingAdaptation(model, path), path, told)
        return loaded or (None if path.exists() else LastingAdaptation(model, path))

    def from_takes(self, read: Callable[[], Loaded]) -> Loaded | None:
        path = self.profile.takes
        was_there = path.exists()
        loaded = self._loaded(read, path, "Your recorded takes cannot be read. Your signs still work")
        if was_there and not path.exists():
            self._keep_signs_without_takes()
        return loaded

    def report(self, message: str, cause: Exception) -> None:
        if all(message != each.message for each in self.troubles):
            self.troubles.append(Trouble(message, str(cause)))

    def _own_rows(self) -> list[Row]:
        path, mistakes = self.profile.phrases, list[Mistake]()
        try:
            rows = own_rows(path, mistakes)
        except (HandsayError, OSError) as error:
            self.report("Your own phrases cannot be read. The other phrases still work", error)
            return []
        if mistakes:
            rows_are = f"{counted(len(mistakes), 'row')} of your own phrases"
            self.report(f"Left out {rows_are}. The first mistake is on line {mistakes[0].line}", mistakes[0])
        return rows

    def _loaded(self, load: Callable[[], Loaded], path: Path, told: str) -> Loaded | None:
        """A damaged file is moved aside. One that is newer, busy or locked away is left as it is."""
        try:
            return load()
        except (HandsayError, OSError) as error:
            self.report(told, error)
            if isinstance(error, DamagedFile):
                with suppress(OSError):
                    aside = path.replace(unused_name(path, DAMAGED))
                    path.with_name(f"{path.name}-journal").replace(aside.with_name(f"{aside.name}-journal"))
            return None

    def _keep_signs_without_takes(self) -> None:
        """Only the model is left of those takes, so the next lesson must add to it instead of training afresh."""
        with suppress(HandsayError, OSError):
            if model := self.profile.load_model():
                with Action(self.profile, "setting damaged takes aside").change() as change:
                    Learned.from_elsewhere(model).keep(change)
