"""Tells a log with columns from a capture, and finds its separator and header, from a sample of its lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from calibration.exchange.cells import NO_READING
from calibration.exchange.numbers import NUMBER, is_meant_as_number
from calibration.importing.clocks import TIME_OF_DAY, is_clock
from calibration.importing.facts import fact_named, is_comment

SEPARATORS = ";\t|, "  # of equals the first wins, so that 1,5;2,5 is two numbers
WORDS = re.compile(r"(?i:pose:)?[^\W_][^:=|]*")
LINE_MARKS = ("data", "time", "timer", "date")  # what PLX-DAQ firmware sends before its values
TOP_LINES = 60
SPREAD_LINES = 40
FEWEST_NUMBERED = 5  # columns, for 0,1,2,3,4 to be a header by itself
WIDEST_GLOVE = 40  # values; the lines of landmarks are too long for the live decoder
MAX_LINE_LENGTH = 100_000


@dataclass(frozen=True)
class Grid:
    separator: str
    header: list[str] | None
    start: int  # the index of the first line below the header
    kinds: list[str]  # of each column: "number", "time", "words" or "other"


def find_grid(lines: Sequence[str], label_by_place: bool) -> Grid | None:
    """Returns None if the lines are better read as a capture, by the live glove's decoder."""
    stride = max(1, len(lines) // SPREAD_LINES)
    places = [*range(min(len(lines), TOP_LINES)), *range(TOP_LINES, len(lines), stride)]
    sample = {at: lines[at] for at in places if not is_comment(lines[at])}
    splits = {
        separator: {at: cells_of(line, separator) for at, line in sample.items() if separator in line}
        for separator in SEPARATORS
    }
    counts = {separator: {at: _numbers(row) for at, row in rows.items()} for separator, rows in splits.items()}
    # Spaces are a last resort, since they also pad cells and stand within labels.
    separator = max(SEPARATORS, key=lambda each: sum(counts[each].values()) / (1 + (each == " ")))
    rows, count = splits[separator], counts[separator]
    widths: Counter[int] = Counter()
    for at, row in rows.items():
        widths[len(row)] += count[at]
    if not widths.total():
        return None
    width = widths.most_common(1)[0][0]
    full = [at for at in rows if len(rows[at]) == width and count[at] and not _names_columns(rows[at])]
    if not full:
        return None
    kinds = [kind_of([rows[at][column] for at in full]) for column in range(width)]
    first = next((at for at in full if 2 * count[at] >= kinds.count("number")), full[0])
    needed = max((column + 1 for column, kind in enumerate(kinds) if kind != "other"), default=width)
    above = {at: cells_of(lines[at].lstrip("#/"), separator) for at in range(max(0, first - TOP_LINES), first)}
    headers = [at for at, row in above.items() if len(row) >= needed and _is_header(row, kinds, separator)]
    if headers:
        at = max(headers, key=lambda at: (_names_columns(above[at]), len(set(above[at]) - {""}), at))
        return Grid(separator, above[at], at + 1, kinds)
    cells = [cell for at in full for cell in rows[at]]
    from_spreadsheet = any("," in cell and NUMBER.fullmatch(cell) for cell in cells) or '"' in lines[first]
    has_words = kinds.count("words") == 1 and (separator != " " or "words" in (kinds[0], kinds[-1]))
    plain = not any(
        re.search("[:={]", cell) and not re.search(f"(?i)^pose:|{TIME_OF_DAY}", cell) for cell in cells[:width]
    )
    stamped = "time" in kinds and separator != " " and not any(">" in cell or "]" in cell for cell in cells[:width])
    wanted = has_words or from_spreadsheet or stamped or label_by_place or width > WIDEST_GLOVE
    return Grid(separator, None, first, kinds) if wanted and plain and kinds.count("number") > 1 else None


def cells_of(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line[:MAX_LINE_LENGTH].split()
    return [
        cell.strip()
        for cell in next(csv.reader([line[:MAX_LINE_LENGTH]], delimiter=separator, skipinitialspace=True), [])
    ]


def _numbers(row: Sequence[str]) -> int:
    return sum(map(bool, map(NUMBER.fullmatch, row)))


def kind_of(cells: Sequence[str]) -> str:
    """What most of a column's cells hold. A few may be damaged."""
    filled = [cell for cell in cells if cell and cell.lower() not in NO_READING]
    if not filled:
        return "words" if any(cell.lower() == "none" for cell in cells) else "other"
    if 2 * sum(map(is_meant_as_number, filled)) > len(filled):
        return "number"
    if 2 * sum(bool(re.search(TIME_OF_DAY, cell)) for cell in filled) > len(filled):
        return "time"
    words = [cell for cell in filled if WORDS.fullmatch(cell) and cell.lower() not in LINE_MARKS]
    return "words" if 2 * sum(any(map(str.isalpha, cell)) for cell in words) > len(filled) else "other"


def _names_columns(row: Sequence[str]) -> bool:
    """Whether it holds a name that only a header would. That of pandas, 0,1,2,label, is one."""
    numbers = [cell for cell in row if NUMBER.fullmatch(cell)]
    counting = numbers == list(map(str, range(len(numbers))))
    return counting and (len(numbers) >= FEWEST_NUMBERED or any(fact_named(cell) or is_clock(cell) for cell in row))


def _is_header(row: Sequence[str], kinds: Sequence[str], separator: str) -> bool:
    if _names_columns(row):
        return separator != " " or len(row) == len(kinds)
    over_numbers = [cell for cell, kind in zip(row, kinds, strict=False) if kind == "number"]
    # Any banner has words between spaces, and a title row is padded with empty cells.
    named = 2 * sum(bool(cell.strip("-=*_")) for cell in over_numbers) > len(over_numbers) and not any(
        row[len(kinds) :]
    )
    return separator != " " and named and not _numbers(row) and not any(re.search("[:=]", cell) for cell in row)
