"""Phrases, and ranking them without a model."""

from functools import lru_cache
from pathlib import Path

from device.data.errors import HandsayError
from handsay.api.arguments import Signs, signs_of
from handsay.api.files import FileName, contents_of, path_of
from phrasebook import book
from phrasebook.book import SHIPPED, Phrase, Phrasebook
from phrasebook.ranking import closest

PhrasebookChoice = Phrasebook | FileName


def read_phrasebook(name: FileName = "apartment") -> Phrasebook:
    """A shipped book by its name, or a CSV file."""
    path = SHIPPED.get(str(name)) or path_of(name)
    if not path.is_file():
        raise HandsayError(f"the phrasebook {name} is not {', '.join(SHIPPED)} or a file that exists")
    return _parsed(path, contents_of(path, book.MAX_BYTES))


@lru_cache(maxsize=2)  # a loop over takes names the same file each time
def _parsed(path: Path, _contents: bytes) -> Phrasebook:
    return book.read_phrasebook(path)


def rank_phrases(signs: Signs, phrasebook: PhrasebookChoice = "apartment") -> list[Phrase]:
    """All of the book's phrases, the closest to those signs first."""
    return closest(book_of(phrasebook), signs_of(signs))


def book_of(choice: PhrasebookChoice) -> Phrasebook:
    return choice if isinstance(choice, Phrasebook) else read_phrasebook(choice)
