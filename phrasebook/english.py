"""The words of a phrase's English, and how little the small ones say."""

import re
import unicodedata

from phrasebook.numbers import NUMBERS
from phrasebook.slots import SLOT

APOSTROPHES = re.compile("['`\N{RIGHT SINGLE QUOTATION MARK}]")
CONTRACTIONS = {
    r"\bcan'?t\b|\bcannot\b": "can not",
    r"\bwon'?t\b": "will not",
    r"n't\b|(?<=\bdo)nt\b": " not",
    r"'ll\b": " will",
    r"'(s|m|re|d|ve)\b": "",
}
CONTRACTION = re.compile("|".join(f"(?P<n{number}>{each})" for number, each in enumerate(CONTRACTIONS)))
IN_FULL = {f"n{number}": full for number, full in enumerate(CONTRACTIONS.values())}
SLOT_WORDS = {
    "amount": "one dollar",
    "count": "one",
    "time": "one",
    "date": "tomorrow",
    "room": "room",
    "body": "body",
    "medicine": "medicine",
}
NUMBER_WORDS = {str(number): sign.lower() for sign, number in NUMBERS.items()}
ASKING = "?"  # a word of every question
QUESTION_WORDS = frozenset({"who", "what", "when", "where", "why", "which", "how"})
PRONOUNS = "i me my mine we us our you your he him his she her it its they them their this that these those there"
SMALL_WORDS = {
    word: weight
    for weight, words in (
        (0.05, "a an the is are am was were be been being do does did of to"),
        (0.2, "and at as by for from in into on with about so just up out would could get got any some very really"),
        (0.3, f"{PRONOUNS} {ASKING}"),
        (0.5, "here have has had will please or but"),
    )
    for word in words.split()
}


def words_of(text: str) -> list[str]:
    """As they are typed, but for case, accents and punctuation. 9 1 1 is one word."""
    plain = re.sub(r"\{s\}|[\u0300-\u036f]", "", APOSTROPHES.sub("", unicodedata.normalize("NFKD", text)))
    return re.findall(r"[^\W_]+", re.sub(r"(?<=\b\d)[ -](?=\d\b)", "", plain).casefold())


def full_words(text: str) -> list[str]:
    """With contractions and small numbers written out, and a word in the place of each slot."""
    text = SLOT.sub(lambda slot: SLOT_WORDS.get(slot[1], ""), APOSTROPHES.sub("'", text)).casefold()
    text = CONTRACTION.sub(lambda short: IN_FULL[str(short.lastgroup)], text)
    return [NUMBER_WORDS.get(word, word) for word in words_of(text)]
