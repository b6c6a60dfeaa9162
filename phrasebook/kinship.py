"""Finds, among the words of a book, those that mean much the same as another."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from phrasebook.english import ASKING, PRONOUNS, QUESTION_WORDS, SMALL_WORDS
from phrasebook.glossing import POINTING, words_in
from phrasebook.lexicon import NearWords, forms_of
from phrasebook.meanings import SYNONYMS
from phrasebook.polarity import DENIED, NEGATIVES, PLAIN_NEGATIVES, WITHOUT

SENSES = Path(__file__).parent / "books" / "senses.txt"
INFLECTED, SYNONYM, SENSE, HINT = 0.97, 0.85, 0.7, 0.55
# The table of near words is not used for these, since an embedding puts each close to all others of its kind.
CLOSED = frozenset({*SMALL_WORDS, *QUESTION_WORDS, *PLAIN_NEGATIVES, WITHOUT, "yes", POINTING})

Words = tuple[str, ...]


@cache
def _listed_kin() -> dict[Words, dict[str, float]]:
    """What the table of words cannot know: how signs are used, and that one negative is as good as another."""
    lines: defaultdict[str, list[Words]] = defaultdict(list)
    for signs, meaning in SYNONYMS.items():
        lines[meaning].append(words_in("-".join(signs)))
    kin: defaultdict[Words, dict[str, float]] = defaultdict(dict)
    for sense in SENSES.read_text(encoding="utf-8").splitlines()[1:]:
        sign, _, others = sense.partition(":")
        meant, _, hinted = others.partition(";")
        kin[words_in(sign)] = dict.fromkeys(hinted.split(), HINT) | dict.fromkeys(meant.split(), SENSE)
    lines[WITHOUT] = [(word,) for word in (*NEGATIVES, WITHOUT)]
    for line in lines.values():
        for words in line:
            kin[words] |= {word: SYNONYM for other in line for word in other if len(other) == 1 or other[0] == "how"}
    for word, denied in DENIED.items():
        kin[word,][denied] = SYNONYM
    for word in QUESTION_WORDS:
        kin[word,][ASKING] = 1.0
    kin["911",] = {"emergency": SYNONYM, "ambulance": SENSE, "police": SENSE, "help": SENSE}
    kin[POINTING,] = dict.fromkeys(PRONOUNS.split(), SENSE)
    return dict(kin)


class Kinship:
    """Two words are kin if one is a form, a synonym, a listed sense or a near word of the other."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(words):
            for form in forms_of(word):
                self._having[form].append(number)
        self._listed, self._near = _listed_kin(), NearWords(self._having.keys() - CLOSED)

    def of(self, words: Words, whole: Words = ()) -> dict[int, float]:
        """The numbers of the book's words that are kin to `words`, each with a strength up to 1.

        If `words` are part of a compound sign, `whole` is all of its words.
        """
        kin = [self._listed.get(whole, {}), {"".join(whole): INFLECTED} if whole else {}]  # HOW-MUCH, GIRL+FRIEND
        for word in words:
            kin.append(dict.fromkeys(forms_of(word), INFLECTED))
            kin += [self._listed.get((form,), {}) for form in forms_of(word)]
            if word not in CLOSED:
                kin.append(self._near.of(word))
        found: dict[int, float] = {}
        for strengths in kin:
            for other in strengths.keys() & self._having.keys():
                for number in self._having[other]:
                    strength = 1.0 if self._words[number] in words else strengths[other]
                    found[number] = max(found.get(number, 0), strength)
        return found
