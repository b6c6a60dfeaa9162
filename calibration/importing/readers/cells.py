"""Columns of any origin, sorted into readings and the rest by their names and by what they hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from calibration.exchange.cells import LINE
from calibration.exchange.numbers import as_numbers, unusable
from calibration.exchange.parquet import typed_cells
from calibration.importing.clocks import TIME_OF_DAY, is_clock, seconds_of_day
from calibration.importing.facts import fact_named, key_of
from calibration.importing.interpreting import SENDER
from calibration.importing.landmarks.long import says_which_point
from calibration.importing.log import BLOCK, LABEL_FACTS, Clock, Given, NotALog
from calibration.importing.readers.grid import kind_of
from calibration.importing.report import Report
from calibration.importing.table import Table
from device.data.channels import channel_name
from device.data.errors import HandsayError
from device.data.spreadsheet import Sheet, check_column_count
from device.protocols.text import unnamed

NOTES = ("note", "notes", "comment", "comments", "remark", "remarks", "status", "date", "split", "source", "unit")
FILES = ("file", "filename", "file_name", "path", "video", "video_name", "image", "image_path")
MAX_DAMAGED_SHARE = 0.2  # any more, and the file has been misunderstood
ROWS_SAMPLED = 100


@dataclass(frozen=True)
class Columns:
    kinds: Mapping[str, str]  # of each: "number", "time", "words" or "other"
    facts: Mapping[str, str]  # of those that tell one
    named: bool = True

    @property
    def measured(self) -> list[str]:
        """A column that was empty in the sample may be a sensor that was read only now and then."""
        numeric = ("number", "other") if self.named else ("number",)
        return [name for name, kind in self.kinds.items() if kind in numeric and name not in self.facts]


def table_of_frame(path: Path, frame: pl.DataFrame, given: Given, report: Report) -> Table:
    """A table from columns that already have types, as in Parquet or JSON."""
    check_column_count(path, frame.width)
    if frame.is_empty():
        raise NotALog(f"{path} holds no rows")
    frame = frame.with_columns(pl.col(pl.Datetime).dt.epoch("us"), pl.col(pl.Duration).dt.total_microseconds())
    sheet, cells = typed_cells(frame, path, ())
    sample = cells.gather_every(len(cells) // ROWS_SAMPLED + 1)
    kinds = {
        name: "number" if sample[name].dtype.is_numeric() else kind_of(sample[name].drop_nulls().to_list())
        for name in sheet.columns
    }
    columns = Columns(kinds, facts_among(path, sheet.columns, kinds, given, report))
    table, _ = table_of(sheet, cells, columns, damaged := list[int](), given, report)
    report.dropped_lines(path, "damaged rows", damaged)
    return table


def facts_among(
    path: Path, columns: list[str], kinds: Mapping[str, str], given: Given, report: Report
) -> dict[str, str]:
    """The fact that each column tells. A second column of the same fact only ends takes."""
    facts: dict[str, str] = {}
    spoken_for = says_which_point(kinds)
    # Of a class number and its name, the name is the better label. Numbers named "hand" may be a sensor's.
    for name in sorted(kinds, key=lambda name: kinds[name] != "words"):
        if name not in spoken_for and (fact := fact_named(name)) and (fact, kinds[name]) != ("hand", "number"):
            facts[name] = fact if fact not in facts.values() or fact == "take" else BLOCK
    if wanted := given.label_column:
        by_place = {str(place): name for place, name in enumerate(columns, start=1)}
        if (name := by_place.get(wanted, " ".join(wanted.lower().split()))) not in kinds:
            raise HandsayError(f"{path} has no column {wanted} to take labels from")
        facts = {each: BLOCK if fact in LABEL_FACTS else fact for each, fact in facts.items()} | {name: "label"}
    elif not LABEL_FACTS & set(facts.values()) and given.label is None and not given.label_from:
        taken = {*facts, *spoken_for, *NOTES, *FILES}
        words = [name for name in kinds if kinds[name] == "words" and name not in taken and not _is_id(name)]
        if len(words) > 1:
            raise HandsayError(f"{path}: {' or '.join(words)} could hold the labels; choose with --label-column")
        if words:
            facts[words[0]] = "label"
            report.assumed(path, f"{words[0]} holds the labels")
    return {name: "take" for name in kinds if name in FILES and kinds[name] != "number"} | facts


def table_of(
    sheet: Sheet, cells: pl.DataFrame, columns: Columns, damaged: list[int], given: Given, report: Report
) -> tuple[Table, pl.Series]:
    """The sound rows, and the line of each. Adds the others to `damaged`."""
    path, kinds = sheet.path, columns.kinds
    cells, numbers = _readings(sheet, cells, columns, damaged)
    names: Sequence[str] = [channel_name(name) for name in numbers.columns]
    if not columns.named or tuple(names) == unnamed(len(names)):
        names = given.names_for(path, numbers.width)
    elif len(set(names)) < len(names):
        raise HandsayError(f"{path} names a channel twice")
    clock, others = None, {name: cells[name] for name in kinds if name not in numbers.columns}
    for name in others.keys() - columns.facts.keys() - set(says_which_point(kinds)):
        if kinds[name] != "time" and not is_clock(name):
            report.understood(path, f"{name} holds no readings, and is left out")
    stamps = (seconds_of_day(others[name]) for name in others if kinds[name] == "time")
    if (ticks := next((each for each in stamps if not np.isnan(each).any()), None)) is not None:
        clock = Clock("seconds", ticks)
    return Table(path, names, numbers.to_numpy(order="c"), others, columns.facts, clock), cells[LINE]


def _is_id(name: str) -> bool:
    return key_of(name).endswith("_id") or bool(SENDER.fullmatch(key_of(name)))


def _readings(
    sheet: Sheet, cells: pl.DataFrame, columns: Columns, damaged: list[int]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sound rows, and their columns that do hold numbers."""
    kinds = columns.kinds
    read = as_numbers(sheet, cells, columns.measured)
    pairs = [(text, number) for text, number in read if number.count() or kinds[text.name] == "number"]
    if not pairs:
        raise NotALog(f"{sheet.path} has no columns of sensor readings")
    # A clock in nanoseconds is past the limit for a reading.
    faults = pl.DataFrame(
        [(unusable(text, number) if not is_clock(text.name) else number.is_null()) for text, number in pairs]
    )
    bad = faults.select(pl.any_horizontal(pl.all())).to_series()
    if stamps := next((name for name, kind in kinds.items() if kind == "time"), None):
        bad |= ~cells[stamps].str.contains(TIME_OF_DAY).fill_null(False)
    total = len(cells) + len(damaged)
    damaged += cells[LINE].filter(bad).to_list()
    if len(damaged) > max(1, MAX_DAMAGED_SHARE * total) or bad.all():
        line = min(damaged, default=sheet.first_line)
        found = repr(sheet.lines[line - sheet.first_line][:60]) if sheet.lines else "it"
        raise sheet.error(line, f"{found} does not fit the columns, nor do {len(damaged) - 1:,} more of {total:,} rows")
    return cells.filter(~bad), pl.DataFrame([number for _, number in pairs]).filter(~bad)
