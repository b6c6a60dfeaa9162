"""NumPy's .npy files: a take in each, or a frame."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError

import numpy as np

from calibration.exchange.numbers import MAX_READING
from calibration.exchange.parquet import MAX_CELLS
from calibration.importing.log import Given, NotALog
from calibration.importing.table import Table
from device.data.errors import HandsayError
from device.data.frames import Floats
from device.data.spreadsheet import MAX_COLUMNS

MAGIC = b"\x93NUMPY"
POINTS_OF_A_FRAME = (21, 42, 75, 543)
NUMBERED = re.compile(r"(.*?)(?:[_ -]*(?:frame|keypoints?|landmarks?))?[_ -]*(\d{1,18})", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Frame:
    """One of many files, which make a take together."""

    values: Floats


def read_array(path: Path, given: Given) -> Table | Frame:
    try:
        stored = np.load(path, mmap_mode="r")  # so that its size is known before it is read
    except (ValueError, SyntaxError, TokenError, OverflowError, EOFError):
        raise HandsayError(f"{path} is damaged, or holds pickled objects: save it as an array of numbers") from None
    if stored.dtype.kind not in "fiu" or not stored.size or not stored.ndim:
        raise NotALog(f"{path} holds no numbers: save a plain array of them")
    if stored.size > MAX_CELLS:
        raise HandsayError(f"{path} is too large: an array may have up to {MAX_CELLS:,} numbers")
    shape = stored.shape[:-1] if stored.ndim > 2 and stored.shape[-1] == 1 else stored.shape  # as Keras has it
    if len(shape) > 1 and shape[-2] in POINTS_OF_A_FRAME and 2 <= shape[-1] <= 4:
        hands = 2 if len(shape) > 3 and shape[-3] == 2 else 1
        shape = (*shape[: -1 - hands], hands * shape[-2] * shape[-1])
    shape = (*(size for size in shape[:-1] if size > 1), shape[-1])
    if shape[-1] > MAX_COLUMNS or len(shape) > 3:
        raise HandsayError(f"{path} has the shape {stored.shape}: save a row of up to {MAX_COLUMNS:,} numbers a frame")
    if len(shape) == 3 and given.label is None and not given.label_from:
        raise HandsayError(f"{path} holds {shape[0]:,} takes: if they are of one sign, give --label-from or --label")
    values = np.array(stored, float).reshape(-1, shape[-1])
    if (np.abs(values) > MAX_READING).any():
        raise HandsayError(f"{path} holds numbers that are too large to be readings")
    if len(shape) == 1:
        return Frame(values[0])
    starts = range(0, len(values), shape[1]) if len(shape) == 3 else ()
    return Table(
        path, given.names_for(path, values.shape[1]), values, marks=[(row, {"take": str(row)}) for row in starts]
    )


def takes_among(frames: Mapping[Path, Frame]) -> Iterator[tuple[Path, list[Path]]]:
    """Each take's path and its frames' files in order. Their names differ only in their last number."""
    takes: defaultdict[Path, list[tuple[int, Path]]] = defaultdict(list)
    for path in frames:
        found = NUMBERED.fullmatch(path.stem)
        name, number = (found[1], int(found[2])) if found else (path.stem, 0)
        takes[path.with_name(f"{name}.npy") if name else path.absolute().parent].append((number, path))
    return ((whole, [path for _, path in sorted(parts)]) for whole, parts in takes.items())


def table_of_frames(path: Path, frames: list[Frame], given: Given) -> Table:
    if len({len(frame.values) for frame in frames}) > 1:
        raise HandsayError(f"{path}: its frames hold different numbers of values")
    values = np.stack([frame.values for frame in frames])
    return Table(path, given.names_for(path, values.shape[1]), values)
