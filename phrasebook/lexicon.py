"""Which English words mean much the same, from a table that `training/word_table.py` worked out."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

TABLE = Path(__file__).parent / "books" / "words.npz"


class _Table:
    def __init__(self) -> None:
        with np.load(TABLE) as arrays:
            self.near, self.strengths = arrays["near"], arrays["strengths"]
            self.words, forms = (arrays[name].tobytes().decode().split("\n") for name in ("words", "forms"))
        self.numbers = dict(zip(self.words, range(len(self.words)), strict=True))
        self.forms = dict(line.split(" ", 1) for line in forms)


_table = cache(_Table)  # most commands never need it


def stem(word: str) -> str:
    """Rough, but the same for include, includes, included and including."""
    return re.sub(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$", "", word)


def is_word(word: str) -> bool:
    return word in _table().numbers or word in _table().forms


def common_words() -> list[str]:
    """The commonest first. Plurals and other forms come a little after their plain words."""
    table = _table()
    places = {
        form: 2 * table.numbers.get(plain.split()[0], len(table.words)) + 1 for form, plain in table.forms.items()
    }
    return sorted(ranks := places | table.numbers, key=ranks.__getitem__)


@lru_cache(maxsize=20_000)
def forms_of(word: str) -> tuple[str, ...]:
    """The word and what it may be a form of: "left" is also "leave"."""
    plain = _table().forms.get(word, "").split() if is_word(word) else [word.removesuffix("s"), stem(word)]
    return tuple(dict.fromkeys(filter(None, [word, *plain])))


class NearWords:
    """Finds the words that are near in meaning to a given one, among a fixed set."""

    def __init__(self, among: Iterable[str]) -> None:
        numbers = _table().numbers
        self._is_among = np.zeros(len(numbers), bool)
        self._is_among[[numbers[word] for word in among if word in numbers]] = True

    def of(self, word: str) -> dict[str, float]:
        """They come in their plain forms, with strengths below 1. Opposites are never among them."""
        table, found = _table(), dict[str, float]()
        for row in (table.numbers[form] for form in forms_of(word) if form in table.numbers):
            kept = self._is_among[table.near[row]]
            for number, percent in zip(
                table.near[row][kept].tolist(), table.strengths[row][kept].tolist(), strict=True
            ):
                if percent > 100 * found.get(table.words[number], 0):
                    found[table.words[number]] = percent / 100
        return found
