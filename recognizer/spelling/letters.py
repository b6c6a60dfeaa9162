"""Letters are ordinary signs, named A to Z."""

from string import ascii_uppercase

from recognizer.model import Model

LETTERS = tuple(ascii_uppercase)
ENOUGH_LETTERS = 20


def taught_letters(model: Model) -> list[str]:
    return [letter for letter in LETTERS if letter in model.signs]


def can_spell(model: Model) -> bool:
    return len(taught_letters(model)) >= ENOUGH_LETTERS


def only_spells(model: Model) -> bool:
    return model.signs.issubset(LETTERS)
