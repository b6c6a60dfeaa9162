"""Gaps in a phrase, such as {amount}, and what fills them: signs, the dial, or the wearer's saved details."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import dropwhile, takewhile

from boltons.strutils import ordinalize

DETAILS = ("my_name", "my_phone", "my_email", "my_budget")
KINDS = ("amount", "count", "date", "time", "room", "name", *DETAILS)
SLOT = re.compile(rf"\{{({'|'.join(KINDS)})\}}")  # other braces are only text
PLURAL = "{s}"  # follows the count before it
BLANK = "___"

DIGITS = {
    sign: number
    for number, sign in enumerate(("ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"), 1)
}
NUMBERS = DIGITS | {"ZERO": 0, "TEN": 10, "ELEVEN": 11, "TWELVE": 12, "HUNDRED": 100, "THOUSAND": 1000}
ROOMS = {
    "KITCHEN": "kitchen",
    "BEDROOM": "bedroom",
    "BATHROOM": "bathroom",
    "GARAGE": "garage",
    "LAUNDRY": "laundry room",
}
MORE_ROOMS = ("living room", "dining room", "balcony", "basement", "closet", "hallway")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAYS = {"TODAY": "today", "TOMORROW": "tomorrow"} | {day.upper(): f"on {day}" for day in WEEKDAYS}
# What a slot among a phrase's signs stands for. Longer numbers and weekdays are read too, if they were taught.
SIGNED_AS: dict[str, list[tuple[str, ...]]] = {
    "count": [(sign,) for sign in DIGITS],
    "time": [(sign,) for sign in DIGITS],
    "amount": [("ONE", "THOUSAND"), ("TWO", "THOUSAND"), ("FIVE", "HUNDRED"), ("NINE", "HUNDRED")],
    "room": [(sign,) for sign in ROOMS],
    "date": [("TODAY",), ("TOMORROW",)],
}


def first_slot(text: str) -> str | None:
    return found[1] if (found := SLOT.search(text)) else None


def shown(text: str) -> str:
    """A phrase that is nothing but its slot says which."""
    if bare := SLOT.fullmatch(text.rstrip(".")):
        return f"{BLANK} ({bare[1]})"
    return SLOT.sub(BLANK, text).replace(PLURAL, "s")


def fill(text: str, value: str, slot: str | None = None) -> str:
    """Put the value in that slot, or in the first."""
    slot = slot or first_slot(text)
    before, _, after = text.partition(f"{{{slot}}}")
    if slot == "count":
        after = after.replace(PLURAL, "" if value == "1" else "s", 1)
    return before + value.replace("{", "(").replace("}", ")") + after


def with_details(text: str, details: Mapping[str, str]) -> str:
    for slot in SLOT.findall(text):
        text = fill(text, details[slot], slot) if details.get(slot) else text
    return text


def with_signs(text: str, signs: Sequence[str]) -> str:
    """Fill what these signs say. A number or a day is used once."""
    number = signed_number(signs)
    for slot in SLOT.findall(text):
        words = {"room": ROOMS, "date": DAYS}.get(slot, {})
        value = next((words[sign] for sign in signs if sign in words), None)
        if number and slot in ("amount", "count", "time") and (slot != "time" or number <= 12):
            value, number = {"amount": dollars(number), "count": str(number), "time": f"{number} o'clock"}[slot], None
        text = fill(text, value, slot) if value else text
    return text


def signed_number(signs: Sequence[str]) -> int | None:
    """ONE THOUSAND TWO HUNDRED is 1200, and so are ONE TWO HUNDRED and ONE TWO ZERO ZERO."""
    run = [
        NUMBERS[sign] for sign in takewhile(NUMBERS.__contains__, dropwhile(lambda sign: sign not in NUMBERS, signs))
    ]
    total = digits = 0
    for number in run:
        if number >= 100:
            total, digits = total + (digits or 1) * number, 0
        else:
            digits = int(f"{digits}{number}")
    return total + digits if run else None


def dollars(amount: int) -> str:
    return f"{amount:,} dollar{'s' * (amount != 1)}"


def dial_values(slot: str, today: date) -> dict[str, list[str]]:
    """The values to dial through, in groups so that none is far away."""
    match slot:
        case "amount" | "my_budget":
            ranges = [
                range(25, 500, 25),
                *(range(low, low + 500, 50) for low in range(500, 4000, 500)),
                range(4000, 10_001, 500),
            ]
            return {
                f"{amounts[0]:,} to {dollars(amounts[-1])}": [dollars(each) for each in amounts] for amounts in ranges
            }
        case "count":
            return {"": [str(number) for number in (*range(1, 13), 18, 24)]}
        case "room":
            return {"": [*ROOMS.values(), *MORE_ROOMS]}
        case "time":
            hours = {"Morning": range(7, 12), "Afternoon": range(12, 17), "Evening": range(17, 22)}
            return {
                part: [
                    f"{(hour - 1) % 12 + 1}{half} {'AM' if hour < 12 else 'PM'}"
                    for hour in span
                    for half in ("", ":30")
                ]
                for part, span in hours.items()
            }
        case "date":
            groups = {
                "This week": [
                    "today",
                    "tomorrow",
                    *(f"on {WEEKDAYS[(today.weekday() + ahead) % 7]}" for ahead in range(2, 7)),
                ]
            }
            for day in (today + timedelta(ahead) for ahead in range(7, 130)):
                groups.setdefault(f"{day:%B}", []).append(f"on {day:%B} {ordinalize(day.day)}")
            return groups
    return {}
