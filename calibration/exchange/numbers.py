"""Cells as numbers, however a spreadsheet spelled them."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import polars as pl

from calibration.exchange.cells import LINE, NO_READING
from device.data.errors import HandsayError
from device.data.frames import Floats
from device.data.spreadsheet import Sheet

GROUPING_SPACE = "[\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"
PLAIN_CHARACTERS = {"\N{MINUS SIGN}": "-"} | {chr(0xFEE0 + ord(plain)): plain for plain in "0123456789.-"}  # full width
MAX_READING = 1e15
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d[\d.,\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]*|[.,]\d+)([eE][-+]?\d+)?")
MEANT_AS_NUMBER = re.compile(rf"\(?(?:{NUMBER.pattern})(?: \d{{3}}[\d.,]*)* ?[)%-]?")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}")


class Readings:
    """The sensors' columns of a table, gathered block by block. A column that holds only words is left out."""

    def __init__(self, sheet: Sheet, names: Sequence[str]) -> None:
        self._sheet, self._names = sheet, names
        self._values = bytearray()  # it grows in place, where joining arrays would hold them twice
        self._with_numbers: set[str] = set()
        self._faults: dict[str, HandsayError] = {}  # the first of each column

    def add(self, lines: pl.Series, columns: Sequence[tuple[pl.Series, pl.Series]]) -> None:
        """The columns are as `as_numbers` gives them."""
        values = pl.DataFrame([number for _, number in columns]).to_numpy(order="c")
        for (text, number), too_large in zip(columns, (np.abs(values) > MAX_READING).any(axis=0), strict=True):
            if number.count() or (text.count() and all(map(is_meant_as_number, text.drop_nulls()))):
                self._with_numbers.add(text.name)
            if too_large or number.count() < text.count():
                self._faults.setdefault(text.name, _fault(self._sheet, lines, text, unusable(text, number)))
            if text.name in self._faults and text.name in self._with_numbers:
                raise self._faults[text.name]
        self._values.extend(values.data)

    def gathered(self) -> tuple[list[str], Floats]:
        """The names, and the values as (rows, names), with NaN for no reading."""
        values = np.frombuffer(self._values).reshape(-1, len(self._names))
        kept = [name not in self._faults for name in self._names]
        return list(compress(self._names, kept)), values if all(kept) else values.compress(kept, axis=1)


def required_numbers(sheet: Sheet, lines: pl.Series, text: pl.Series, number: pl.Series) -> pl.Series:
    """Of a column that must have one in every row."""
    if (bad := unusable(text, number) | number.fill_nan(None).is_null()).any():
        raise _fault(sheet, lines, text, bad)
    return number


def as_numbers(sheet: Sheet, cells: pl.DataFrame, names: Sequence[str]) -> Iterator[tuple[pl.Series, pl.Series]]:
    """Each of those columns, null where it has no reading, beside its floats, null too where it has no number."""
    texts = pl.DataFrame([cells[name] for name in names])
    numbers = texts.cast(pl.Float64, strict=False)
    if numbers.null_count().rows() != texts.null_count().rows():
        texts = texts.cast(pl.String).select(pl.when(~pl.all().str.to_lowercase().is_in(NO_READING)).then(pl.all()))
        numbers = _with_decimal_points(sheet, cells[LINE], texts).cast(pl.Float64, strict=False)
    return zip(texts, numbers, strict=True)


def is_meant_as_number(cell: str) -> bool:
    """Such as 1,000.5 or (3). If it cannot be read, that is an error, and its column is not taken for words."""
    return bool(MEANT_AS_NUMBER.fullmatch(cell) and not DATE.fullmatch(cell))


def unusable(text: pl.Series, number: pl.Series) -> pl.Series:
    return (text.is_not_null() & number.is_null()) | (number.fill_nan(None).abs() > MAX_READING).fill_null(False)


def _fault(sheet: Sheet, lines: pl.Series, text: pl.Series, bad: pl.Series) -> HandsayError:
    row = bad.arg_true()[0]
    found = "empty" if text[row] is None else f"{str(text[row])[:30]!r}, which is not a usable number"
    return sheet.error(lines[row], f"{text.name} is {found}")


def _with_decimal_points(sheet: Sheet, lines: pl.Series, texts: pl.DataFrame) -> pl.DataFrame:
    """Commas are decimal commas, unless they might be grouping thousands."""
    texts = texts.select(pl.all().str.replace_many(PLAIN_CHARACTERS))
    texts = texts.select(pl.all().str.replace_all(GROUPING_SPACE, ""))

    def first(pattern: str) -> tuple[int, str] | None:
        for text in texts:
            if len(rows := text.str.contains(pattern).arg_true()):
                return lines[rows[0]], text[rows[0]]
        return None

    if comma := first(r"^[-+]?\d*,\d+([eE][-+]?\d+)?$"):
        surely_decimal = sheet.separator == ";" or first(r"^[-+]?((0|\d{4,})?,\d+|\d+,(\d{1,2}|\d{4,}))$")
        if first(r"^[-+]?\d*\.\d+$") or not surely_decimal:
            problem = f"the comma in {comma[1]} could mark decimals or thousands"
            raise sheet.error(comma[0], f"{problem}; save the numbers with one decimal mark and no grouping")
    return texts.select(pl.all().str.replace(",", ".", literal=True))
