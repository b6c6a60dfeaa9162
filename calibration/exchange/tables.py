"""The takes table, with a row per frame: as CSV, as Parquet, or as a data frame."""

import gzip
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import polars as pl

from calibration.exchange.cells import LINE, read_cells_in_blocks, without_totals
from calibration.exchange.numbers import Readings, as_numbers, required_numbers
from calibration.exchange.parquet import named_columns, open_parquet, typed_cells
from calibration.exchange.sizing import check_lengths, read_within_limits, run_ends
from calibration.exchange.take_index import LABELS, TakeIndex
from device.data.channels import GLOVE, channel_name
from device.data.errors import HandsayError
from device.data.spreadsheet import FORMULA, Sheet, find_sheet
from device.data.takes import Take
from device.data.text_files import blocks_of_lines, is_parquet

REQUIRED = ("take", "time")
CELLS_A_READ, CELLS_A_BLOCK = 16_000_000, 1_000_000


def read_tables(paths: Iterable[Path]) -> list[Take]:
    return [take for path in paths for take in read_table(path)]


def read_table(path: Path) -> list[Take]:
    if is_parquet(path):
        with open_parquet(path) as table:
            return takes_in_frame(table, path)
    return takes_in_text(path, read_within_limits(path))


def takes_in_text(path: Path, data: bytes) -> list[Take]:
    lines = blocks_of_lines(path, data)
    sheet = find_sheet(path, next(lines), REQUIRED)
    channels = _channel_columns(sheet.path, sheet.columns)
    readings, indexes = Readings(sheet, channels), []
    for cells in read_cells_in_blocks(sheet, lines, ["time", *channels]):
        time, *columns = as_numbers(sheet, cells, ["time", *channels])
        unguarded = (pl.col(name).str.replace(f"^'{FORMULA}", "$1") for name in LABELS if name in cells)
        indexes.append(cells.select(*unguarded, LINE, required_numbers(sheet, cells[LINE], *time)))
        readings.add(cells[LINE], columns)
    return _takes(sheet, TakeIndex.of(sheet, pl.concat(indexes) if indexes else pl.DataFrame()), readings)


def takes_in_frame(table: pl.DataFrame | pl.LazyFrame, origin: Path) -> list[Take]:
    """The labels and times are read and checked first, and then the readings, a block at a time."""
    table = table.lazy()
    names = named_columns(table.collect_schema(), origin)
    if missing := [name for name in REQUIRED if name not in names.values()]:
        raise HandsayError(f"{origin} has no column named {' or '.join(missing)}")
    channels = _channel_columns(origin, names.values())
    of_channels = [place for place, column in enumerate(table.collect_schema()) if names.get(column) in channels]
    sheet, cells = typed_cells(table.drop(pl.selectors.by_index(of_channels)).collect(), origin, LABELS)
    cells = without_totals(cells)
    check_lengths(origin, run_ends(cells))
    (time,) = as_numbers(sheet, cells, ["time"])
    index = TakeIndex.of(sheet, cells.with_columns(required_numbers(sheet, cells[LINE], *time)))
    readings, start = Readings(sheet, channels), 0
    for block in _blocks(table.select(pl.nth(of_channels)), len(cells), len(channels)):
        lines, numbers = cells[LINE].slice(start, len(block)), typed_cells(block, origin, ())[1]
        readings.add(lines, list(as_numbers(sheet, numbers.with_columns(lines), channels)))
        start += len(block)
    return _takes(sheet, index, readings)


def _blocks(table: pl.LazyFrame, rows: int, width: int) -> Iterator[pl.DataFrame]:
    """Each read of a Parquet file unpacks a whole group of its rows, so reads are larger than blocks."""
    for start in range(0, rows, size := CELLS_A_READ // width):
        yield from table.slice(start, min(size, rows - start)).collect().iter_slices(CELLS_A_BLOCK // width)


def _channel_columns(path: Path, columns: Iterable[str]) -> list[str]:
    if not (names := [name for name in columns if name and name not in (*LABELS, "time")]):
        raise HandsayError(f"{path} has no columns of sensor readings")
    return names


def _takes(sheet: Sheet, index: TakeIndex, readings: Readings) -> list[Take]:
    names, values = readings.gathered()
    channels = tuple(map(channel_name, _channel_columns(sheet.path, names)))
    if len(set(channels)) < len(channels):
        raise HandsayError(f"{sheet.path} names a channel twice, with and without 'glove.'")
    return index.takes(channels, values)


def frame_of(takes: Sequence[Take]) -> pl.DataFrame:
    """With null for an empty label or a missing reading."""
    channels = list(dict.fromkeys(channel for take in takes for channel in take.frames.channels))
    labels = pl.DataFrame(
        [(take.name, take.signer, take.session, take.hand, " ".join(take.signs)) for take in takes],
        schema=dict.fromkeys(LABELS, pl.String),
        orient="row",
    ).select(pl.all().replace("", None))
    readings = np.concatenate([np.column_stack([take.frames.times, take.frames.select(channels)]) for take in takes])
    channels = [f"{GLOVE}.{name}" if name in (*LABELS, "time") else name for name in channels]
    return labels[np.repeat(np.arange(len(takes)), [len(take.frames) for take in takes])].hstack(
        pl.DataFrame(readings, schema=["time", *channels], orient="row").fill_nan(None)
    )


def write_table(takes: Sequence[Take], path: Path) -> None:
    """As Parquet if the name ends in .parquet, and otherwise as CSV, gzipped if it ends in .gz."""
    table, suffix = frame_of(takes), path.suffix.lower()
    if suffix == ".parquet":
        table.write_parquet(packed := io.BytesIO())  # polars would report a full disk as an error of its own
        path.write_bytes(packed.getbuffer())
        return
    table = table.with_columns(pl.col(*LABELS).str.replace(f"^{FORMULA}", "'$1"))
    with (
        path.open("wb") as file,
        gzip.GzipFile("", "wb", 3, file, mtime=0) if suffix == ".gz" else nullcontext(file) as out,
    ):
        for number, block in enumerate(table.iter_slices(100_000)):
            out.write(block.write_csv(include_header=number == 0).encode())
