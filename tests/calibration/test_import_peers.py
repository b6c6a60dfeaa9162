"""The files of other programs. Each is invented, in the layout that its program writes."""

import gzip
import json

import cbor2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from device.data.errors import HandsayError
from tests.support.logs import VALUES, imported, imported_folder, readings, rows, summary

GRT = "GRT_LABELLED_{}CLASSIFICATION_DATA_FILE_V1.0\nDatasetName: d\nInfoText: 1 2 3\nNumDimensions: 3\n{}\n"
GRT += "NumberOfClasses: 2\nClassIDsAndCounters: \n1\t1\t{}\n2\t1\tNOT_SET\nUseExternalRanges: 0\n"
SERIES = "************TIME_SERIES************\nClassID: {}\nTimeSeriesLength: 20\nTimeSeriesData: \n{}"
GRT_SERIES = (
    GRT.format("TIME_SERIES_", "TotalNumTrainingExamples: 2", "")
    + "LabelledTimeSeriesTrainingData:\n"
    + SERIES.format(1, rows("{}\t{}\t{}", VALUES[:20]))
    + SERIES.format(2, rows("{}\t{}\t{}", VALUES[20:]))
)


def sample(values):
    sensors = [{"name": name, "units": "m/s2"} for name in ("accX", "accY", "accZ")]
    payload = {"device_type": "TEST", "interval_ms": 16, "sensors": sensors, "values": values.tolist()}
    return {"protected": {"ver": "v1", "alg": "none", "iat": 1700000000}, "signature": "0", "payload": payload}


def test_grt_time_series(tmp_path):
    result = imported(tmp_path, {"waves.grt": GRT_SERIES})
    assert summary(result) == [("1", 20), ("2", 20)]
    assert_array_equal(readings(result.takes), VALUES)
    with pytest.raises(HandsayError, match="19 rows"):
        imported(tmp_path, {"cut.grt": GRT_SERIES.rsplit("\n", 2)[0]})


def test_grt_examples_and_its_csv(tmp_path):
    content = GRT.format("", "TotalNumExamples: 3", "tea") + "Data:\n1\t4\t5\t6\n1\t7\t8\t9\n2\t1\t2\t3\n"
    assert summary(imported(tmp_path, {"shapes.txt": content})) == [("TEA", 1), ("TEA", 1), ("2", 1)]
    content = "".join(rows(f"{take + 1},{take // 2 + 1},{{}},{{}},{{}}", VALUES[take * 10 :][:10]) for take in range(4))
    result = imported(tmp_path, {"waves.csv": content})
    assert summary(result) == [("1", 10)] * 2 + [("2", 10)] * 2
    assert_array_equal(readings(result.takes), VALUES)


@pytest.mark.parametrize(
    ("suffix", "written"),
    [
        ("json", lambda values: json.dumps(sample(values), indent=1)),
        ("cbor", lambda values: cbor2.dumps(sample(values)) + b"\xff"),
        ("csv", lambda values: "timestamp,accX,accY,accZ\n" + rows("{ms},{},{},{}", values, step=16)),
    ],
    ids=["json", "cbor", "csv"],
)
def test_an_edge_impulse_export(tmp_path, suffix, written):
    names = [f"training/{label}.4a1bcdef.ingestion-5f6d8-abcde.{suffix}" for label in ("milk", "tea")]
    files = dict(zip(names, map(written, (VALUES[:20], VALUES[20:])), strict=True))
    result = imported_folder(tmp_path, files)
    assert summary(result) == [("MILK", 20), ("TEA", 20)]
    assert (result.takes[0].frames.channels, result.takes[0].frames.rate_hz) == (("accx", "accy", "accz"), 62.5)
    assert_array_equal(readings(result.takes), VALUES)

    spans = [{"label": "yes", "startIndex": 0, "endIndex": 7}, {"label": "no", "startIndex": 8, "endIndex": 19}]
    labels = [{"type": "label", "label": "bread"}, {"type": "multi-label", "labels": spans}]
    listed = [{"path": name, "category": "training", "label": label} for name, label in zip(names, labels, strict=True)]
    relabelled = [("BREAD", 20), ("YES", 8), ("NO", 12)]
    assert (
        summary(imported_folder(tmp_path, {"info.labels": json.dumps({"version": 1, "files": listed})})) == relabelled
    )
    assert summary(imported_folder(tmp_path / "training", {})) == relabelled


RECORDS = [{"t_ms": 20 * row, "acc": values} for row, values in enumerate(VALUES.tolist())]


@pytest.mark.parametrize(
    "document",
    [
        [{"label": "tea", "frames": RECORDS[:20]}, {"label": "milk", "frames": RECORDS[20:]}],
        {"tea": [VALUES[:20].tolist()], "milk": [VALUES[20:].tolist()]},
        [each | {"gesture": "tea" if each["t_ms"] < 400 else "milk"} for each in RECORDS],
        [
            {"sign": sign, "data": dict(zip("abc", part.T.tolist(), strict=True))}
            for sign, part in (("tea", VALUES[:20]), ("milk", VALUES[20:]))
        ],
    ],
    ids=range(4),
)
def test_takes_in_one_json_document(tmp_path, document):
    result = imported(tmp_path, {"all.json": json.dumps(document, indent=1)})
    assert summary(result) == [("TEA", 20), ("MILK", 20)]
    assert_array_equal(readings(result.takes), VALUES)


