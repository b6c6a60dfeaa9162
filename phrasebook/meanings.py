"""Which signs mean much the same: synonyms, pronouns, and any number."""

from functools import lru_cache
from itertools import chain
from pathlib import Path

from phrasebook.glossing import joined_letters, words_in
from phrasebook.notation import Pattern
from phrasebook.numbers import NUMBERS

NUMBER = "#"
PRONOUNS = frozenset({"ME", "YOU", "IT"})  # as meanings, so each includes its synonyms
LINES = (Path(__file__).parent / "books" / "synonyms.txt").read_text(encoding="utf-8").splitlines()
SYNONYMS = {
    tuple(each.split()): line.split(",")[0] for line in LINES if not line.startswith("#") for each in line.split(",")
} | {(sign,): NUMBER for sign in NUMBERS}


@lru_cache(maxsize=20_000)
def meanings(signs: Pattern) -> Pattern:
    """RENT HOW MUCH and RENT PRICE both mean RENT COST. A run of number signs is one number."""
    signs = tuple(chain.from_iterable(map(_parts, joined_letters(signs))))
    found: list[str] = []
    at = 0
    while at < len(signs):
        length = 2 if signs[at : at + 2] in SYNONYMS else 1
        meaning = SYNONYMS.get(signs[at : at + length], signs[at])
        if meaning != NUMBER or found[-1:] != [NUMBER]:
            found.append(meaning)
        at += length
    return tuple(found)


@lru_cache(maxsize=20_000)
def _parts(sign: str) -> Pattern:
    """DON'T-WANT is NOT WANT."""
    words = words_in(sign)
    return tuple(word.upper() for word in words if word != "do") if "not" in words else (sign,)
