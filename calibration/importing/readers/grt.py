"""The labelled data files of the Gesture Recognition Toolkit: time series, and single examples."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from device.data.errors import HandsayError
from device.data.frames import Floats
from device.protocols.text import unnamed

KINDS = re.compile(r"GRT_LABELLED_(TIME_SERIES_|CONTINUOUS_TIME_SERIES_)?CLASSIFICATION_(DATA_)?FILE")
DATA_BEGINS = re.compile(r"^(Labelled\w*)?(Training)?Data:", re.MULTILINE)
SERIES = re.compile(r"\s*ClassID:\s*(\d+)\s+TimeSeriesLength:\s*(\d{1,9})\s+TimeSeriesData:")


def is_grt(lines: list[str]) -> bool:
    return next((line for line in lines[:5] if line.strip()), "").lstrip().startswith("GRT_")


def read_grt(path: Path, lines: list[str]) -> tuple[pl.DataFrame, bool]:
    """The data set's rows, and whether each row is an example by itself."""
    text = "\n".join(lines).lstrip()
    kind, data = KINDS.match(text), DATA_BEGINS.search(text)
    width = re.search(r"NumDimensions:\s*([1-9]\d{0,3})\b", text[: data.start() if data else 0])
    if not (kind and data and width):
        raise HandsayError(f"{path} is a GRT file, but not a whole one of labelled classes")
    header, body, count = text[: data.start()], text[data.end() :], int(width[1])
    names = dict(re.findall(r"(?m)^(\d+)[ \t]+\d+[ \t]+(?!NOT_SET)(\S+)", header))
    if kind[1] == "TIME_SERIES_":
        blocks = [_series(path, each, count) for each in re.split(r"\*{4,}TIME_SERIES\*+", body)[1:]]
        rows = np.concatenate([np.empty((0, count + 1)), *blocks])
        takes, found = {"take": np.repeat(np.arange(len(blocks)), [len(each) for each in blocks])}, len(blocks)
    else:
        rows, takes = _numbers(path, body, count + 1), {}
        found = len(rows)
    if (total := re.search(r"TotalNum\w+:\s*(\d{1,9})", header)) and int(total[1]) != found:
        raise HandsayError(f"{path} lists {total[1]} examples, but holds {found}")
    labels = pl.Series(rows[:, 0]).cast(pl.Int64, strict=False).cast(pl.String).replace(names)
    readings = dict(zip(unnamed(count), rows[:, 1:].T, strict=True))
    return pl.DataFrame({"label": labels, **takes, **readings}), not kind[1]


def _series(path: Path, text: str, count: int) -> Floats:
    """The rows of one time series, with its class as the first column."""
    if not (found := SERIES.match(text)):
        raise HandsayError(f"{path} has a time series without its ClassID or its length")
    rows = _numbers(path, text[found.end() :], count)
    if len(rows) != int(found[2]):
        raise HandsayError(f"{path} has a time series of {len(rows)} rows, whose length is given as {found[2]}")
    return np.column_stack([np.full(len(rows), float(found[1])), rows])


def _numbers(path: Path, text: str, count: int) -> Floats:
    try:
        return np.array(text.split(), float).reshape(-1, count)
    except ValueError:
        raise HandsayError(f"{path} has a row that is not {count} numbers") from None
