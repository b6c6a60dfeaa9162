"""What to record for a phrase, a sign or a variant of the wearer's own."""

from dataclasses import dataclass
from itertools import count as numbers
from string import ascii_uppercase

from calibration.history.actions import Change
from calibration.teaching.lessons import TAKES_PER_SIGN, prompts_for
from calibration.teaching.prompts import Sentence
from device.data.errors import HandsayError
from device.data.takes import NOT_SIGNING, POSE_PREFIX, VARIANT_MARK, gloss_of, glosses
from phrasebook.book import Phrasebook
from phrasebook.numbers import NUMBERS
from phrasebook.own import check_keepable
from phrasebook.slots import MONTHS, WEEKDAYS
from recognizer.base.model import BaseModel
from recognizer.decoding import SPELLED_WORD
from recognizer.models import AnyModel, in_any_order, without_predicted

# Between them they hold every letter, and some doubled ones.
PRACTICE_WORDS = ("QUIZ", "JUMP", "WAVY", "BOXES", "FIGHT", "CLERK", "DONNA", "HILL")


@dataclass(frozen=True)
class TeachingPlan:
    signs: Sentence
    text: str  # the phrase to add, if any
    prompts: list[Sentence]  # none if every sign is known
    quickly: bool = True  # added to the model, and not by training afresh

    def keep_phrase(self, change: Change) -> None:
        if self.text:
            change.add_phrases([(self.text, self.signs)])
            change.mark_taught(self.text)


def plan_alphabet(count: int | None, model: AnyModel | None) -> TeachingPlan:
    """Each letter alone, and then in words, since letters run into each other. The base model needs no words."""
    if isinstance(model, BaseModel):
        return TeachingPlan(tuple(ascii_uppercase), "", [*map(tuple, ascii_uppercase)] * (count or 1))
    prompts = [*map(tuple, ascii_uppercase), *map(tuple, PRACTICE_WORDS * (count or 1))]
    return TeachingPlan(tuple(ascii_uppercase), "", prompts, quickly=False)


def plan_numbers(count: int | None, model: AnyModel | None) -> TeachingPlan:
    """The numbers, weekdays and months that the model lacks. Where it can spell, it reads the months that way."""
    known = without_predicted(model) if model else frozenset()
    spelled = MONTHS if model and SPELLED_WORD in in_any_order(model) else ()
    wanted = [*NUMBERS, *(name.upper() for name in (*WEEKDAYS, *MONTHS) if name not in spelled)]
    signs = tuple(sign for sign in wanted if sign not in known)
    return TeachingPlan(signs, "", [(sign,) for sign in signs * (count or _takes_needed(model))])


def plan_teaching(
    typed_signs: str, text: str | None, variant: bool, count: int | None, model: AnyModel | None, book: Phrasebook
) -> TeachingPlan:
    text = " ".join((text or "").split())
    signs = glosses(typed_signs or gloss_of(text))
    if not signs:
        raise HandsayError('name the signs to teach, or give --text "The phrase to speak"')
    if reserved := [
        sign for sign in signs if sign == NOT_SIGNING or VARIANT_MARK in sign or sign.startswith(POSE_PREFIX)
    ]:
        raise HandsayError(f"{reserved[0]} cannot be the name of a sign")
    known = without_predicted(model) if model else frozenset()
    if variant and not known.issuperset(signs):
        raise HandsayError(f"{min(set(signs) - known)} is not taught yet, so it needs no --variant")
    if text:
        check_keepable(text, signs)
        book = Phrasebook.of([(text, signs), *book.rows()])
    wanted = [sign for sign in dict.fromkeys(signs) if variant or not text or sign not in known]
    prompts = prompts_for(wanted, book.taught({*known, *signs}), {}, count or _takes_needed(model)) if wanted else []
    if model and variant:
        names = {sign: (f"{sign}{VARIANT_MARK}{number}" for number in numbers(2)) for sign in wanted}
        free_names = {
            sign: next(name for name in each if name not in model.variant_names) for sign, each in names.items()
        }
        prompts = [tuple(free_names.get(sign, sign) for sign in prompt) for prompt in prompts]
    return TeachingPlan(signs, text, prompts)


def _takes_needed(model: AnyModel | None) -> int:
    return 1 if isinstance(model, BaseModel) else TAKES_PER_SIGN
