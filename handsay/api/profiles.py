"""A wearer's own takes, model and phrases."""

from collections.abc import Iterable
from pathlib import Path

from calibration import profile
from calibration.history import undoing
from calibration.history.actions import Action
from device.data.errors import HandsayError
from device.data.takes import Take
from handsay.api.arguments import recipe_of, takes_of
from handsay.api.models import Model
from handsay.app import models
from phrasebook.book import Phrasebook
from recognizer.recipe import Recipe


class Profile:
    """The one that `--profile NAME` picks. What is changed here can be undone, here or by `handsay undo`."""

    def __init__(self, name: str = "default") -> None:
        self._files = profile.Profile.named(name)

    def __repr__(self) -> str:
        return f"handsay.Profile({self._files.name!r})"

    @property
    def folder(self) -> Path:
        return self._files.folder

    def takes(self) -> list[Take]:
        return list(self._files.store.takes().values())

    def model(self) -> Model:
        if not (parts := self._files.load_model()):
            raise HandsayError(f"the profile {self._files.name} has no model yet")
        return Model(parts)

    def phrasebook(self) -> Phrasebook:
        """The book in use, with the wearer's own phrases added."""
        return self._files.phrasebook()

    def add_takes(self, takes: Take | Iterable[Take]) -> int:
        """Returns how many were not there already."""
        return len(Action(self._files, "add_takes").add_takes(takes_of(takes)))

    def train(self, recipe: Recipe | None = None, *, afresh: bool = False) -> Model:
        """As `handsay train`: on the profile's takes, and kept as its model."""
        return Model(models.train(self._files, (), None, None, afresh, recipe_of(recipe), iter).model)

    def history(self) -> list[str]:
        """What can be undone, oldest first."""
        return [str(entry) for entry in undoing.entries(self._files) if not entry.undone]

    def undo(self) -> str:
        """Returns what was undone."""
        return str(undoing.undo(self._files)[0])

    def redo(self) -> str:
        return str(undoing.redo(self._files)[0])
