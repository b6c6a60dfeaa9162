"""A table with a row for each point, as one with a row for each frame."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from calibration.exchange.parquet import MAX_CELLS
from calibration.importing.facts import key_of
from calibration.importing.landmarks.hands import POINTS
from calibration.importing.roles import FRAME
from calibration.importing.table import Rows, Table, as_text, changes_in
from device.data.errors import HandsayError

POINT = re.compile(r"(landmark|keypoint|point|joint|node|lm|kp)(_?(id|idx|index|no|num|number|name))?")
VAGUE_POINT = re.compile(r"id|idx|index")
PART = re.compile(r"(landmark_|body_)?(type|part)|side|handedness|hand(_?(id|idx|index|no|num|label|type|side))?")
AXIS = r"((landmark|lm|norm|normali[sz]ed|pixel)_)?{}(_(norm|normali[sz]ed|px|pixel|coord))?"


def named(pattern: re.Pattern[str] | str, names: Iterable[str]) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, key_of(name))]


def says_which_point(names: Iterable[str]) -> list[str]:
    """The columns that say which point or hand a row is about. They must not be taken for labels."""
    names = list(names)
    is_long = named(POINT, names) and named(AXIS.format("x"), names)
    return (
        [*named(POINT, names), *named(PART, names), *named("row_id", names)]
        if is_long
        else named("handedness|hand_label", names)
    )


def widened(table: Table) -> Table | None:
    columns = [*table.others, *table.names]
    axes = {axis: found[0] for axis in "xyz" if (found := named(AXIS.format(axis), table.names))}
    if not {"x", "y"} <= axes.keys():
        return None
    points = [name for name in named(POINT, columns) if table.column(name).n_unique() >= POINTS]
    points += [name for name in named(VAGUE_POINT, columns) if _counts_points(table.column(name))]
    if not points:
        return None
    parts = named(PART, columns)
    point, part = as_text(table.column(points[0])).fill_null(""), _part_of(table, parts)
    table = table.without([*points, *parts])
    wanted = ~part.str.contains("face").to_numpy()
    frames, keys = _frames_and_keys(table, part, point)
    _, firsts, frame = np.unique(frames, return_index=True, return_inverse=True)
    kept = keys.filter(wanted)
    names = kept.unique(maintain_order=True)
    if len(firsts) * len(names) * len(axes) > min(MAX_CELLS, 1000 * len(table)):
        raise HandsayError(f"{table.path} has a row for each point, but its frames do not share their points")
    values = np.full((len(firsts), len(names), len(axes)), np.nan)
    coordinates = table.values[:, [table.names.index(name) for name in axes.values()]]
    values[frame[wanted], kept.cast(pl.Enum(names)).to_physical().to_numpy()] = coordinates[wanted]
    wide = [f"{name} {axis}" for name in names for axis in axes]
    return replace(table.only(firsts), names=wide, values=values.reshape(len(firsts), -1))


def _counts_points(column: pl.Series) -> bool:
    numbers = column.cast(pl.Float64, strict=False).to_numpy()
    return len(numbers) >= 2 * POINTS and np.array_equal(numbers, np.arange(len(numbers)) % POINTS)


def _part_of(table: Table, columns: list[str]) -> pl.Series:
    texts = pl.DataFrame(
        [pl.repeat("", len(table), eager=True).alias(""), *(as_text(table.column(name)) for name in columns)]
    )
    return texts.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series().str.to_lowercase()


def _frames_and_keys(table: Table, part: pl.Series, point: pl.Series) -> tuple[Rows, pl.Series]:
    """For each row, a number that rises with its frame, and what it is in that frame."""
    keys = part + " " + point
    stamps = [table.others[name] for name in named(FRAME, table.others)][:1]
    if not stamps and table.clock and changes_in(ticks := pl.Series(table.clock.ticks)).mean() < 0.5:
        stamps = [ticks]
    if not stamps:  # a frame begins with the first point of the first part, or of the part that was last
        starts = (point == point[0]) & ((part == part[0]) | part.eq_missing(part.shift()))
        return np.cumsum(starts.to_numpy()), keys
    about = [*stamps, *(table.others[name] for name in table.facts if changes_in(table.others[name]).mean() < 0.5)]
    rows = pl.DataFrame(
        {f"about {place}": column for place, column in enumerate(about)} | {"key": keys}
    ).with_row_index()
    frames = rows.select(pl.col("index").min().over(rows.columns[1:-1]), "key")
    if frames.is_duplicated().any():  # the numbers of the frames begin again, or hands are not told apart
        frames = frames.with_columns(index=pl.Series(np.any([changes_in(column) for column in about], axis=0).cumsum()))
        turn = frames.select(pl.int_range(pl.len()).over("index", "key")).to_series()
        keys = turn.cast(pl.String) + " " + keys
    return frames["index"].to_numpy(), keys
