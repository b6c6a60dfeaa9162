"""From the names that a user gives to the things that they name."""

from collections.abc import Callable, Collection, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from calibration.profile import Profile
from calibration.teaching.learning import own_takes
from device.data.errors import HandsayError
from device.data.messages import some
from device.data.takes import Take
from recognizer.base.model import load_base_model
from recognizer.grammars.graph import SignGraph, free, single
from recognizer.model_file import load_model
from recognizer.models import AnyModel, bigram_of, for_grammars, in_any_order

BASE_MODEL = "asl"

GrammarChoice = SignGraph | str | PathLike[str] | None  # a JSGF file, or "free", "single", "ngram" or "letters"
ProgressBars = Callable[[str], Callable[[Collection[Any]], Iterator[Any]]]  # from a label to what wraps a long loop


def no_bars(label: str) -> Callable[[Collection[Any]], Iterator[Any]]:
    return iter


def takes_in(profile: Profile, tables: Sequence[Path]) -> list[Take]:
    """Those of the tables, or with none, the profile's own."""
    if not tables:
        return list(own_takes(profile).values())
    from calibration.exchange.tables import read_tables

    return read_tables(tables)


def model_named(path: Path) -> AnyModel:
    return load_base_model() if names_base_model(path) else load_model(path)


def names_base_model(path: Path) -> bool:
    """A user's own file of that name comes first."""
    return str(path).lower() == BASE_MODEL and not path.is_file()


def model_at(profile: Profile, path: Path | None, with_landmarks: bool = False) -> AnyModel:
    """By default the profile's. Where there are hand landmarks, the base model stands in if it has none."""
    if path:
        return model_named(path)
    return load_base_model() if with_landmarks and not profile.model.exists() else load_model(profile.model)


def grammar_named(name: GrammarChoice, known_signs: Collection[str]) -> Callable[[AnyModel], SignGraph | None]:
    match name:
        case None:
            return lambda _: None
        case SignGraph():
            if unknown := set(name.signs).difference(known_signs):
                raise HandsayError(f"the grammar has signs that were not taught: {some(sorted(unknown))}")
            return lambda model: name.only(for_grammars(model))
        case "free":
            return lambda model: free(in_any_order(model))
        case "single":
            return lambda model: single(model.signs)
        case "letters":
            return lambda _: None  # the translator is told to spell
        case "ngram":
            return bigram_of
    if not Path(name).is_file():
        raise HandsayError(f"the grammar {name} is not free, single, ngram, letters or a JSGF file that exists")
    from phrasebook.grammar_file import read_jsgf

    graph = read_jsgf(Path(name), known_signs)
    return lambda model: graph.only(for_grammars(model))
