"""The shape of a line of text: what is left when its numbers are taken out."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
# Digits inside a label (`F1`), before its colon (`Flex Sensor 1:`) or in a unit (`m/s^2`) are not values.
ALONE = rf"(?:{NUMBER}|nan)(?![\w.]| *[:=])"
# A unit or the next label may run into a value (`9.8g`, `B2:417QW:`), unlike `0x3f`, `2nd`, `6DOF:` and `Sensor 1A:`.
RUN_INTO = (
    rf"(?!0x)(?:(?<!^)(?<![^\W\d] )|(?!\w+ *[:=])){NUMBER}(?=[^\W\d_])(?!(?:st|nd|rd|th)\b|[eE][-+]?\d++(?! *[:=]))"
)
VALUE = re.compile(rf"(?<![\w.^])({ALONE}|{RUN_INTO})")
LABEL = re.compile(r"(\w[\w ./-]*?)\s*(?:\([^()]*\)|\[[^\[\]]*\])?\s*[:=][\s\[({<]*$|([^\W\d]\w*)\s+$")
PLAIN_VALUE = rb"(-?(?:0|[1-9]\d{0,17}+)(?:\.\d{1,20}+)?+(?:e[-+]?\d\d?)?+)"  # finite, and valid in JSON too
MAX_TEMPLATE_VALUES = 200
JSON = ("{",)
AXES = {3: "xyz", 4: "wxyz"}


@dataclass(frozen=True, eq=False)
class Shape:
    key: tuple[str, ...]  # equal for lines of one shape, however they are spaced
    labels: tuple[str, ...] | None  # None if the values have none


def parse_line(line: str) -> tuple[Shape, list[float]] | None:
    """None for a comment, or for JSON that is damaged."""
    line = line.strip()
    if line.startswith("{") and '"' in line:
        try:
            fields = dict(_numbers_in(json.loads(line), ""))
        except (ValueError, RecursionError, OverflowError):
            return None
        return Shape(JSON + tuple(fields), tuple(fields)), list(fields.values())
    if line.startswith(("# ", "//")) or (line.startswith("#") and line[1:2].isalpha()):
        return None
    parts = VALUE.split(line)
    return _shape(tuple(parts[::2])), list(map(float, parts[1::2]))


def template_of(line: str, values: list[float]) -> re.Pattern[bytes] | None:
    """Matches lines that differ from this one only in their values and padding, far quicker than they are parsed."""
    if not (between := words_between(line, values)):
        return None
    texts = (rb"[ \t]++".join(re.escape(word.encode()) for word in words) for words in between)
    return re.compile(rb"[ \t]*+" + PLAIN_VALUE.join(texts) + rb"[ \t]*+")


def words_between(line: str, values: list[float]) -> list[list[str]] | None:
    """What stands around each value, split at its padding. None if that is not enough to find the values again."""
    parts = VALUE.split(line.strip())
    # JSON can hold numbers within its strings, and a dash before a value could be taken for its sign.
    simple = list(map(float, parts[1::2])) == values and not any(text.endswith(("-", "+")) for text in parts[::2])
    return [re.split(r"[ \t]+", text) for text in parts[::2]] if simple and len(values) <= MAX_TEMPLATE_VALUES else None


@lru_cache(maxsize=64)
def _shape(between: tuple[str, ...]) -> Shape:
    key = tuple("".join(text.split()) for text in between)
    groups, label = [], (-1, "")
    for place, text in enumerate(between[:-1]):
        if found := LABEL.search(text[-60:]):
            label = place, name_of(found[1] or found[2])
        groups.append(label)
    names = [name for (_, label), run in groupby(groups) for name in _member_names(label, len(list(run)))]
    # One word at the start of a line (`DATA: 1,2,3`) marks the line, and tells no value from another.
    return Shape(key, _distinct(names) if len(set(groups)) > 1 or len(groups) == 1 else None)


def _numbers_in(value: object, name: str) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _numbers_in(inner, name_of(f"{name} {key}"))
    elif isinstance(value, list):
        for member, inner in zip(_member_names(name, len(value)), value, strict=True):
            yield from _numbers_in(inner, member)
    elif not isinstance(value, str):
        yield name, float(value) if isinstance(value, int | float) else float("nan")


def _member_names(label: str, count: int) -> list[str]:
    if count == 1:
        return [label or "channel"]
    is_vector = (count == 3 and not label.startswith(("flex", "finger"))) or (count == 4 and label.startswith("q"))
    return [f"{label or 'channel'}_{member}" for member in (AXES[count] if is_vector and label else range(count))]


@lru_cache(maxsize=512)
def name_of(label: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", label.lower()))


def _distinct(names: list[str]) -> tuple[str, ...]:
    """A name that comes again gets a number."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return tuple(distinct)
