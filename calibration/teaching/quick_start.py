"""A glove's first five minutes: the commonest signs, and those from which it best predicts all the others."""

from collections.abc import Mapping
from dataclasses import replace

from calibration.teaching.lessons import REST_TAKES, SECONDS_A_PROMPT, SECONDS_A_SIGN, Lesson, lessons, prompts_for
from calibration.teaching.prompts import Sentence
from device.data.takes import NOT_SIGNING
from phrasebook.book import Phrasebook
from recognizer.borrowing.choosing import most_telling
from recognizer.parts.shipped import shipped_parts

MINUTES = 5
TAKES_OF_COMMON_SIGNS = 2  # once alone and once in a phrase
LEAST_SIGNS = 60  # of a book that the base model knows: fewer are soon taught one by one


def quick_start(book: Phrasebook, recorded: Mapping[Sentence, int]) -> Lesson | None:
    """It comes before lesson 1, as lesson 0. None once as many signs have been recorded, by whatever means."""
    shipped = book.signs.intersection(shipped_parts().signs)
    if len(shipped) < LEAST_SIGNS:
        return None
    first = next(lessons(book, {}, further=True))

    def common(recorded: Mapping[Sentence, int]) -> tuple[Sentence, ...]:
        prompts = prompts_for(first.signs, book.taught(first.signs), recorded, TAKES_OF_COMMON_SIGNS)
        return (*prompts, *[(NOT_SIGNING,)] * (REST_TAKES - recorded.get((NOT_SIGNING,), 0)))

    spare_seconds = 60 * (MINUTES - replace(first, prompts=common({})).minutes)
    telling = most_telling(shipped, first.signs, int(spare_seconds // (SECONDS_A_PROMPT + SECONDS_A_SIGN)))
    signs, done = (*first.signs, *telling), {sign for label in recorded for sign in label}
    prompts = (*common(recorded), *((sign,) for sign in telling if sign not in done))
    if not prompts or len(done) > len(signs):
        return None
    return Lesson(0, signs, book.taught({*shipped, *signs}).phrases, prompts)
