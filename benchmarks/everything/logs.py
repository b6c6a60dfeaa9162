"""The same takes in every kind of file that `import` reads. The landmarks and the videos are real."""

import json
import shutil
from pathlib import Path

import cbor2
import numpy as np
import polars as pl

from benchmarks.everything.inputs import Inputs
from calibration.exchange.tables import read_table
from device.data.takes import Take
from tests.support.data import shared

KINDS = (
    *("columns.csv", "columns.parquet", "capture.txt", "takes.json", "takes.cbor", "takes.grt", "unbroken.csv"),
    *("arrays", "sensors", "landmarks.csv", "videos"),
)
LANDMARK_TAKES, VIDEOS = {"small": 10, "tenfold": 300}, {"small": 1, "tenfold": 10}
REST_FRAMES = 35


def write_all(inputs: Inputs) -> None:
    folder, takes = inputs.folder, read_table(inputs.folder / "takes.csv")
    channels = list(takes[0].frames.channels)
    table = pl.read_csv(folder / "takes.csv", infer_schema_length=None)
    columns = table.select("time", *channels, trial="take", gesture="signs")
    columns.write_csv(folder / "columns.csv")
    columns.write_parquet(folder / "columns.parquet")
    _write_capture(table, channels, folder / "capture.txt")
    samples = [
        {"label": " ".join(take.signs), "interval_ms": 28, "sensors": channels, "values": take.frames.values.tolist()}
        for take in takes
    ]
    (folder / "takes.json").write_text(json.dumps(samples))
    (folder / "takes.cbor").write_bytes(cbor2.dumps(samples))
    _write_grt(samples, folder / "takes.grt")
    rested = [np.pad(take.frames.values, [(REST_FRAMES, 0), (0, 0)], "edge") for take in takes]
    pl.DataFrame(np.concatenate(rested), channels).write_csv(folder / "unbroken.csv")
    _write_arrays(takes, folder / "arrays")
    _write_sensors(table, channels, folder / "sensors")
    _write_landmarks(LANDMARK_TAKES[inputs.size], folder)
    (folder / "videos").mkdir()
    for video in sorted(shared("video/signs").glob("*.mp4"))[: VIDEOS[inputs.size]]:
        shutil.copy(video, folder / "videos")


def _write_capture(table: pl.DataFrame, channels: list[str], path: Path) -> None:
    line = pl.format(" ".join(f"{name}:{{}}" for name in channels), *channels)
    headed = pl.when(pl.col("take").is_first_distinct()).then(pl.format("# signs={}\n{}", "signs", line))
    path.write_text("\n".join(["MPU6050 ready", *table.select(headed.otherwise(line)).to_series()]))


def _write_grt(samples: list[dict], path: Path) -> None:
    lines = ["GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0", f"NumDimensions: {len(samples[0]['sensors'])}"]
    lines.append("LabelledTimeSeriesTrainingData:")
    for number, sample in enumerate(samples):
        lines += ["****TIME_SERIES****", f"ClassID: {number % 100}", f"TimeSeriesLength: {len(sample['values'])}"]
        lines += ["TimeSeriesData:", *("\t".join(map(str, row)) for row in sample["values"])]
    path.write_text("\n".join(lines))


def _write_arrays(takes: list[Take], folder: Path) -> None:
    """A file for each take, in a folder for each sign."""
    for number, take in enumerate(takes):
        (own := folder / take.signs[0]).mkdir(parents=True, exist_ok=True)
        np.save(own / f"{number}.npy", take.frames.values)


def _write_sensors(table: pl.DataFrame, channels: list[str], folder: Path) -> None:
    """One recording, as a phone saves it. The second sensor has half the rate."""
    folder.mkdir()
    table = table.with_columns(seconds_elapsed=pl.int_range(pl.len()) / 35)
    for step, name in enumerate(("Accelerometer", "Gyroscope"), start=1):
        axes = dict(zip("xyz", channels[3 * step :], strict=False))
        table.gather_every(step).select("seconds_elapsed", **axes).write_csv(folder / f"{name}.csv")


def _write_landmarks(count: int, folder: Path) -> None:
    """As a takes table, and as a MediaPipe script would save them."""
    corpus = pl.scan_parquet(shared("corpora/wlasl.parquet")).head(200 * count).collect()
    table = corpus.filter(pl.col("take").rle_id() < count)
    table.write_parquet(folder / "hands.parquet")
    points = {f"{axis}{point}": f"camera.hand0_{axis}{point}" for point in range(21) for axis in "xyz"}
    table.select(video="take", label="signs", **points).write_csv(folder / "landmarks.csv")
