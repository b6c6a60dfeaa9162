"""Which way of signing a phrase a take may hold, when the wearer has said what it meant."""

from collections.abc import Collection
from dataclasses import replace

from rapidfuzz.distance import Indel

from device.data.takes import NOT_SIGNING, gloss_of
from phrasebook.book import Phrase, Phrasebook
from phrasebook.notation import Pattern
from phrasebook.signed_values import signed_values
from phrasebook.slots import Draft, Part


def likely_ways(phrase: Phrase, said: Draft, heard: Pattern, known: Collection[str]) -> list[Pattern]:
    """The likeliest first. `said` has the values that its slots were given, and `heard` is what was recognised."""

    def unlikeness(way: Pattern) -> float:
        """A known sign would have been heard. An unknown one may have been heard as any other, or not at all."""
        familiar = [sign for sign in way if sign in known]
        shared = Indel.similarity(familiar, list(heard)) // 2
        return (len(familiar) - shared) + max(len(heard) - shared - (len(way) - len(familiar)), 0) / 2

    def agrees(way: Pattern) -> bool:
        values = signed_values(Draft.of(phrase.text).open_slots, way)
        return all(Part(value.text, value.slot) in said.parts for value in values)

    ways = list(filter(agrees, phrase.patterns))
    # What is heard counts only if it has something of a way. Otherwise it is chance, and the usual way is likeliest.
    return sorted(ways, key=unlikeness) if any(sign in way for way in ways for sign in heard) else ways


def as_one_sign(text: str) -> Pattern:
    """Nothing if the text has no words to name it by."""
    return () if (name := gloss_of(text)) in ("", NOT_SIGNING) else (name,)


def with_whole_signs(book: Phrasebook, taught: Collection[str]) -> Phrasebook:
    """Adds a way to each phrase that the wearer has taught as one sign, which a book read from a file would lack."""

    def completed(phrase: Phrase) -> Phrase:
        way = as_one_sign(phrase.text)
        return phrase.joined(replace(phrase, patterns=(way,), written=())) if way and way[0] in names else phrase

    names = set(taught)
    return Phrasebook(tuple(map(completed, book.phrases)))
