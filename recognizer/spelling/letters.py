"""Letters are ordinary signs, named A to Z."""

from collections.abc import Collection
from string import ascii_uppercase

from recognizer.model import Model

LETTERS = tuple(ascii_uppercase)
ENOUGH_LETTERS = 20


def taught_letters(model: Model) -> list[str]:
    return [letter for letter in LETTERS if letter in model.taught_signs]


def has_alphabet(signs: Collection[str]) -> bool:
    return sum(letter in signs for letter in LETTERS) >= ENOUGH_LETTERS
