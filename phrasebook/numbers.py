"""The signs for numbers, and the number that a run of them makes."""

from collections.abc import Sequence
from itertools import groupby

from recognizer.spelling.letters import DIGITS

TEENS = ("TEN", "ELEVEN", "TWELVE", "THIRTEEN", "FOURTEEN", "FIFTEEN", "SIXTEEN", "SEVENTEEN", "EIGHTEEN", "NINETEEN")
TENS = ("TWENTY", "THIRTY", "FORTY", "FIFTY", "SIXTY", "SEVENTY", "EIGHTY", "NINETY")
POWERS = {"HUNDRED": 100, "THOUSAND": 1000}
NUMBERS = {
    **{sign: number for number, sign in enumerate(DIGITS + TEENS)},
    **{sign: 10 * tens for tens, sign in enumerate(TENS, 2)},
    **POWERS,
}

Run = tuple[str, ...]


def runs_in(signs: Sequence[str]) -> list[Run]:
    return [tuple(run) for is_number, run in groupby(signs, NUMBERS.__contains__) if is_number]


def digits_of(run: Run) -> str:
    """As it would be written, with any zeros in front.

    ONE THOUSAND TWO HUNDRED is 1200, and so are TWELVE HUNDRED, ONE TWO HUNDRED and ONE TWO ZERO ZERO.
    """
    thousands = hundreds = 0
    digits = ""
    for before, sign in zip(("", *run), run, strict=False):
        if sign == "THOUSAND":
            thousands, hundreds, digits = thousands + 1000 * (hundreds + int(digits or 0) or 1), 0, ""
        elif sign == "HUNDRED":
            hundreds, digits = hundreds + 100 * int(digits or 1), ""
        elif before in TENS and sign in DIGITS[1:]:
            digits = digits[:-1] + str(NUMBERS[sign])
        else:
            digits += str(NUMBERS[sign])
    return str(thousands + hundreds + int(digits or 0)) if POWERS.keys() & run else digits
