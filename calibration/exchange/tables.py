"""The takes table, with a row per frame: as CSV, as Parquet, or as a data frame."""

import gzip
import io
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import polars as pl

from calibration.exchange.cells import LINE, one_spelling, read_cells, read_numbers
from calibration.exchange.parquet import read_parquet, typed_cells
from calibration.exchange.sizing import MAX_BYTES, check_before_reading, check_take_count
from device.data.channels import GLOVE, channel_name
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.spreadsheet import FORMULA, Sheet, find_sheet
from device.data.takes import MAX_TAKE_SECONDS, Take, glosses
from device.data.text_files import is_parquet, read_lines

LABELS = ("take", "signer", "session", "hand", "signs")
REQUIRED = ("take", "time")
HANDS = {"": "", "left": "left", "l": "left", "right": "right", "r": "right"}


def read_tables(paths: Iterable[Path]) -> list[Take]:
    return [take for path in paths for take in read_table(path)]


def read_table(path: Path) -> list[Take]:
    if is_parquet(path):
        return takes_in_frame(read_parquet(path), path)
    check_before_reading(path)
    return takes_in(find_sheet(path, read_lines(path, MAX_BYTES), REQUIRED))


def takes_in(sheet: Sheet) -> list[Take]:
    cells = read_cells(sheet, _measured(sheet))
    unguarded = (pl.col(name).str.replace(f"^'{FORMULA}", "$1") for name in LABELS if name in cells)
    return _takes(sheet, cells.with_columns(unguarded))


def takes_in_frame(table: pl.DataFrame, origin: Path) -> list[Take]:
    sheet, cells = typed_cells(table, origin, LABELS)
    if missing := [name for name in REQUIRED if name not in sheet.columns]:
        raise HandsayError(f"{origin} has no column named {' or '.join(missing)}")
    return _takes(sheet, cells)


def _measured(sheet: Sheet) -> list[str]:
    return [name for name in sheet.columns if name and name not in LABELS]


def _takes(sheet: Sheet, cells: pl.DataFrame) -> list[Take]:
    """In the order of their first rows."""
    if cells.is_empty():
        raise HandsayError(f"{sheet.path} has a header but no takes")
    numbers = read_numbers(sheet, cells, _measured(sheet), ["time"])
    times = numbers.drop_in_place("time").to_numpy()
    channels = tuple(channel_name(name) for name in numbers.columns)
    if not channels:
        raise HandsayError(f"{sheet.path} has no columns of sensor readings")
    if len(set(channels)) < len(channels):
        raise HandsayError(f"{sheet.path} names a channel twice, with and without 'glove.'")
    values, lines = numbers.to_numpy(order="c"), cells[LINE].to_numpy()

    takes = []
    for label in _labels(sheet, cells).iter_rows(named=True):
        rows, name = np.array(label["rows"]), label["take"]
        frames = Frames(channels, times[rows], values[rows])
        if len(backwards := np.flatnonzero(np.diff(frames.times) < 0)):
            problem = f"time runs backwards in take {name}; sort its rows, or give each take a name of its own"
            raise sheet.error(lines[rows[backwards[0] + 1]], problem)
        if frames.seconds > MAX_TAKE_SECONDS:
            problem = f"take {name} lasts {frames.seconds:.0f} s, over the limit of {MAX_TAKE_SECONDS}"
            raise sheet.error(lines[rows[0]], f"{problem}; is time in seconds?")
        signs, hands = {glosses(text) for text in label["signs"]}, {hand.lower() for hand in label["hand"]}
        if len(signs) > 1:
            raise sheet.error(lines[rows[0]], f"take {name} has different signs in different rows")
        if len(hands) > 1 or not hands <= HANDS.keys():
            raise sheet.error(lines[rows[0]], f"the hand of take {name} must be left or right")
        hand = HANDS[min(hands, default="")]
        takes.append(Take(name, frames, min(signs, default=()), label["signer"], label["session"], hand))
    return takes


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


def _labels(sheet: Sheet, cells: pl.DataFrame) -> pl.DataFrame:
    """A row per take. Labels need only stand in a take's first row."""
    labels = cells.select((pl.col(name) if name in cells else pl.lit(None, pl.String).alias(name)) for name in LABELS)
    if labels["take"].has_nulls():
        raise sheet.error(cells[LINE][labels["take"].is_null().arg_true()[0]], "the take has no name")
    check_take_count(sheet.path, labels["take"].n_unique())  # before the dearer steps
    labels = labels.with_columns(one_spelling(labels["signer"]), one_spelling(labels["session"]))
    labels = labels.with_columns(pl.col("signer", "session").forward_fill().over("take").fill_null(""))
    check_take_count(sheet.path, labels.n_unique(["take", "signer", "session"]))
    return (
        labels.with_row_index("rows")
        .group_by("take", "signer", "session", maintain_order=True)
        .agg("rows", pl.col("signs", "hand").drop_nulls().unique())
    )
