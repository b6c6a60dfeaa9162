"""What a few typed letters and digits may mean in a slot, the likeliest first. The wearer sees it before it is said."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import chain

from phrasebook.slots import MONTHS, WEEKDAYS, dial_values, dollars, on_date

AMOUNT = re.compile(r"\$? ?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(\.\d{0,2})? ?(k?) ?([a-z$]*)")
TIME = re.compile(r"(\d{1,2})(?:[:.h ]?(\d\d))?:? ?(?:([ap])\.?(?:m\.?)?)?")
DAY, YEAR = r"(?P<day>\d{1,2})(?:st?|nd?|rd?|th?)?", r"(?:[,/. -]+(?P<year>\d{4}|\d\d))?"
DATES = [  # with numbers alone, the month comes first, as in the United States
    re.compile(rf"(?P<month>[a-z]+)\.? ?{DAY}{YEAR}"),
    re.compile(rf"(?P<month>\d{{1,2}})[/. -]{DAY}{YEAR}"),
    re.compile(rf"{DAY}[/. -](?P<month>\d{{1,2}}){YEAR}"),
    re.compile(rf"{DAY}(?: of)? ?(?P<month>[a-z]+){YEAR}"),
    re.compile(rf"(?P<year>\d{{4}})-(?P<month>\d\d?)-{DAY}"),
]
EARLIEST_HOUR = 8  # "7" is more often in the evening, and "8" in the morning


def typed_values(slot: str, typed: str, today: date) -> list[str]:
    text = " ".join(typed.lower().split())
    if not text:
        return []
    match slot:
        case "amount" | "my_budget":
            return _amounts(text)
        case "time":
            return _times(text.removeprefix("at ")) + _begun(text, ("noon", "midnight"))
        case "date":
            return list(dict.fromkeys(_dates(re.sub(r"^(on )?(the )?", "", text), today)))
        case "count":
            return [str(int(text))] if re.fullmatch(r"\d{1,9}", text) else []
    return _begun(text, chain.from_iterable(dial_values(slot, today).values()))


def _amounts(text: str) -> list[str]:
    if not (found := AMOUNT.fullmatch(text)) or not ("dollars".startswith(found[4]) or found[4] == "$"):
        return []
    amount = Decimal(found[1].replace(",", "") + (found[2] or "")) * (1000 if found[3] else 1)
    return [dollars(int(amount)) if amount == int(amount) else f"${amount:,.2f}"]


def _times(text: str) -> list[str]:
    if not (found := TIME.fullmatch(text)):
        return []
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if hour > 23 or minute > 59 or (half == "a" and hour > 12) or (half == "p" and not hour):
        return []
    if half or not 0 < hour <= 12:
        halves = ["PM" if half == "p" or hour > 12 else "AM"]
    else:
        halves = ["AM", "PM"] if EARLIEST_HOUR <= hour < 12 or found[1].startswith("0") else ["PM", "AM"]
    return [f"{(hour - 1) % 12 + 1}{f':{minute:02}' * bool(minute)} {each}" for each in halves]


def _dates(text: str, today: date) -> Iterator[str]:
    months_ahead = [(today.month + ahead - 1) % 12 + 1 for ahead in range(12)]
    for found in filter(None, (form.fullmatch(text) for form in DATES)):
        month, year = found["month"], _year(found["year"])
        for number in [int(month)] if month.isdigit() else _months_begun(month, months_ahead):
            with suppress(ValueError):  # no such day
                day = date(year or 2000, number, int(found["day"]))  # 2000 had a February 29th
                yield on_date(day) + f", {year}" * bool(year)
    if alone := re.fullmatch(DAY, text):
        for number in months_ahead[int(alone["day"]) < today.day :][:3]:
            with suppress(ValueError):
                yield on_date(date(today.year + (number < today.month), number, int(alone["day"])))
    yield from _begun(text, ("today", "tomorrow", "yesterday"))
    yield from (f"on {day}" for day in _begun(text, WEEKDAYS))
    yield from (f"in {MONTHS[number - 1]}" for number in _months_begun(text, months_ahead))


def _year(digits: str | None) -> int:
    """0 if none was typed."""
    return 2000 + int(digits) if digits and len(digits) == 2 else int(digits or 0)


def _months_begun(text: str, numbers: Iterable[int]) -> list[int]:
    return [number for number in numbers if MONTHS[number - 1].lower().startswith(text)]


def _begun(text: str, values: Iterable[str]) -> list[str]:
    return sorted((value for value in values if value.lower().startswith(text)), key=lambda each: each.lower() != text)
