"""The English words in a gloss, whether a model's or in the notation of linguists (ASLLRP)."""

import re
from functools import lru_cache
from itertools import groupby

from phrasebook.english import ASKING, full_words

POINTING = "ix"  # stands for any pronoun
CLASSIFIERS = ("cl", "bcl", "bpcl", "dcl", "icl", "lcl", "pcl", "scl")  # each shows a kind of action or shape
CLASSIFIER = re.compile(rf"(?P<kind>{'|'.join(CLASSIFIERS).upper()})\b.*")
GESTURE = re.compile(r'PART:.*|\d?".*"')
POINTS = re.compile(r"(IX|POSS|SELF)(-(?P<person>[123])P\b.*|[-:_].*)?")
PERSONS = {"1": "me", "2": "you"}
MARKS = re.compile(r"^\(\w+\)|\b(FS|NS|NAT)-|#|_\d+|\[\d+\]|-(PL|CONTINUATIVE|RECIPROCAL|DISTRIBUTIVE|ARC)\b|:.*")
LETTERED = re.compile(r"[A-Z](-[A-Z])+")
NAMED = {"QM": ASKING, "QMWG": ASKING, "DO-DO": "what", "FOR-FOR": "why"}


@lru_cache(maxsize=20_000)
def words_in(gloss: str) -> tuple[str, ...]:
    """HEAR/LISTEN has both words, fs-JOHN has john, TEACH+AGENT has teacher and KNOW+NEG has know and not."""
    if LETTERED.fullmatch(gloss):
        gloss = gloss.replace("-", "")
    if point := POINTS.fullmatch(gloss):
        return (PERSONS.get(point["person"], POINTING),)
    if classifier := CLASSIFIER.fullmatch(gloss):
        return (classifier["kind"].lower(),)
    if GESTURE.fullmatch(gloss):
        return ()
    if (plain := MARKS.sub("", gloss)) in NAMED:
        return (NAMED[plain],)
    plain = re.sub(r"E?\+AGENT\b", "ER", re.sub(r"[-+]NEG\b", "+NOT", plain))
    return tuple(dict.fromkeys(full_words(plain)))


def is_spelled(gloss: str) -> bool:
    """Whether the gloss is marked as fingerspelled. Such a word is often cut short."""
    return gloss.startswith(("FS-", "#"))


def letter_runs(signs: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The signs one by one, but with those that spell a word together. Two letters may be the words I and A."""
    runs: list[tuple[str, ...]] = []
    for is_letter, run in groupby(signs, lambda sign: len(sign) == 1 and "A" <= sign <= "Z"):
        several = tuple(run)
        runs += [several] if is_letter and len(several) > 2 else zip(several)
    return runs


def joined_letters(signs: tuple[str, ...]) -> tuple[str, ...]:
    """G Y M and G-Y-M are both GYM."""
    if not any(len(sign) == 1 or sign[1:2] == "-" for sign in signs):  # nearly every way of a book
        return signs
    joined = map("".join, letter_runs(signs))
    return tuple(sign.replace("-", "") if LETTERED.fullmatch(sign) else sign for sign in joined)
