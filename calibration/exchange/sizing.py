"""The limits of a takes table. A large one is checked as it is read, which is far quicker than parsing all of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import polars as pl

from device.data.errors import HandsayError
from device.data.spreadsheet import MAX_LINES_ABOVE_HEADER, SEPARATORS, check_column_count
from device.data.takes import MAX_TAKE_SECONDS
from device.data.text_files import GZIP_MARK, MAX_LINES, begins_with, joined, read_chunks

MAX_BYTES = 2_000_000_000
MAX_TAKES = 200_000
IDENTITY = ("take", "signer", "session")
CHUNKS_A_BLOCK = 8
SOON_PARSED_BYTES = 1_000_000


def check_take_count(path: Path, count: int) -> None:
    if count > MAX_TAKES:
        raise HandsayError(f"{path} is too large: it holds over {MAX_TAKES:,} takes")


def too_long(take: str) -> str:
    return f"take {take} lasts over the limit of {MAX_TAKE_SECONDS} s; is time in seconds?"


def read_within_limits(path: Path, is_takes_table: Callable[[list[str]], bool] = lambda _: True) -> bytes:
    """A takes table or a log. Only what is plain to see is refused here, so the parser checks each limit again."""
    if path.stat().st_size > MAX_LINES and not begins_with(path, GZIP_MARK):
        for _ in read_chunks(path, MAX_BYTES):  # counting the lines is quickest if none of them is kept
            pass
    return joined(_checked(path, _blocks(read_chunks(path, MAX_BYTES)), is_takes_table))


def run_ends(rows: pl.DataFrame) -> pl.DataFrame:
    """The first and the last row of each run of rows that name the same take, signer and session."""
    labels = [pl.col(name) for name in IDENTITY if name in rows]
    return rows.filter(pl.any_horizontal(each.ne_missing(each.shift(step)) for each in labels for step in (1, -1)))


def check_lengths(path: Path, ends: pl.DataFrame) -> None:
    """Refuses a take that is too long within one run of rows."""
    seconds = pl.col("time").cast(pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)
    same_run = pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in IDENTITY if name in ends)
    if len(long := ends.filter(same_run, seconds.diff() > MAX_TAKE_SECONDS)["take"].drop_nulls()):
        raise HandsayError(f"{path}: {too_long(long[0])}")


def _blocks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Several chunks at a time, each ending with a whole line if it has one."""
    rest = b""
    while more := list(islice(chunks, CHUNKS_A_BLOCK)):
        lines, line_end, unfinished = more.pop().rpartition(b"\n")
        yield b"".join([rest, *more, lines, line_end] if line_end else [rest, *more, unfinished])
        rest = unfinished if line_end else b""
    yield rest


def _checked(path: Path, blocks: Iterator[bytes], is_takes_table: Callable[[list[str]], bool]) -> Iterator[bytes]:
    first = next(blocks)
    blocks = chain([first], blocks)
    if len(first) < SOON_PARSED_BYTES or not (header := _header(path, first)):
        yield from blocks
        return
    lines_above, separator, columns = header
    wanted = [name for name in columns if name in IDENTITY or (name == "time" and is_takes_table(columns))]
    schema = {name if name in wanted else str(place): pl.String() for place, name in enumerate(columns)}
    ends, names = pl.DataFrame(), set[str]()
    for block in blocks:
        with suppress(pl.exceptions.PolarsError):
            rows = pl.read_csv(
                block,
                has_header=False,
                skip_lines=lines_above + 1 if block is first else 0,
                separator=separator,
                schema=schema,
                columns=list(map(columns.index, wanted)),
                truncate_ragged_lines=True,
            ).filter(~pl.col("take").str.starts_with("#"))
            ends = run_ends(pl.concat([ends.tail(2), rows], how="diagonal"))  # a run may go on from the last block
            names.update(ends["take"].unique().to_list())
            check_take_count(path, len(names) - 2)  # a repeated header and a row of totals are no takes
            if "time" in wanted:
                check_lengths(path, ends)
        yield block


def _header(path: Path, start: bytes) -> tuple[int, str, list[str]] | None:
    """The number of lines above a header that has a take column, its separator and its columns."""
    if b"\0" in start or re.match(rb"(\xef\xbb\xbf)?\s*[\[{]|[\x80-\xd9]", start):  # UTF-16, JSON or CBOR
        return None
    for number, line in enumerate(start.splitlines()[:MAX_LINES_ABOVE_HEADER]):
        text = line.decode("utf-8-sig", "replace")
        separator = max(SEPARATORS, key=text.count)
        columns = [cell.strip('" ').lower() for cell in text.split(separator)]
        check_column_count(path, sum(map(bool, columns)))
        if "take" in columns:
            return number, separator, columns
    return None
