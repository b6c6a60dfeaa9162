"""The corpora that the base model may learn from, as clips."""

from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from calibration.exchange.tables import read_table
from device.data.takes import Take
from recognizer.base.gauge import Gauge
from training.clips import Clip, clips_of, held_still
from training.lexicon import Entries, read_entries, same_signs

FILES = ("wlasl.parquet", "wlasl_same_sign.csv", "asl_stills.parquet", "asl_lex.csv")
MOVING_LETTERS = {"J"}  # a still does not show them


@dataclass(frozen=True, eq=False)
class Corpora:
    folder: Path

    def __post_init__(self) -> None:
        if missing := [name for name in FILES if not (self.folder / name).is_file()]:
            raise click.ClickException(f"{self.folder} lacks {', '.join(missing)}")

    def entries(self) -> Entries:
        return read_entries(self.folder / "asl_lex.csv")

    def same_signs(self) -> dict[str, set[str]]:
        return same_signs(self.folder / "wlasl_same_sign.csv")

    def takes(self) -> list[Take]:
        return read_table(self.folder / "wlasl.parquet")

    def clips(self, gauge: Gauge) -> list[Clip]:
        return clips_of(self.takes(), gauge)

    def pictures(self) -> list[Take]:
        return [take for take in read_table(self.folder / "asl_stills.parquet") if take.signs[0] not in MOVING_LETTERS]

    def stills(self, gauge: Gauge, rng: np.random.Generator) -> list[Clip]:
        return [held_still(take, gauge, rng) for take in self.pictures()]
