"""Letters and digits are ordinary signs, named A to Z and ZERO to NINE."""

from collections.abc import Collection
from string import ascii_uppercase

LETTERS = tuple(ascii_uppercase)
DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")
ENOUGH_LETTERS = 20


def letters_among(signs: Collection[str]) -> list[str]:
    return [letter for letter in LETTERS if letter in signs]


def has_alphabet(signs: Collection[str]) -> bool:
    return len(letters_among(signs)) >= ENOUGH_LETTERS
