"""The takes table: CSV with a row per frame."""

import gzip
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import polars as pl
from boltons.fileutils import atomic_save

from calibration import CalibrationError
from calibration.exchange.cells import LINE, one_spelling, read_cells, read_numbers
from device.frames import Frames, channel_name
from device.takes import MAX_TAKE_SECONDS, Take, glosses
from phrasebook.spreadsheet import FORMULA, Sheet, find_sheet
from phrasebook.text_files import read_lines

MAX_BYTES = 2_000_000_000
MAX_TAKES = 200_000
LABELS = ("take", "signer", "session", "hand", "signs")
HANDS = {"": "", "left": "left", "l": "left", "right": "right", "r": "right"}


def read_tables(paths: Iterable[Path]) -> list[Take]:
    return [take for path in paths for take in read_table(path)]


def read_table(path: Path) -> list[Take]:
    return takes_in(find_sheet(path, read_lines(path, MAX_BYTES), required=("take", "time")))


def takes_in(sheet: Sheet) -> list[Take]:
    """The takes in the order of their first rows."""
    measured = [name for name in sheet.columns if name and name not in LABELS]
    cells = read_cells(sheet, measured)
    if cells.is_empty():
        raise CalibrationError(f"{sheet.path} has a header but no takes")
    numbers = read_numbers(sheet, cells, measured, ["time"])
    times = numbers.drop_in_place("time").to_numpy()
    channels = tuple(channel_name(name) for name in numbers.columns)
    if not channels:
        raise CalibrationError(f"{sheet.path} has no columns of sensor readings")
    if len(set(channels)) < len(channels):
        raise CalibrationError(f"{sheet.path} names a channel twice, with and without 'glove.'")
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


def check_take_count(path: Path, count: int) -> None:
    if count > MAX_TAKES:
        raise CalibrationError(f"{path} is too large: it holds over {MAX_TAKES:,} takes")


def write_table(takes: Sequence[Take], path: Path) -> None:
    """Gzipped if the name ends in .gz. The file is replaced in one step."""
    channels = list(dict.fromkeys(channel for take in takes for channel in take.frames.channels))
    labels = pl.DataFrame(
        [(take.name, take.signer, take.session, take.hand, " ".join(take.signs)) for take in takes],
        schema=dict.fromkeys(LABELS, pl.String),
        orient="row",
    ).select(pl.all().str.replace(f"^{FORMULA}", "'$1").replace("", None))
    readings = np.concatenate([np.column_stack([take.frames.times, take.frames.select(channels)]) for take in takes])
    table = labels[np.repeat(np.arange(len(takes)), [len(take.frames) for take in takes])].hstack(
        pl.DataFrame(readings, schema=["time", *channels], orient="row").fill_nan(None)
    )
    with (
        atomic_save(str(path), overwrite_part=True) as file,
        gzip.GzipFile("", "wb", 3, file) if path.suffix == ".gz" else nullcontext(file) as out,
    ):
        for number, block in enumerate(table.iter_slices(100_000)):
            out.write(block.write_csv(include_header=number == 0).encode())


def _labels(sheet: Sheet, cells: pl.DataFrame) -> pl.DataFrame:
    """A row per take. Labels need only stand in a take's first row."""
    labels = cells.select(
        (pl.col(name).str.replace(f"^'{FORMULA}", "$1") if name in cells else pl.lit(None, pl.String).alias(name))
        for name in LABELS
    )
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
