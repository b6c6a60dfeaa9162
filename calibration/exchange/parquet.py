"""Tables whose columns have types already: Parquet files and data frames."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from calibration.exchange.cells import LINE
from device.data.errors import HandsayError
from device.data.spreadsheet import MAX_COLUMNS, Sheet, named_twice
from device.data.text_files import MAX_LINES

MAX_CELLS = 250_000_000
PANDAS_INDEX = re.compile(r"__index_level_\d+__|\s*")


class _Rows(Sheet):
    def error(self, line: int, problem: str) -> HandsayError:
        return HandsayError(f"{self.path}, row {line}: {problem}")


def column_names(path: Path) -> list[str]:
    with _explained(path), path.open("rb") as file:
        return [name.strip().lower() for name in pl.read_parquet_schema(file)]


@contextmanager
def open_parquet(path: Path, unwanted: Callable[[str], bool] = lambda _: False) -> Iterator[pl.LazyFrame]:
    """Its size is judged from its index, before any of it is unpacked."""
    wanted = [place for place, name in enumerate(column_names(path)) if not unwanted(name)]
    with _explained(path):
        table = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        rows, width = table.select(pl.len()).collect().item(), len(wanted)
        if rows > MAX_LINES or width > MAX_COLUMNS or rows * width > MAX_CELLS:
            limits = f"{MAX_LINES:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
            raise HandsayError(f"{path} is too large: a table may have up to {limits}")
        yield table.select(pl.nth(wanted))


def named_columns(columns: Iterable[str], origin: Path) -> dict[str, str]:
    """The trimmed, lower-case name of each column, but for one with no name, and the index that pandas adds."""
    names = {column: column.strip().lower() for column in columns if not PANDAS_INDEX.fullmatch(column)}
    if twice := named_twice(names.values()):
        raise HandsayError(f"{origin} has two columns named {twice}")
    return names


def typed_cells(table: pl.DataFrame, origin: Path, labels: Collection[str]) -> tuple[Sheet, pl.DataFrame]:
    """As `read_cells` gives those of a CSV file: labels as trimmed text, numbers as floats, and each row's number."""
    names = named_columns(table.columns, origin)
    columns = [_cells(table[column].alias(name), name in labels, origin) for column, name in names.items()]
    numbers = pl.int_range(1, len(table) + 1, eager=True).alias(LINE)
    return _Rows(origin, ",", list(names.values()), [], 1), pl.DataFrame([*columns, numbers])


def _cells(column: pl.Series, is_label: bool, origin: Path) -> pl.Series:
    if is_label and column.dtype == pl.List(pl.String):
        column = column.list.join(" ")
    if is_label and column.dtype == pl.Binary:  # older writers do not mark text as text
        column = pl.Series(column.name, [(each or b"").decode(errors="replace") for each in column], pl.String)
    if column.name == "time" and column.dtype == pl.Time:
        column = column.cast(pl.Int64).cast(pl.Duration("ns"))
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        raise HandsayError(f"{origin}: the column {column.name} must hold one number or one text in each row")
    if column.name == "time" and column.dtype in (pl.Datetime, pl.Duration):
        ticks = column.dt.total_microseconds() if column.dtype == pl.Duration else column.dt.epoch("us")
        return (ticks if column.dtype == pl.Duration else ticks - (ticks.min() or 0)) / 1e6
    if not is_label and (column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null)):
        return column.cast(pl.Float64)
    if column.dtype.is_float():  # pandas makes signer 1 into 1.0 if any cell is empty
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String).str.strip_chars().replace("", None)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise HandsayError(f"{path} is a damaged Parquet file ({str(error).splitlines()[0][:100]})") from None
