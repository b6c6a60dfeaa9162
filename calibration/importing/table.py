"""Rows and columns as a reader found them, whatever the kind of file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from calibration.importing.log import Clock, Marks
from device.data.frames import Floats
from device.protocols.text import unnamed

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    names: Sequence[str]  # of the columns that may be readings
    values: Floats  # (rows, names)
    others: Mapping[str, pl.Series] = field(default_factory=dict)  # the columns that are not
    facts: Mapping[str, str] = field(default_factory=dict)  # what some of those tell: label, take and so on
    clock: Clock | None = None
    marks: Marks = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nameless(self) -> bool:
        return tuple(self.names) == unnamed(len(self.names))

    def column(self, name: str) -> pl.Series:
        return self.others[name] if name in self.others else pl.Series(name, self.values[:, self.names.index(name)])

    def only(self, rows: Rows) -> "Table":
        """The rows must be in order."""
        return replace(
            self,
            values=self.values[rows],
            others={name: column.gather(rows) for name, column in self.others.items()},
            clock=self.clock and Clock(self.clock.name, self.clock.ticks[rows]),
            marks=[(int(np.searchsorted(rows, row)), facts) for row, facts in self.marks],
        )

    def setting_aside(self, names: Collection[str], facts: Mapping[str, str] | None = None) -> "Table":
        """With these columns no longer among the readings."""
        if not names:
            return self
        kept = [place for place, name in enumerate(self.names) if name not in names]
        return replace(
            self,
            names=[self.names[place] for place in kept],
            values=self.values.take(kept, axis=1),
            others={**self.others, **{name: self.column(name) for name in names}},
            facts={**self.facts, **(facts or {})},
        )

    def without(self, names: Collection[str | None]) -> "Table":
        """Drops these from the columns that are not readings."""
        others = {name: column for name, column in self.others.items() if name not in names}
        return replace(self, others=others, facts={name: fact for name, fact in self.facts.items() if name in others})


def as_text(column: pl.Series) -> pl.Series:
    """Whole numbers lose their decimals, so that class 1.0 is class 1."""
    texts = column.fill_nan(None) if column.dtype.is_float() else column
    return texts.cast(pl.String).str.replace(r"^(\d+)\.0+$", "$1")


def changes_in(column: pl.Series) -> NDArray[np.bool_]:
    """The rows that differ from the one before, and the first."""
    return np.append(True, column.ne_missing(column.shift())[1:].to_numpy())
