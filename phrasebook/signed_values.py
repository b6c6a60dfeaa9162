"""What a take's signs and spelled words put in a phrase's slots. The wearer sees each value before it is said."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from phrasebook.lookup import MEDICINE_NAMES, Spelled
from phrasebook.numbers import NUMBERS, digits_of, runs_in
from phrasebook.slots import KINDS, MONTHS, NAMED_BY, dollars, on_date

ORDINALS = {"FIRST": "1", "SECOND": "2", "THIRD": "3"}
MONTH_SIGNS = {month.upper(): number for number, month in enumerate(MONTHS, 1)}
HALVES = {"MORNING": "AM", "AFTERNOON": "PM", "EVENING": "PM", "NIGHT": "PM"}
HOURS = {"NOON": "noon", "MIDNIGHT": "midnight"}
PHONE_DIGITS, LONGEST_AMOUNT, LONGEST_COUNT = (7, 10, 11), 7, 4
FILLING_SIGNS = {  # those that a wearer may use for a slot, though no pattern has them
    **dict.fromkeys(("amount", "count", "my_budget", "my_phone"), NUMBERS.keys()),
    "time": {*NUMBERS, *HALVES, *HOURS},
    "date": {*NUMBERS, *ORDINALS, *MONTH_SIGNS, *NAMED_BY["date"]},
}


class Value(NamedTuple):
    slot: str
    text: str
    digits: str = ""  # if a number was signed for it
    spelled: Spelled | None = None


def signed_values(
    slots: Sequence[str], signs: Sequence[str], spelled: Sequence[Spelled] = (), own_words: Sequence[str] = ()
) -> list[Value]:
    """Each number and each spelled word is used once, by the first slot that it suits. A date has first choice."""
    numbers = [digits_of(run) for run in runs_in(signs) or [each.number for each in spelled if each.number]]
    words = [each for each in spelled if not each.is_number]
    values = []
    for slot in sorted(slots, key=lambda slot: slot != "date"):
        if value := _of_word(slot, words, own_words) or _of_number(slot, numbers, signs) or _named(slot, signs):
            values.append(value)
            numbers = _less(numbers, value.digits)
            words = [each for each in words if each is not value.spelled]
    return values


def fillable(signs: Sequence[str], spelled: Sequence[Spelled]) -> dict[str, float]:
    """How plainly the take holds something for each kind of slot. A single digit or a day may be any phrase's."""
    found = {slot: values[0] for slot in KINDS if (values := signed_values([slot], signs))}
    plainness = dict.fromkeys((slot for slot, value in found.items() if len(value.digits) > 1), 1.0)
    plainness |= {"date": 1.0} if _month_in(signs) else {}
    if word := next((each for each in spelled if not each.is_number), None):
        of_names = 0.5 if word.glosses else 1.0
        is_medicine = MEDICINE_NAMES.fitting(word.stretch)
        plainness |= {"name": of_names, "my_name": of_names, "medicine": 1.0 if is_medicine else of_names / 2}
    return plainness


def _of_word(slot: str, words: Sequence[Spelled], own_words: Sequence[str]) -> Value | None:
    if not words or slot not in ("name", "my_name", "medicine"):
        return None
    raw = words[0].letters[0].lower() if slot == "medicine" else words[0].letters[0].title()
    return Value(slot, (*known_words(slot, words[0], own_words), raw)[0], spelled=words[0])


def known_words(slot: str, word: Spelled, own_words: Sequence[str]) -> tuple[str, ...]:
    """The known words that a spelled word may be in that slot, best first."""
    return (*word.among(own_words), *(MEDICINE_NAMES.fitting(word.stretch) if slot == "medicine" else ()))


def _of_number(slot: str, numbers: Sequence[str], signs: Sequence[str]) -> Value | None:
    ordinals = [ORDINALS[sign] for sign in signs if sign in ORDINALS and slot == "date"]
    values = (Value(slot, worded(slot, digits, signs), digits) for digits in (*numbers, *ordinals))
    return next((value for value in values if value.text), None)


def worded(slot: str, digits: str, signs: Sequence[str]) -> str:
    """Empty if that number does not suit the slot."""
    match slot:
        case "amount" | "my_budget" if len(digits) <= LONGEST_AMOUNT and int(digits):
            return dollars(int(digits))
        case "count" if len(digits) <= LONGEST_COUNT and int(digits):
            return str(int(digits))
        case "my_phone" if len(digits) in PHONE_DIGITS:
            return "-".join(filter(None, (digits[:-10], digits[-10:-7], digits[-7:-4], digits[-4:])))
        case "time" if len(digits) <= 4:
            hour, minute = (int(digits[:-2]), int(digits[-2:])) if len(digits) > 2 else (int(digits), 0)
            half = next((HALVES[sign] for sign in signs if sign in HALVES), "" if minute else "o'clock")
            return f"{hour}{f':{minute:02}' * bool(minute)} {half}".strip() if 0 < hour <= 12 and minute < 60 else ""
        case "date" if len(digits) <= 2 and (month := _month_in(signs)):
            with suppress(ValueError):  # no such day
                return on_date(date(2000, month, int(digits)))  # that year had a February 29th
    return ""


def _named(slot: str, signs: Sequence[str]) -> Value | None:
    words = HOURS if slot == "time" else NAMED_BY.get(slot, {})
    text = next((words[sign] for sign in signs if sign in words), "")
    if slot == "date" and not text and (month := _month_in(signs)):
        text = f"in {MONTHS[month - 1]}"
    return Value(slot, text) if text else None


def _month_in(signs: Sequence[str]) -> int:
    return next((MONTH_SIGNS[sign] for sign in signs if sign in MONTH_SIGNS), 0)


def _less(numbers: list[str], used: str) -> list[str]:
    at = numbers.index(used) if used in numbers else len(numbers)
    return numbers[:at] + numbers[at + 1 :]
