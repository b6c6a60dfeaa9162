"""Keeps the former books' ways of signing for a model that was taught them, and recognises their exports."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from phrasebook.book import SHIPPED, Phrase, Phrasebook, Row, read_phrasebook
from phrasebook.notation import Pattern, expand
from phrasebook.renamed_ways import FORMER
from recognizer.base.model import BaseModel
from recognizer.models import AnyModel


def as_taught(book: Phrasebook, model: AnyModel) -> Phrasebook:
    """The book to recognise by: with each phrase's former ways after its present ones, if the model learned them."""
    if not any(phrase.former for phrase in book.phrases) or not _learned_former_books(model, book):
        return book
    return Phrasebook(tuple(map(_with_former_ways, book.phrases)))


def book_behind(name: str, rows: Sequence[Row]) -> Phrasebook:
    """The version of that shipped book which these rows were exported from, by which has more of their ways.

    Against the present book, an older export would seem to have deleted every newer phrase and way.
    """
    ways = {(row.replaces or row.phrase.text, way) for row in rows for way in row.phrase.patterns}
    books = [read_phrasebook(paths[name]) for paths in (SHIPPED, FORMER) if name in paths]
    closest = max(books, key=lambda book: len(ways.intersection(book.rows())))
    return closest if len(rows) > len(closest.phrases) / 2 else books[0]


def _with_former_ways(phrase: Phrase) -> Phrase:
    return replace(phrase.joined(Phrase(phrase.text, expand(phrase.former))), former=())


def _learned_former_books(model: AnyModel, book: Phrasebook) -> bool:
    """Judged by the sentences that taught the model, since the present books use most of the same signs."""
    if sentences := {tuple(label.split()) for label in model.trained_on.sentences if " " in label}:
        strangers = sentences.difference(way for _, way in book.rows())
        return bool(strangers) and not strangers.isdisjoint(_retired_ways())
    return not isinstance(model, BaseModel) and model.taught_signs.isdisjoint(_newer_signs())


@cache
def _retired_ways() -> set[Pattern]:
    return _ways_of(FORMER) - _ways_of(SHIPPED)


@cache
def _newer_signs() -> set[str]:
    return set[str]().union(*_ways_of(SHIPPED)).difference(*_ways_of(FORMER))


def _ways_of(books: Mapping[str, Path]) -> set[Pattern]:
    return {way for path in books.values() for _, way in read_phrasebook(path).rows()}
