"""What the conversation knows, is told and asks for, when it learns a phrase from the take just made."""

from collections.abc import Mapping
from dataclasses import dataclass

from phrasebook.book import Phrasebook
from phrasebook.notation import Pattern


@dataclass(frozen=True)
class Learning:
    heard: Pattern | None = None  # the signs read in the last take, while it can still be learned from
    undoable: str = ""  # the phrase that was learned last


@dataclass(frozen=True)
class Learn:
    """The last take is these signs, and means this text."""

    text: str
    signs: Pattern
    new_way: bool  # the book does not list these signs for this phrase


@dataclass(frozen=True)
class Unlearn:
    text: str


@dataclass(frozen=True)
class LearningDone:
    """It is on disk, and the next take will be read with it. With a `problem`, nothing was changed."""

    asked: Learn | Unlearn
    problem: str = ""


@dataclass(frozen=True, eq=False)
class SignsChanged:
    """The model or the books have changed. These are the fields of `World` that follow from them."""

    books: Mapping[str, Phrasebook]
    signing_books: frozenset[str]
    signs: frozenset[str]
    can_spell: bool
