"""What the columns beside the readings say of labels, and of where takes end."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from calibration.exchange.cells import one_spelling
from calibration.exchange.sizing import check_take_count
from calibration.importing.clocks import counts_rows, is_clock
from calibration.importing.facts import ONLY_IN_COMMENTS, fact_named, key_of
from calibration.importing.log import BLOCK, Marks
from calibration.importing.table import Table, as_text, changes_in

LABELS = ("label", "signs", "class")
LONGEST_RUN_OF_EXAMPLES = 3  # in the median: no take is as short
WRAPS = (127, 255, 1023, 4095, 32767, 65535)  # the last numbers of counters that run out of bits


def marks_of(table: Table) -> Marks:
    """A mark wherever a fact changes. If takes are numbered, blank lines and row counters do not end them."""
    marks = [mark for name, fact in table.facts.items() for mark in _changes(table, name, fact)]
    marks += [(0, {"rate": f"{rate:g}"}) for rate in _rates(table)][:1]
    marks = [*table.marks, *marks]
    if any("take" in facts for row, facts in marks if row):
        return [(row, facts) for row, facts in marks if BLOCK not in facts]
    return [*marks, *((row, {BLOCK: ""}) for row in _restarts(table))]


def holds_examples(table: Table) -> bool:
    """Whether each row is an example by itself, because labels last for only a row or two."""
    name = next((name for name, fact in table.facts.items() if fact in LABELS), None)
    if name is None or table.others[name].has_nulls():
        return False
    runs = np.diff(np.append(np.flatnonzero(changes_in(table.others[name])), len(table)))
    recur = table.others[name].n_unique() < len(runs)
    return bool(
        (recur or fact_named(name)) and len(runs) > 2 and runs.min() == 1 and np.median(runs) <= LONGEST_RUN_OF_EXAMPLES
    )


def _changes(table: Table, name: str, fact: str) -> Marks:
    """Marks for one column. If it is filled only in each take's first row, empty cells repeat the last value."""
    column = table.others[name]
    numbers_rows = key_of(name) != "take" and not column.has_nulls() and changes_in(column).mean() > 0.6
    if not column.count() or (fact in ("take", BLOCK) and numbers_rows):
        return []
    column = column.fill_nan(None) if column.dtype.is_float() else one_spelling(as_text(column))
    once = column.has_nulls() and not (column == column.shift()).any()
    rows = np.flatnonzero(column.is_not_null().to_numpy() if once else changes_in(column))
    check_take_count(table.path, len(rows))
    return [(row, {fact: text or ""}) for row, text in zip(rows.tolist(), as_text(column.gather(rows)), strict=True)]


def _rates(table: Table) -> Iterator[float]:
    for name, column in table.others.items():
        if ONLY_IN_COMMENTS["rate"].fullmatch(key_of(name)) and column.dtype.is_float():
            yield from (rate for rate in [column.fill_nan(None).median()] if isinstance(rate, float) and rate > 0)


def _restarts(table: Table) -> list[int]:
    """The rows where a count of rows begins again."""
    rows: set[int] = set()
    for name, column in table.others.items():
        if table.facts.get(name, "take") == "take" and not is_clock(name):
            numbers = column.cast(pl.Float64, strict=False).to_numpy()
            if counts_rows(numbers):
                again = (numbers[1:] < numbers[:-1]) & (numbers[1:] <= 1) & ~np.isin(numbers[:-1], WRAPS)
                rows.update((np.flatnonzero(again) + 1).tolist())
    check_take_count(table.path, len(rows))
    return sorted(rows)
