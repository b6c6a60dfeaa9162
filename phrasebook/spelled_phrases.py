"""A reading that holds spelled words, made into what the ranker compares with a book's phrases."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from phrasebook.lookup import Spelled
from phrasebook.notation import Pattern
from recognizer.decoding import SPELLED_WORD, Span
from recognizer.search.viterbi import Hypothesis

NEXT_WORD_SHORTFALL = 0.1  # as a rival's, in cosine: of each word after the one that fits best
TELLING_DIGITS = 2  # of a number, which would otherwise outweigh the phrase around it

Rivals = Sequence[Mapping[str, float]]


def with_words(signs: Pattern, words: Iterable[Pattern]) -> Pattern:
    """Each SPELLED_WORD gives way to the next of these."""
    following = iter(words)
    return tuple(chain.from_iterable(next(following, ()) if sign == SPELLED_WORD else (sign,) for sign in signs))


def as_signed(readings: Sequence[Hypothesis], spelled: Sequence[Spelled]) -> list[Hypothesis]:
    """With each letter or digit as a sign of its own. The words' other spellings come after the best reading."""
    best, words = readings[0], [word.signs for word in spelled]
    respelled = [
        Hypothesis(
            with_words(best.signs, [*words[:at], other.signs, *words[at + 1 :]]),
            best.score + other.score - word.stretch.letters[0].score,
        )
        for at, word in enumerate(spelled)
        for other in word.stretch.letters[not word.is_number :]
    ]
    whole = [Hypothesis(with_words(each.signs, words), each.score) for each in readings]
    return [whole[0], *sorted([*respelled, *whole[1:]], key=lambda each: -each.score)]


def as_meant(readings: Sequence[Hypothesis], spelled: Sequence[Spelled]) -> list[Hypothesis]:
    """With each word as the book's gloss for it, and also left out, as a name that fills a slot would be."""
    meant = [word.meant for word in spelled]
    numbers = [word.meant if word.is_number else () for word in spelled]
    ways = (Hypothesis(with_words(each.signs, words), each.score) for words in (meant, numbers) for each in readings)
    letters_alone = Hypothesis((spelled[0].letters[0],), readings[0].score)
    return list(dict.fromkeys(each for each in ways if each.signs)) or [letters_alone]


def rivals_as_meant(signs: Pattern, rivals: Rivals, spelled: Sequence[Spelled]) -> Rivals:
    words, places = iter(spelled), list[Mapping[str, float]]()
    for sign, own in zip(signs, rivals, strict=True):
        if sign != SPELLED_WORD:
            places.append(own)
        elif (word := next(words)).is_number:
            places += [{digit: 0.0} for digit in word.number[:TELLING_DIGITS]]
        elif word.glosses:
            places.append({gloss: at * NEXT_WORD_SHORTFALL for at, gloss in enumerate(word.glosses)})
    return places


def spans_as_signed(signs: Pattern, spans: Sequence[Span], spelled: Sequence[Spelled]) -> list[Span]:
    words, found = iter(spelled), list[Span]()
    for sign, span in zip(signs, spans, strict=True):
        found += (word := next(words)).stretch.fit.spans(word.signs) if sign == SPELLED_WORD else [span]
    return found
