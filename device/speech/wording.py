"""Rewrites a phrase as a person would read it out. Left alone, the voices say "dollar twelve point five zero"."""

import re
from collections.abc import Callable, Mapping

from boltons.strutils import ordinalize

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
MARKS = {".": "dot", "_": "underscore", "-": "dash", "+": "plus", "@": "at"}
MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"


def as_spoken(text: str, say_as: Mapping[str, str]) -> str:
    """One pass, so that nothing is rewritten twice: a correction is said just as the wearer spelled it."""
    names = sorted((name for name in say_as if name.strip()), key=len, reverse=True)
    corrections = [(re.compile(rf"(?<!\w){_loosely(name)}(?!\w)", re.IGNORECASE), say_as[name]) for name in names]
    found = [(match, sound) for pattern, sound in corrections for match in pattern.finditer(text)]
    found += [(match, _email(match[0], say_as)) for match in EMAIL.finditer(text)]
    found += [(match, read(match)) for pattern, read in READINGS for match in pattern.finditer(text)]
    spoken, end = "", 0
    for match, words in sorted(found, key=lambda each: (each[0].start(), -each[0].end())):
        if match.start() >= end:
            spoken, end = spoken + text[end : match.start()] + words, match.end()
    return spoken + text[end:]


def _loosely(name: str) -> str:
    apostrophe = "['\N{RIGHT SINGLE QUOTATION MARK}]"
    return r"\s+".join(re.sub(apostrophe, apostrophe, re.escape(word)) for word in name.split())


def _digits(digits: str) -> str:
    return " ".join(DIGITS[int(digit)] for digit in digits)


def _email(address: str, say_as: Mapping[str, str]) -> str:
    sounds = {name.casefold(): sound for name, sound in say_as.items()}
    words = []
    for part in re.findall(r"\d+|[^\W\d_]+|.", address):
        if part in MARKS:
            words.append(f", {MARKS[part]}" if part == "@" else MARKS[part])
        elif part.isdecimal():
            words.append(_digits(part))
        else:
            is_spelled = len(part) == 1 or part.lower() == "edu" or not re.search("[aeiouy]", part, re.IGNORECASE)
            # Hyphens keep a letter A from being read as the article.
            words.append(sounds.get(part.casefold(), "-".join(part.upper()) if is_spelled else part))
    return " ".join(words).replace(" ,", ",").replace(" A ", " A, ")


def _phone(match: re.Match[str]) -> str:
    groups = re.findall(r"\d+", match[0])
    if len(groups) == 1 and len(groups[0]) in (10, 11):
        groups = [groups[0][:-10], groups[0][-10:-7], groups[0][-7:-4], groups[0][-4:]]
    return "plus " * match[0].startswith("+") + ", ".join(_digits(group) for group in groups if group)


def _money(match: re.Match[str]) -> str:
    whole, fraction, scale = match["whole"], match["fraction"] or "", match["scale"]
    if scale or len(fraction) > 2:
        scale = " thousand" if scale in ("k", "K") else scale or ""
        return f"{whole}{'.' * bool(fraction)}{fraction}{scale} dollars"
    cents = int(fraction.ljust(2, "0"))
    parts = [f"{whole} dollar{'s' * (whole != '1')}"] if whole != "0" or not cents else []
    return " and ".join(parts + [f"{cents} cent{'s' * (cents != 1)}"] * bool(cents))


def _time(match: re.Match[str]) -> str:
    hour, minutes, half = int(match["hour"]), int(match["minutes"]), match["half"] or ""
    if not minutes:
        return f"{hour}{half}" if half else f"{hour} o'clock" if 0 < hour <= 12 else f"{hour} hundred"
    return f"{hour} {'oh ' * (minutes < 10)}{minutes}{half}"


def _date(match: re.Match[str]) -> str:
    return f"{match[1]} {ordinalize(int(match[2]))}"


EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
PHONE = r"""(?<![\w$+])(?:
    \+\d{1,3}(?:[ .-]?\(?\d\)?){7,12}                  # from abroad
    | (?:1[ .-]?)?(?:\(\d{3}\)|\d{3})[ .-]?\d{3}[ .-]?\d{4}
    | (?!\d\d0-\d\d[05]0)\d{3}-\d{4}                   # local, unless it is a range such as 900-1200
    | (?<![\d,.])911(?![,.]\d)
)(?!\w)"""
MONEY = r"\$ ?(?P<whole>\d+(?:,\d{3})*)(?:\.(?P<fraction>\d+))?(?P<scale>[kK]\b| (?:thousand|million)\b)?"
TIME = r"(?<![\w:])(?P<hour>[01]?\d|2[0-3]):(?P<minutes>[0-5]\d)(?![\d:])(?P<half> ?[AaPp]\.?[Mm]\b)?"
READINGS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    (re.compile(PHONE, re.VERBOSE), _phone),
    (re.compile(MONEY), _money),
    (re.compile(r"(?<=\d) ?[-\N{EN DASH}] ?(?=\$\d)"), lambda _: " to "),
    (re.compile(TIME), _time),
    (re.compile(rf"\b({MONTHS}) (3[01]|[12]\d|0?[1-9])\b(?![:,.]\d)"), _date),
]
