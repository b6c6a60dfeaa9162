"""A phrasebook cut into lessons, with the signs that unlock the most useful phrases first."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from calibration.teaching.prompts import Prompter, Sentence
from device.data.takes import NOT_SIGNING, base_glosses
from phrasebook.book import MUST_ASK, QUICK, Phrase, Phrasebook
from phrasebook.notation import Pattern, expand
from phrasebook.slots import SIGNED_AS
from recognizer.grammars.graph import listed

TAKES_PER_SIGN = 4  # docs/accuracy.md has the curve that this comes from
SIGNS_A_LESSON = 16
COURSE_SIGNS, COURSE_MINUTES = 150, 45  # it ends at whichever comes first
FIRST_LESSON_PHRASES = 16
REST_TAKES = 2  # in each of the first lessons
LESSONS_WITH_REST = 3
USEFULNESS_HALVED_AT = 25  # a book lists its most useful phrases first
LEAST_USEFULNESS, TAGGED_WORTH = 0.1, 3
OPENING_PHRASES, OPENING_WORTH = 2, 10  # no conversation starts without them
OTHER_WAY_WORTH = 0.01  # against a phrase's usual way
# For estimates only: signing at an unhurried pace, and reading a prompt and pressing twice.
SECONDS_A_SIGN, SECONDS_A_PROMPT = 1.0, 3.5


@dataclass(frozen=True)
class Lesson:
    number: int
    signs: tuple[str, ...]  # new in this lesson
    unlocks: tuple[Phrase, ...]
    prompts: tuple[Sentence, ...]  # those still to be recorded
    optional: bool = False  # it comes after the course

    @property
    def title(self) -> str:
        return f"Lesson {self.number}" if self.number else "Quick start"

    @property
    def minutes(self) -> float:
        return sum(SECONDS_A_PROMPT + SECONDS_A_SIGN * len(prompt) for prompt in self.prompts) / 60


def lessons(
    book: Phrasebook, recorded: Mapping[Sentence, int], count: int = TAKES_PER_SIGN, further: bool = False
) -> Iterator[Lesson]:
    """The course, and with `further` the optional lessons that teach the rest of the book's signs.

    Which signs a lesson has depends on the book alone, so that a lesson left half done resumes as it was.
    """
    is_afresh = not recorded and count == TAKES_PER_SIGN
    afresh, minutes, optional = _planned(book, {}, TAKES_PER_SIGN), 0.0, False
    for lesson in _planned(book, recorded, count):
        if not optional:
            minutes += (lesson if is_afresh else next(afresh)).minutes
            optional = lesson.optional or minutes >= COURSE_MINUTES
        if optional and not further:
            return
        yield replace(lesson, optional=optional)


def _planned(book: Phrasebook, recorded: Mapping[Sentence, int], count: int) -> Iterator[Lesson]:
    done: Counter[Sentence] = Counter()
    for label, times in recorded.items():
        done[base_glosses(label)] += times
    known: set[str] = set()
    unlocked: set[str] = set()
    for number, (signs, optional) in enumerate(_sign_groups(book), start=1):
        known.update(signs)
        taught = book.taught(known)
        prompts = prompts_for(signs, taught, done, count)
        prompts += [(NOT_SIGNING,)] * (REST_TAKES * min(number, LESSONS_WITH_REST) - done[NOT_SIGNING,])
        done.update(prompts)
        unlocks = tuple(phrase for phrase in taught.phrases if phrase.text not in unlocked)
        unlocked.update(phrase.text for phrase in unlocks)
        yield Lesson(number, signs, unlocks, tuple(prompts), optional)


def prompts_for(
    signs: Collection[str], book: Phrasebook, recorded: Mapping[Sentence, int], count: int
) -> list[Sentence]:
    """Each sign once alone, and then in short phrases: a sign changes with its neighbours."""
    unrelated = set(signs).isdisjoint
    patterns = [pattern for phrase in book.phrases for pattern in phrase.patterns if not unrelated(pattern)]
    lone = [(sign,) for sign in signs if not any(sign in pattern for pattern in patterns)]
    graph = listed([*patterns, *lone])
    elsewhere = set(graph.signs).isdisjoint
    prompter = Prompter(graph, {label: times for label, times in recorded.items() if not elsewhere(label)})
    alone: list[Sentence] = [(sign,) for sign in signs if not recorded.get((sign,)) and prompter.counts[sign] < count]
    for prompt in alone:
        prompter.note(prompt)
    return [*alone, *prompter.until(dict.fromkeys(signs, count))]


def _sign_groups(book: Phrasebook) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each lesson's signs, and whether it is optional."""
    group: list[str] = []
    total, optional = 0, False
    for signs, unlocked in _teaching_order(book):
        total += len(signs)
        if total > COURSE_SIGNS and not optional:
            if group:
                yield tuple(group), False
            group, optional = [], True
        group += signs
        if len(group) >= SIGNS_A_LESSON and unlocked >= FIRST_LESSON_PHRASES:
            yield tuple(group), optional
            group = []
    if group:
        yield tuple(group), optional


