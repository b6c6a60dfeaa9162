"""Refuses a large text table that is past a limit, without the seconds that reading all of it would take."""

import re
from contextlib import suppress
from pathlib import Path

import polars as pl

from device.data.errors import HandsayError
from device.data.spreadsheet import MAX_COLUMNS, MAX_LINES_ABOVE_HEADER, SEPARATORS
from device.data.text_files import check_size

MAX_BYTES = 2_000_000_000
MAX_TAKES = 200_000
LARGE_BYTES, START_BYTES = 5_000_000, 1_000_000


def check_take_count(path: Path, count: int) -> None:
    if count > MAX_TAKES:
        raise HandsayError(f"{path} is too large: it holds over {MAX_TAKES:,} takes")


def check_before_reading(path: Path) -> None:
    """It judges only what is plain to see. The reader checks every limit again."""
    if not path.is_file() or path.stat().st_size < LARGE_BYTES:
        return
    check_size(path, MAX_BYTES)
    with path.open("rb") as file:
        start = file.read(START_BYTES)
    if b"\0" in start or re.match(rb"(\xef\xbb\xbf)?\s*[\[{]", start) or path.suffix == ".cbor":
        return
    for number, line in enumerate(start.splitlines()[:MAX_LINES_ABOVE_HEADER]):
        separator = max(SEPARATORS, key=lambda each: line.count(each.encode()))
        cells = [cell.strip(b'" ').lower() for cell in line.split(separator.encode())]
        if len(cells) > MAX_COLUMNS:
            raise HandsayError(f"{path} has more columns than the limit of {MAX_COLUMNS:,}")
        if place := [place for place, cell in enumerate(cells) if cell == b"take"]:
            _check_takes(path, separator, number, place[0])
            return


def _check_takes(path: Path, separator: str, lines_above: int, column: int) -> None:
    with suppress(pl.exceptions.PolarsError):
        rows = pl.scan_csv(path.absolute(), separator=separator, skip_lines=lines_above, infer_schema=False, glob=False)
        check_take_count(
            path, rows.select(pl.nth(column).n_unique()).collect().item() - 2
        )  # but for a blank, and a header