def test_a_phone_loggers_folder_is_one_take(tmp_path):
    files = {}
    for folder, values in ("milk-2024-03-01_10-11-12", VALUES[:20]), ("tea-2024-03-01_10-12-40", VALUES[20:]):
        for sensor, scale in ("Accelerometer", 1), ("Gyroscope", 2):
            lines = rows("170000246{ms}000000,{s},{},{},{}", values * scale)
            files[f"{folder}/{sensor}.csv"] = f"time,seconds_elapsed,z,y,x\n{lines}"
        files[f"{folder}/Metadata.csv"] = "version,device name,platform\n3,phone,android\n"
        files[f"{folder}/Location.csv"] = "time,latitude,longitude\n1,2,3\n2,3,4\n"
        files[f"{folder}/Annotation.csv"] = ""
    result = imported_folder(tmp_path, files)
    assert summary(result) == [("MILK", 20), ("TEA", 20)]
    assert result.takes[0].frames.channels[2:4] == ("accelerometer_x", "gyroscope_z")
    assert_array_equal(readings(result.takes), np.hstack([VALUES, 2 * VALUES]))


QUICK, SLOW = np.arange(1, 21) / 100, np.arange(11) / 50 + 0.003


def ramp(times, line):
    return "".join(line.format(time=time, value=7 * time) + "\n" for time in times)


@pytest.mark.parametrize(
    "files",
    [
        {
            "tea/Accelerometer.csv": '"Time (s)","Acceleration x (m/s^2)"\n' + ramp(QUICK, "{time:E},{value:E}"),
            "tea/Gyroscope.csv": '"Time (s)","Gyroscope x (rad/s)"\n' + ramp(SLOW, "{time:E},{value:E}"),
            "tea/meta/time.csv": '"event","experiment time","system time"\n"START",0,1\n"PAUSE",2,3\n',
        },
        {
            "tea_1_acc.csv": "time_s,x\n" + ramp(QUICK, "{time},{value}"),
            "tea_1_gyro.csv": "time_s,x\n" + ramp(SLOW, "{time},{value}"),
        },
        {"tea.csv": "time_s,sensor,x\n" + ramp(QUICK, "{time},acc,{value}") + ramp(SLOW, "{time},gyro,{value}")},
        {
            "tea.json": json.dumps(
                [
                    {"sensor": sensor, "seconds_elapsed": str(time), "x": str(7 * time)}
                    for sensor, times in (("Accelerometer", QUICK), ("Gyroscope", SLOW))
                    for time in times.tolist()
                ]
            )
        },
    ],
    ids=["phyphox", "names", "rows", "json"],
)
def test_sensors_of_unequal_rates_are_put_on_one_clock(tmp_path, files):
    (take,) = imported_folder(tmp_path / "tea", {name.removeprefix("tea/"): text for name, text in files.items()}).takes
    assert take.signs == ("TEA",)
    assert_allclose(take.frames.values, np.column_stack([7 * QUICK] * 2), atol=1e-6)


def test_sensors_that_ran_at_other_times_are_refused(tmp_path):
    files = {"tea_acc.csv": ramp(QUICK, "{time},{value}"), "tea_gyro.csv": ramp(SLOW + 60, "{time},{value}")}
    with pytest.raises(HandsayError, match="gyro was not recorded at the same time"):
        imported(tmp_path, {name: f"time_s,x\n{text}" for name, text in files.items()})


def test_every_document_of_a_cbor_file_is_read(tmp_path):
    documents = b"\xd9\xd9\xf7" + cbor2.dumps(sample(VALUES[:20])) + cbor2.dumps(sample(VALUES[20:])) + b"\xff\0"
    result = imported(tmp_path, {"tea.CBOR.gz": gzip.compress(documents)})
    assert summary(result) == [("TEA", 20), ("TEA", 20)]
    assert_array_equal(readings(result.takes), VALUES)


def test_an_array_may_end_in_an_axis_of_one_but_may_not_be_gzipped(tmp_path):
    np.save(path := tmp_path / "tea.npy", VALUES[..., None])
    assert_array_equal(readings(imported_folder(tmp_path, {}).takes), VALUES)
    with pytest.raises(HandsayError, match="neither gzipped"):
        imported(tmp_path, {"tea.npy.gz": gzip.compress(path.read_bytes())})


def test_a_last_grt_example_of_the_sign_mean_is_no_row_of_totals(tmp_path):
    content = GRT.format("", "TotalNumExamples: 3", "mean") + "Data:\n2\t4\t5\t6\n2\t7\t8\t9\n1\t1\t2\t3\n"
    assert summary(imported(tmp_path, {"shapes.txt": content})) == [("2", 1), ("2", 1), ("MEAN", 1)]
