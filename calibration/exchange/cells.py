"""A sheet of sensor readings as columns, with every fault traced to its line."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

import polars as pl

from device.data.errors import HandsayError
from device.data.spreadsheet import MAX_COLUMNS, Sheet

LINE = "line in the file"
NO_READING = ["nan", "na", "n/a", "#n/a", "null", "none", "-"]
SUMMARY_ROWS = ("total", "sum", "average", "mean")  # a last row that a spreadsheet added
GROUPING_SPACE = "[\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"
PLAIN_CHARACTERS = {"\N{MINUS SIGN}": "-"} | {chr(0xFEE0 + ord(plain)): plain for plain in "0123456789.-"}  # full width
MAX_READING = 1e15


def read_cells(sheet: Sheet, numeric: Collection[str], damaged: list[int] | None = None) -> pl.DataFrame:
    """Trimmed text under each named column, null where empty, and the LINE of each row. Blank rows are dropped.

    The `numeric` columns come as floats if they hold nothing else, which takes far less time and memory.
    A row of the wrong width is an error, unless there is a list of `damaged` lines to add it to.
    """
    width = len(sheet.columns)
    if width > MAX_COLUMNS:
        raise HandsayError(f"{sheet.path} has {width:,} columns, over the limit of {MAX_COLUMNS:,}")
    names = {str(column): name for column, name in enumerate(sheet.columns) if name}
    data, numbers = _rows(sheet, damaged)
    texts = dict.fromkeys(map(str, range(width)), pl.String())
    floats = {key: pl.Float64() for key, name in names.items() if name in numeric}
    parse = partial(pl.read_csv, data, separator=sheet.separator, truncate_ragged_lines=True)
    try:
        try:
            cells = parse(schema={**texts, **floats})
        except pl.exceptions.PolarsError:
            cells = parse(schema=texts)
    except pl.exceptions.PolarsError as error:
        raise HandsayError(f"{sheet.path} is not valid CSV: {str(error).splitlines()[0]}") from None
    if len(cells) != len(numbers):
        raise HandsayError(f"{sheet.path} is not valid CSV: its quotes do not pair up")
    trimmed = pl.col(pl.String).str.strip_chars()
    cells = cells.select(*names).with_columns(pl.when(trimmed != "").then(trimmed))
    blank = pl.all_horizontal(pl.col(*names).is_null())
    repeated_header = pl.all_horizontal(
        pl.col(key).cast(pl.String).str.to_lowercase().eq_missing(names[key]) for key in list(names)[:2]
    )
    cells = cells.with_columns(pl.Series(LINE, numbers, pl.Int64)).filter(~blank & ~repeated_header).rename(names)
    if len(cells) > 1 and _gives_units(cells.row(0, named=True), numeric):
        cells = cells[1:]
    first_cells = [str(cell).lower() for cell in cells[-2:, 0]]
    return cells[:-1] if len(set(first_cells)) == 2 and first_cells[-1] in SUMMARY_ROWS else cells


def read_numbers(sheet: Sheet, cells: pl.DataFrame, names: Sequence[str], required: Collection[str]) -> pl.DataFrame:
    """Those columns as floats, with NaN for no reading. One that holds only words is a note, and is left out."""
    columns = []
    for text, number in as_numbers(sheet, cells, names):
        if text.name not in required and number.count() == 0 < text.count():
            continue
        bad = unusable(text, number)
        if text.name in required:
            bad |= number.fill_nan(None).is_null()
        if bad.any():
            row = bad.arg_true()[0]
            found = "empty" if text[row] is None else f"{str(text[row])[:30]!r}, which is not a usable number"
            raise sheet.error(cells[LINE][row], f"{text.name} is {found}")
        columns.append(number.fill_null(float("nan")))
    return pl.DataFrame(columns)


def as_numbers(sheet: Sheet, cells: pl.DataFrame, names: Sequence[str]) -> Iterator[tuple[pl.Series, pl.Series]]:
    """Each of those columns, null where it has no reading, beside its floats, null too where it has no number."""
    texts = pl.DataFrame([cells[name] for name in names])
    numbers = texts.cast(pl.Float64, strict=False)
    if numbers.null_count().rows() != texts.null_count().rows():
        texts = texts.cast(pl.String).select(pl.when(~pl.all().str.to_lowercase().is_in(NO_READING)).then(pl.all()))
        numbers = _with_decimal_points(sheet, cells[LINE], texts).cast(pl.Float64, strict=False)
    return zip(texts, numbers, strict=True)


def unusable(text: pl.Series, number: pl.Series) -> pl.Series:
    return (text.is_not_null() & number.is_null()) | (number.fill_nan(None).abs() > MAX_READING).fill_null(False)


def one_spelling(texts: pl.Series) -> pl.Series:
    """Names that differ only in case, spacing, a full stop or how accents are stored become the first of them."""
    firsts: dict[str, str] = {}
    spellings = {
        text: firsts.setdefault(" ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip("."), text)
        for text in texts.drop_nulls().unique(maintain_order=True)
    }
    return texts.replace(spellings) if len(firsts) < len(spellings) else texts


def _gives_units(row: Mapping[str, object], numeric: Collection[str]) -> bool:
    texts = [str(row[name]).lower() for name in numeric if row[name] is not None]
    worded = any(text == "-" or text not in (*NO_READING, "inf") for text in texts)  # a dash says "no unit"
    return worded and not any(re.match(r"\W*\d", text) for text in texts)


def _rows(sheet: Sheet, damaged: list[int] | None) -> tuple[bytes, list[int]]:
    """The rows under a header of column numbers, and the line of each."""
    separator, width = sheet.separator, len(sheet.columns)
    named_width = max(column for column, name in enumerate(sheet.columns) if name) + 1
    data, numbers = io.BytesIO(), []
    data.write(separator.join(map(str, range(width))).encode())
    for number, line in enumerate(sheet.lines, start=sheet.first_line):
        if line.count(separator) != width - 1 or '"' in line:
            if not line.strip(f'{separator} \t"\x1a') or line.startswith(("#", '"# ', "//")):
                continue
            try:
                _check_width(sheet, number, line, named_width)
            except HandsayError:
                if damaged is None:
                    raise
                damaged.append(number)
                continue
        data.write(f"\n{line}".encode())
        numbers.append(number)
    return data.getvalue(), numbers


def _check_width(sheet: Sheet, number: int, line: str, named_width: int) -> None:
    try:
        row = next(csv.reader([f"{line}\n"], delimiter=sheet.separator))
    except csv.Error as error:
        raise sheet.error(number, f"this is not CSV ({error})") from None
    if row[-1].endswith("\n"):
        raise sheet.error(number, "a quote is not closed; a cell cannot hold a line break")
    if len(row) < named_width or any(cell.strip() for cell in row[len(sheet.columns) :]):
        raise sheet.error(number, f"the row has {len(row)} cells, but the header has {named_width}")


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
