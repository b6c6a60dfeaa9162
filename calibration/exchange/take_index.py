"""Which rows of a takes table make each take, and what its labels say."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from calibration.exchange.cells import LINE, one_spelling
from calibration.exchange.sizing import IDENTITY, check_take_count, too_long
from device.data.errors import HandsayError
from device.data.frames import Floats, Frames
from device.data.spreadsheet import Sheet
from device.data.takes import MAX_TAKE_SECONDS, Take, glosses

LABELS = ("take", "signer", "session", "hand", "signs")
HANDS = {"": "", "left": "left", "l": "left", "right": "right", "r": "right"}


class _Entry(NamedTuple):
    rows: slice  # once the table is in the index's order
    name: str
    signs: tuple[str, ...]
    signer: str
    session: str
    hand: str


@dataclass(frozen=True, eq=False)
class TakeIndex:
    order: NDArray[np.intp]  # the table's rows, take by take
    times: Floats  # in that order
    entries: list[_Entry]  # in the order of their first rows

    @classmethod
    def of(cls, sheet: Sheet, cells: pl.DataFrame) -> "TakeIndex":
        """`cells` has the labels, the time as numbers, and the line of each row."""
        if cells.is_empty():
            raise HandsayError(f"{sheet.path} has a header but no takes")
        labels = _labels(sheet, cells)
        order = labels["rows"].explode().to_numpy().astype(np.intp)
        times, lines = cells["time"].to_numpy()[order], cells[LINE].to_numpy()[order]
        entries, start = [], 0
        for name, signer, session, count, texts, hands in labels.with_columns(pl.col("rows").list.len()).iter_rows():
            rows = slice(start, start := start + count)
            own, own_lines = times[rows], lines[rows]
            if len(backwards := own_lines[1:][own[1:] < own[:-1]]):
                problem = f"time runs backwards in take {name}; sort its rows, or give each take a name of its own"
                raise sheet.error(backwards[0], problem)
            if own[-1] - own[0] > MAX_TAKE_SECONDS:
                raise sheet.error(own_lines[0], too_long(name))
            signs, hands = set(map(glosses, texts)), {hand.lower() for hand in hands}
            if len(signs) > 1:
                raise sheet.error(own_lines[0], f"take {name} has different signs in different rows")
            if len(hands) > 1 or not hands <= HANDS.keys():
                raise sheet.error(own_lines[0], f"the hand of take {name} must be left or right")
            entries.append(_Entry(rows, name, min(signs, default=()), signer, session, HANDS[min(hands, default="")]))
        return cls(order, times, entries)

    def takes(self, channels: tuple[str, ...], values: Floats) -> list[Take]:
        """`values` are in the table's order. The takes share them, unless their rows are interleaved."""
        if (np.diff(self.order) != 1).any():
            values = values[self.order]
        return [
            Take(name, Frames(channels, self.times[rows], values[rows]), signs, *wearer)
            for rows, name, signs, *wearer in self.entries
        ]


def _labels(sheet: Sheet, cells: pl.DataFrame) -> pl.DataFrame:
    """A row per take. Labels need only stand in a take's first row."""
    labels = cells.select((pl.col(name) if name in cells else pl.lit(None, pl.String).alias(name)) for name in LABELS)
    if labels["take"].has_nulls():
        raise sheet.error(cells[LINE][labels["take"].is_null().arg_true()[0]], "the take has no name")
    check_take_count(sheet.path, labels["take"].n_unique())  # before the dearer steps
    labels = labels.with_columns(one_spelling(labels["signer"]), one_spelling(labels["session"]))
    labels = labels.with_columns(pl.col("signer", "session").forward_fill().over("take").fill_null(""))
    check_take_count(sheet.path, labels.n_unique(IDENTITY))
    return (
        labels.with_row_index("rows")
        .group_by(IDENTITY, maintain_order=True)
        .agg("rows", pl.col("signs", "hand").drop_nulls().unique())
    )
