"""Gaps in a phrase, such as {amount}, and what fills them: signs, the dial, or the wearer's saved details."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from boltons.strutils import ordinalize

from recognizer.spelling.letters import DIGITS

DETAILS = ("my_name", "my_phone", "my_email", "my_budget")
KINDS = ("amount", "count", "date", "time", "room", "body", "medicine", "name", *DETAILS)
SLOT = re.compile(rf"\{{({'|'.join(KINDS)})\}}")  # other braces are only text
PLURAL = "{s}"  # follows the count before it
BLANK = "___"

ROOMS = {
    "KITCHEN": "kitchen",
    "BEDROOM": "bedroom",
    "BATHROOM": "bathroom",
    "GARAGE": "garage",
    "LAUNDRY": "laundry room",
}
MORE_ROOMS = ("living room", "dining room", "balcony", "basement", "closet", "hallway")
BODY_SIGNS = ("EYE", "EAR", "NOSE", "TOOTH", "THROAT", "NECK", "SHOULDER", "ARM", "BACK")
BODY_AREAS = {
    "Head and neck": ("head", "face", "eye", "ear", "nose", "mouth", "tooth", "jaw", "throat", "neck"),
    "Body": ("chest", "stomach", "side", "back", "lower back", "hip", "groin"),
    "Arm": ("shoulder", "arm", "elbow", "wrist", "hand", "finger"),
    "Leg": ("leg", "knee", "ankle", "foot", "toe"),
}
# Their names are fingerspelled in ASL, so they come from the dial or from spelling.
MEDICINES = {
    "Pain": ("aspirin", "ibuprofen", "acetaminophen", "naproxen", "codeine", "morphine"),
    "Infection": ("penicillin", "amoxicillin", "azithromycin", "sulfa drugs", "antibiotics"),
    "Heart and blood": ("lisinopril", "amlodipine", "metoprolol", "atorvastatin", "warfarin", "blood thinners"),
    "Diabetes and hormones": ("insulin", "metformin", "levothyroxine", "birth control"),
    "Breathing and allergy": ("albuterol", "prednisone", "epinephrine", "antihistamines"),
    "Other": ("omeprazole", "gabapentin", "sertraline", "sleeping pills", "vitamins"),
}
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
DAYS = {"TODAY": "today", "TOMORROW": "tomorrow"} | {day.upper(): f"on {day}" for day in WEEKDAYS}
# What a slot among a phrase's signs stands for. Other numbers and dates are read too, outside the patterns.
SIGNED_AS: dict[str, list[tuple[str, ...]]] = {
    "count": [(sign,) for sign in DIGITS[1:]],
    "time": [(sign,) for sign in DIGITS[1:]],
    "amount": [("ONE", "THOUSAND"), ("TWO", "THOUSAND"), ("FIVE", "HUNDRED"), ("NINE", "HUNDRED")],
    "room": [(sign,) for sign in ROOMS],
    "body": [(sign,) for sign in BODY_SIGNS],
    "date": [("TODAY",), ("TOMORROW",)],
}
NAMED_BY = {
    "room": ROOMS,
    "date": DAYS,
    "body": {part.upper(): part for parts in BODY_AREAS.values() for part in parts},
}


class Part(NamedTuple):
    text: str  # empty for a slot that is not filled yet
    slot: str = ""


@dataclass(frozen=True)
class Draft:
    """A phrase with what has been put in its slots so far. Each value keeps its slot, which says how to read it."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, text: str) -> "Draft":
        pieces = SLOT.split(text)  # text and slots by turns
        return cls(tuple(Part("", each) if at % 2 else Part(each) for at, each in enumerate(pieces) if each))

    @classmethod
    def typed(cls, text: str) -> "Draft":
        """Its braces are only braces."""
        return cls((Part(text),))

    @property
    def open_slots(self) -> list[str]:
        return [part.slot for part in self.parts if not part.text]

    @property
    def shown(self) -> str:
        """A phrase that is nothing but its slot says which."""
        if not self.open_slots:
            return "".join(part.text for part in self.parts)
        text = "".join(part.text or BLANK for part in self.parts).replace(PLURAL, "s")
        return f"{BLANK} ({self.open_slots[0]})" if text.rstrip(".") == BLANK else text

    def filled(self, value: str, slot: str | None = None) -> "Draft":
        """With the value in the first open slot of that kind, or of any."""
        parts = list(self.parts)
        at = parts.index(Part("", slot := slot or self.open_slots[0]))
        parts[at] = Part(value, slot)
        plural = next((later for later in range(at, len(parts)) if _has_plural(parts[later])), None)
        if slot == "count" and plural:
            parts[plural] = Part(parts[plural].text.replace(PLURAL, "" if value == "1" else "s", 1))
        return Draft(tuple(part for part in parts if any(part)))

    def with_details(self, details: Mapping[str, str]) -> "Draft":
        draft = self
        for slot in filter(details.get, self.open_slots):
            draft = draft.filled(details[slot], slot)
        return draft


def _has_plural(part: Part) -> bool:
    return not part.slot and PLURAL in part.text


def dollars(amount: int) -> str:
    return f"{amount:,} dollar{'s' * (amount != 1)}"


def on_date(day: date) -> str:
    return f"on {day:%B} {ordinalize(day.day)}"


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
        case "body" | "medicine":
            return {group: list(names) for group, names in (BODY_AREAS if slot == "body" else MEDICINES).items()}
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
                groups.setdefault(f"{day:%B}", []).append(on_date(day))
            return groups
    return {}