def _wanted(book: Phrasebook) -> list[tuple[int, Pattern]]:
    """What to teach, with its phrase's place: each phrase's usual way at its shortest, and the signs for its slots.

    A later way may take fewer new signs, but it is often a makeshift for a model that lacks the right one.
    """
    wanted: list[tuple[int, Pattern]] = []
    slots = dict(SIGNED_AS)
    for place, phrase in enumerate(book.phrases):
        if phrase.patterns:
            usual = phrase.ways[0]
            wanted.append((place, min(expand((usual,)) if phrase.written else phrase.patterns[:1], key=len)))
            for kind in [kind for kind in slots if f"{{{kind}}}" in usual]:
                # Twice, since a value serves every phrase with that slot. So the numbers come early.
                wanted += [(place, value) for value in slots.pop(kind) * 2]
    return wanted


def _usefulness(place: int, phrase: Phrase) -> float:
    """The top of the book counts most, and so do its quick phrases and checklist, wherever they stand."""
    tagged = not phrase.tags.isdisjoint((QUICK, MUST_ASK))
    return (LEAST_USEFULNESS + 1 / (1 + place / USEFULNESS_HALVED_AT)) * (TAGGED_WORTH if tagged else 1)


def _teaching_order(book: Phrasebook) -> Iterator[tuple[list[str], int]]:
    """The new signs of one more way of signing at a time, and how many of the wanted ways can be signed by then."""
    wanted = _wanted(book)
    ways = [*wanted, *((place, way) for place, phrase in enumerate(book.phrases) for way in phrase.patterns)]
    if not ways:
        return
    distinct = [dict.fromkeys(way) for _, way in ways]
    way_of = np.repeat(np.arange(len(ways)), [len(way) for way in distinct])
    signs, sign_of = np.unique([sign for way in distinct for sign in way], return_inverse=True)
    usefulness = np.array([_usefulness(place, book.phrases[place]) for place, _ in ways])
    usefulness[len(wanted) :] *= OTHER_WAY_WORTH
    untaught = np.ones(len(signs), bool)
    missing = np.bincount(way_of)
    usefulness[:OPENING_PHRASES] *= OPENING_WORTH
    while untaught.any():
        spread = np.maximum(missing, 1) ** 2
        worth = usefulness / spread * (missing > 0)
        sign_worth = np.bincount(sign_of, worth[way_of]) * untaught
        gain = worth + np.bincount(way_of, sign_worth[sign_of]) / spread
        best = gain[: len(wanted) if missing[: len(wanted)].any() else None].argmax()
        new = [sign for sign in sign_of[way_of == best] if untaught[sign]]
        untaught[new] = False
        missing = np.bincount(way_of[untaught[sign_of]], minlength=len(ways))
        yield signs[new].tolist(), int((missing[: len(wanted)] == 0).sum())
