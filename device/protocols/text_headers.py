"""The header line that some gloves send, which names the plain numbers that follow it."""

import re
from collections import deque

from device.data.channels import channel_name
from device.protocols.text_shapes import VALUE, name_of

KEPT_LINES = 8  # banners may follow it
NAME = re.compile(r"[^\W\d][^:=!?]{0,60}")
# Words between spaces may be any banner, so most must look like these, or be the model's own.
SENSOR_WORD = re.compile(r"(?i).*[\d_].*|[agmq]?[wxyz]|(acc|gyr|mag|flex|time|thumb|index|middle|ring|little|pinky).*")


class Headers:
    """`known` are the model's channels. A name that differs from one only in its punctuation is that one."""

    def __init__(self, known: tuple[str, ...]) -> None:
        self._known = {name_of(name): name for name in known}
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)

    def note(self, line: str) -> bool:
        """Whether this line, which has no number in it, could be a header."""
        could = any(len(cells := _cells(line, each)) > 1 and all(map(NAME.fullmatch, cells)) for each in ",;\t| ")
        if could:
            self._lines.append(line)
        return could

    def names(self, sample: str, count: int) -> tuple[str, ...]:
        """The names in the latest header with as many cells as `sample`. Empty if the model knows none of them."""
        separator = next((each for each in ",;\t|" if each in sample), " ")
        is_value = [bool(VALUE.search(cell)) for cell in _cells(sample, separator)]
        for cells in (_cells(line, separator) for line in reversed(self._lines)):
            if len(cells) != len(is_value) or sum(is_value) != count or not all(map(NAME.fullmatch, cells)):
                continue
            over_values = [cell for cell, wanted in zip(cells, is_value, strict=True) if wanted]
            names = tuple(self._known.get(name_of(cell), channel_name(cell)) for cell in over_values)
            known = sum(name in self._known.values() for name in names)
            likely = separator != " " or 2 * max(known, sum(map(bool, map(SENSOR_WORD.fullmatch, names)))) > count
            if likely and len(set(names)) == count and (known or not self._known):
                return names
        return ()


def _cells(line: str, separator: str) -> list[str]:
    cells = line.strip().lstrip("#/!").rstrip("#").strip().removesuffix(separator).split(separator.strip(" ") or None)
    return [cell.strip().strip("\"'") for cell in cells]
