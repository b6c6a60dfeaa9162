"""A million frames in each kind of log, through the real command into an empty profile."""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks._timing import seconds, show
from calibration.exchange.tables import read_table
from tests.support.commands import objects
from tests.support.data import shared

FRAMES, FRAMES_PER_TAKE, LABELS = 1_000_000, 200, 50
CHANNELS = [f"s{number}" for number in range(12)]
LINE = "FLEX: {} {} {} {} {} | ACC: {} {} {} | GYRO: {} {} {} | GDP={}"


def main(folder: Path) -> None:
    readings = pl.DataFrame(np.random.default_rng(0).integers(-9000, 9000, (FRAMES, 12)), CHANNELS)
    readings = readings.with_columns(pl.col(CHANNELS[-1]) / 1000)
    take, frame = pl.int_range(FRAMES) // FRAMES_PER_TAKE, pl.int_range(FRAMES) % FRAMES_PER_TAKE
    label = pl.format("SIGN-{}", take % LABELS)
    readings.with_columns(take=take, signs=label, time=frame / 50).write_csv(folder / "table.csv")
    readings.with_columns(gesture=label).write_csv(folder / "labelled.csv")
    line = pl.format(LINE, *CHANNELS)
    lines = readings.select(pl.when(frame == 0).then(pl.format("# label={}\r\n{}", label, line)).otherwise(line))
    (folder / "capture.txt").write_bytes(b"\xfe\x80\x00\r\nMPU6050 ready\r\n" + "\r\n".join(lines.to_series()).encode())

    moving = np.arange(FRAMES)[:, None] % 300 < FRAMES_PER_TAKE
    waves = 300 * moving * np.sin(np.arange(FRAMES)[:, None] / np.arange(7, 19)) + readings.to_numpy() / 3000
    pl.DataFrame(waves.astype(int), CHANNELS).write_csv(folder / "unbroken.csv")

    def run(name: str, added: int) -> None:
        (summary,) = objects("import", folder / name, "--profile", name)
        assert (summary["added"], summary["frames"]) == (added, added * FRAMES_PER_TAKE), summary

    for kind, name in ("a takes table", "table.csv"), ("a labelled CSV", "labelled.csv"), ("a capture", "capture.txt"):
        took = seconds(run, name, FRAMES // FRAMES_PER_TAKE)
        show(f"handsay import, 1,000,000 frames of 12 channels as {kind}", took, "s", "10")
    took = seconds(objects, "import", folder / "unbroken.csv", "--profile", "unbroken")
    show("the same as one recording, cut at its rests", took, "s", "10")
    show("the capture again, which adds nothing", seconds(run, "capture.txt", 0), "s", "10")
    show("reading the CopyCat table, 174 MB of text", seconds(read_table, shared("corpora/copycat.csv.gz")), "s")
