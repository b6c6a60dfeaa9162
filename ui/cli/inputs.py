"""From a command's arguments to the things that they name."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from calibration import CalibrationError
from calibration.corpus.store import TakeStore
from calibration.profile import Profile
from calibration.teaching.learning import keep, marked
from device.takes import Take
from phrasebook.book import SHIPPED, Phrasebook, read_phrasebook
from phrasebook.own import overlaid
from recognizer import RecognizerError
from recognizer.grammars.graph import SignGraph, free, single
from recognizer.grammars.ngram import bigram
from recognizer.model import Model
from recognizer.model_file import load_model, save_model
from ui.cli.output import progress

if TYPE_CHECKING:
    from device.camera.tracker import Tracker
    from device.camera.view import Mounting


def profile() -> Profile:
    return Profile.named(click.get_current_context().meta.get("profile", "default"))


def takes(data: Sequence[Path]) -> list[Take]:
    if data:
        from calibration.exchange.tables import read_tables

        return read_tables(data)
    if own := TakeStore(profile().takes).takes():
        return list(own.values())
    raise CalibrationError(
        f"the profile {profile().name} has no takes yet: name a takes table, or `handsay import` one"
    )


def model(path: Path | None) -> Model:
    return load_model(path or profile().model)


def model_if_any() -> Model | None:
    return model(None) if profile().model.exists() else None


def simulated_model(of_book: Phrasebook) -> Model:
    from calibration.teaching import simulated

    return simulated.simulated_model(of_book, progress("Teaching the simulated signs"))


def keep_model(trained: Model, path: Path | None, own_takes_only: bool) -> Path:
    if path:
        save_model(trained, path)
        return path
    learned = [record.id for record in TakeStore(profile().takes).records()] if own_takes_only else [0]
    keep(profile(), marked(trained, learned, own_takes_only))
    return profile().model


def camera_tracker() -> tuple[Callable[[], "Tracker"], "Mounting"]:
    """By the colour of the wearer's glove if that was calibrated, and otherwise by landmarks."""
    from ui.settings.stored import load_settings

    camera = load_settings(profile()).camera
    return camera.new_tracker, camera.mounting


def book_name() -> str:
    """The shipped book in use."""
    from ui.settings.stored import load_settings

    return load_settings(profile()).preferences.book


def book(path: Path | None) -> Phrasebook:
    """A file as it is, or a shipped book under the wearer's own phrases."""
    name = str(path or book_name())
    return (
        overlaid(read_phrasebook(SHIPPED[name]), profile().phrases) if name in SHIPPED else read_phrasebook(Path(name))
    )


def grammar(name: str | None, known_signs: Collection[str]) -> Callable[[Model], SignGraph | None]:
    match name:
        case None:
            return lambda _: None
        case "free":
            return lambda model: free(model.signs)
        case "single":
            return lambda model: single(model.signs)
        case "letters":
            return lambda _: None  # the translator is told to spell
        case "ngram":
            return lambda model: bigram(model.trained_on.sentences, model.signs)
    if not Path(name).is_file():
        raise RecognizerError(f"the grammar {name} is not free, single, ngram, letters or a JSGF file that exists")
    from phrasebook.grammar_file import read_jsgf

    graph = read_jsgf(Path(name), known_signs)
    return lambda model: graph.only(model.signs)
