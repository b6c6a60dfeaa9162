"""Text in columns, from a recorder or a spreadsheet."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.exchange.cells import read_cells
from calibration.importing.headings import Line, marks_between
from calibration.importing.log import LABEL_FACTS, Given
from calibration.importing.readers.cells import Columns, facts_among, table_of
from calibration.importing.readers.grid import Grid
from calibration.importing.report import Report
from calibration.importing.table import Table
from device.data.spreadsheet import Sheet, named_twice


def read_columns(path: Path, lines: list[str], grid: Grid, given: Given, report: Report) -> Table:
    sheet = _sheet(path, lines, grid)
    kinds = {name: kind for name, kind in zip(sheet.columns, grid.kinds, strict=False) if name}
    columns = Columns(kinds, facts_among(path, sheet.columns, kinds, given, report), named=bool(grid.header))
    damaged: list[int] = []
    table, numbers = table_of(sheet, read_cells(sheet, columns.measured, damaged), columns, damaged, given, report)
    report.understood(path, "columns under a header" if grid.header else "columns without a header")

    rest = np.setdiff1d(np.arange(1, len(lines) + 1), numbers.to_numpy(), assume_unique=True)
    header = lines[grid.start - 1] if grid.header else None
    between = [
        Line(number, row, "" if lines[number - 1] == header else lines[number - 1])
        for number, row in zip(rest.tolist(), np.searchsorted(numbers.to_numpy(), rest).tolist(), strict=True)
    ]
    labelled = bool(LABEL_FACTS & set(columns.facts.values()))
    marks, used = marks_between(path, between, len(table), labelled, report)
    report.dropped_lines(path, "damaged lines", sorted(set(damaged) - used))
    return replace(table, marks=marks)


def _sheet(path: Path, lines: list[str], grid: Grid) -> Sheet:
    columns = [" ".join(name.lower().split()) for name in grid.header or ()]
    columns = columns or [f"column {place + 1}" if kind != "other" else "" for place, kind in enumerate(grid.kinds)]
    body, separator = lines[grid.start :], grid.separator
    if separator == " ":
        body, separator = ["\t".join(line.split()) for line in body], "\t"
    sheet = Sheet(path, separator, columns, body, grid.start + 1)
    if twice := named_twice(columns):
        raise sheet.error(grid.start, f"there are two columns named {twice}")
    return sheet
