"""A sheet of sensor readings as columns, with every fault traced to its line."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate, compress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from device.data.errors import HandsayError
from device.data.spreadsheet import Sheet, check_column_count

LINE = "line in the file"
NO_READING = ["nan", "na", "n/a", "#n/a", "null", "none", "-"]
SUMMARY_ROWS = ("total", "sum", "average", "mean")


def read_cells(sheet: Sheet, numeric: Collection[str], damaged: list[int] | None = None) -> pl.DataFrame:
    """Trimmed text under each named column, null where empty, and the LINE of each row. Blank rows are dropped.

    The `numeric` columns come as floats if they hold nothing else, which takes far less time and memory.
    A row of the wrong width is an error, unless there is a list of `damaged` lines to add it to.
    """
    return without_totals(_without_units(_cells(sheet, numeric, damaged), numeric))


def read_cells_in_blocks(
    sheet: Sheet, later_lines: Iterable[list[str]], numeric: Collection[str]
) -> Iterator[pl.DataFrame]:
    """As `read_cells` does, for a sheet that holds only the first block of its file's lines."""
    parts = accumulate(
        later_lines,
        lambda last, lines: replace(last, lines=lines, first_line=last.first_line + len(last.lines)),
        initial=sheet,
    )
    blocks = (cells for part in parts if len(cells := _cells(part, numeric, None)))
    if (first := next(blocks, None)) is not None:
        held = _without_units(first, numeric)
        for cells in blocks:
            yield held
            held = cells
        yield without_totals(held)


def _cells(sheet: Sheet, numeric: Collection[str], damaged: list[int] | None) -> pl.DataFrame:
    width = len(sheet.columns)
    check_column_count(sheet.path, width)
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
    return cells.with_columns(pl.Series(LINE, numbers, pl.Int64)).filter(~blank & ~repeated_header).rename(names)


def _without_units(cells: pl.DataFrame, numeric: Collection[str]) -> pl.DataFrame:
    return cells[1:] if len(cells) > 1 and _gives_units(cells.row(0, named=True), numeric) else cells


def without_totals(cells: pl.DataFrame) -> pl.DataFrame:
    """A last row that a spreadsheet added. A take that is named "total" has more than one row."""
    if cells.is_empty():
        return cells
    *before, last = (str(cell).strip().lower() for cell in cells[-2:, 0])
    return cells[:-1] if last in SUMMARY_ROWS and last not in before else cells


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


def _rows(sheet: Sheet, damaged: list[int] | None) -> tuple[bytes, NDArray[np.intp]]:
    """The rows under a header of column numbers, and the line of each."""
    separator, width = sheet.separator, len(sheet.columns)
    named_width = max(column for column, name in enumerate(sheet.columns) if name) + 1
    kept = [line.count(separator) == width - 1 and '"' not in line for line in sheet.lines]
    for place in np.flatnonzero(np.logical_not(kept)).tolist():
        line, number = sheet.lines[place], sheet.first_line + place
        if line.strip(f'{separator} \t"\x1a') and not line.startswith(("#", '"# ', "//")):
            try:
                _check_width(sheet, number, line, named_width)
                kept[place] = True
            except HandsayError:
                if damaged is None:
                    raise
                damaged.append(number)
    header = separator.join(map(str, range(width)))
    return "\n".join([header, *compress(sheet.lines, kept)]).encode(), sheet.first_line + np.flatnonzero(kept)


def _check_width(sheet: Sheet, number: int, line: str, named_width: int) -> None:
    try:
        row = next(csv.reader([f"{line}\n"], delimiter=sheet.separator))
    except csv.Error as error:
        raise sheet.error(number, f"this is not CSV ({error})") from None
    if row[-1].endswith("\n"):
        raise sheet.error(number, "a quote is not closed; a cell cannot hold a line break")
    if len(row) < named_width or any(cell.strip() for cell in row[len(sheet.columns) :]):
        raise sheet.error(number, f"the row has {len(row)} cells, but the header has {named_width}")
