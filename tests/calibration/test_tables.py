import gzip
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_array_equal

from calibration.exchange.tables import read_table, write_table
from device.data.errors import HandsayError

CLEAN = "take,signer,signs,time,a,b\nt1,s1,X Y,0,1.5,2\nt1,s1,X Y,0.5,,-3\nt2,s1,,0,4,5\n"


def read(folder, text):
    (folder / "takes.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(folder / "takes.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "Total,,,0.5,5.5,4\n",
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Monday's takes,,,,,\n\n" + CLEAN.replace("\n", "\n,,,,,\n\n"),
        CLEAN.upper().replace("T1", "t1").replace("T2", "t2").replace("S1", "s1").replace("X Y", "x  y"),
        CLEAN.replace(",", ", ").replace("\n", ",\n"),
        CLEAN.replace("1.5", '"1,5"').replace("0.5,", '"0,5",NaN'),
        "b,Glove.A,time,signs,note,signer,take\n2,1.5,0,X Y,ok,s1,t1\n5,4,0,,,s1,t2\n-3,NA,0.5,,hm,,t1\n",
        CLEAN.replace("\n", "\n,,,s,V,m/s2\n", 1),
        CLEAN.replace("\n", "\n,,,-,-,-\n", 1),
        CLEAN.replace("s1,X Y,0.5", "S1,X Y,0.5").replace("-", "\N{MINUS SIGN}"),
    ],
    ids=range(12),
)
@pytest.mark.parametrize("block_bytes", [52, 10**6])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, monkeypatch, text, block_bytes):
    monkeypatch.setattr("device.data.text_files.BLOCK_BYTES", block_bytes)
    first, second = read(tmp_path, text)
    assert (first.name, first.signer, first.signs, second.signs) == ("t1", "s1", ("X", "Y"), ())
    assert sorted(first.frames.channels) == ["a", "b"]
    assert_array_equal(first.frames.times, [0, 0.5])
    assert_array_equal(first.frames.select(["a", "b"]), [[1.5, 2], [np.nan, -3]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("time", "when"), "no column named time"),
        (CLEAN.replace("-3", "-3x"), "line 3: b is '-3x'"),
        (CLEAN.replace("-3", "inf"), "line 3: b is 'inf'"),
        (CLEAN.replace("0.5", ""), "line 3: time is empty"),
        (CLEAN.replace("0.5", "-1"), "line 3: time runs backwards"),
        (CLEAN.replace("0.5", "2000"), "is time in seconds"),
        (CLEAN.replace("X Y,0.5", "Z,0.5"), "different signs"),
        (CLEAN.replace("t2", ""), "line 4: the take has no name"),
        (CLEAN.replace(",4,", ',"4,000",'), "line 4: the comma in 4,000"),
        (CLEAN.replace(",b", ",A"), "two columns named a"),
        (CLEAN.replace("X Y", '"X\nY"'), "line 2: a quote is not closed"),
        (CLEAN[:-3], "line 4: the row has 5 cells"),
        (CLEAN.splitlines()[0], "no takes"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged gzip"),
        (gzip.compress(bytes(60_000_000), mtime=0), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_table_names_its_fault(tmp_path, text, message):
    with pytest.raises(HandsayError, match=message):
        read(tmp_path, text)


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.sampled_from([*',;"\n .-e\0#', "", "nan"])), max_size=4))
def test_any_damage_gives_sound_takes_or_a_clear_error(files, edits):
    text = CLEAN
    for place, replacement in edits:
        text = text[:place] + replacement + text[place + 1 :]
    (files / "damaged.csv").write_text(text)
    with suppress(HandsayError):
        assert all(np.isfinite(take.frames.times).all() for take in read_table(files / "damaged.csv"))


@pytest.mark.parametrize("name", ["takes.csv", "takes.csv.gz"])
def test_written_takes_read_back_whole(tmp_path, takes, name):
    written = [replace(takes[0], name="=1+1", session='a "b", c'), replace(takes[1], signs=(), name="'=x")]
    write_table(written, tmp_path / name)
    for before, after in zip(written, read_table(tmp_path / name), strict=True):
        assert {**vars(before), "frames": None} == {**vars(after), "frames": None}
        assert_array_equal(before.frames.values, after.frames.values)


def test_a_label_is_never_written_as_a_formula(tmp_path, takes):
    write_table([replace(takes[0], name="=1+1")], tmp_path / "takes.csv")
    assert (tmp_path / "takes.csv").read_text().splitlines()[1].startswith("'=1+1,")


@pytest.mark.parametrize("name", ["takes.csv", "takes.parquet"])
def test_a_table_is_one_whole_across_its_blocks(tmp_path, monkeypatch, name):
    monkeypatch.setattr("device.data.text_files.BLOCK_BYTES", 100)
    monkeypatch.setattr("calibration.exchange.tables.CELLS_A_READ", 30)
    monkeypatch.setattr("calibration.exchange.tables.CELLS_A_BLOCK", 8)
    numbers = list(map(str, range(40)))

    def read_back(readings):
        notes = [None] * 39 + ["tired"]
        table = pl.DataFrame({"take": ["t", "u"] * 20, "time": range(40), "a": readings, "note": notes})
        (table.write_csv if name.endswith("csv") else table.write_parquet)(tmp_path / name)
        return read_table(tmp_path / name)

    first, second = read_back(numbers)
    assert first.frames.channels == ("a",)
    assert_array_equal(second.frames.values[:, 0], range(1, 40, 2))
    assert_array_equal(second.frames.times, range(1, 40, 2))
    with pytest.raises(HandsayError, match=r"(line 2|row 1): a is 'warm'"):
        read_back(["warm"] * 30 + numbers[30:])
    with pytest.raises(HandsayError, match=r"(line 41|row 40): a is 'cold'"):
        read_back([*numbers[:39], "cold"])


@pytest.mark.parametrize("spelling", ['"1,000.5"', "(3)", "3-"])
def test_a_column_of_unreadable_numbers_is_not_dropped_as_a_note(tmp_path, spelling):
    with pytest.raises(HandsayError, match="line 2: b is"):
        read(tmp_path, f"take,time,a,b\nt,0,1,{spelling}\nt,1,2,{spelling}\n")


def test_parquet_may_hold_labels_as_bytes_and_times_of_day(tmp_path):
    times = pl.Series([3600 * 10**9, 3601 * 10**9]).cast(pl.Time)
    pl.DataFrame({"take": [b"t", b"t"], "time": times, "a": [1, 2], "": [0, 1]}).write_parquet(tmp_path / "t.parquet")
    (take,) = read_table(tmp_path / "t.parquet")
    assert (take.name, take.frames.seconds, take.frames.channels) == ("t", 1, ("a",))


def test_a_last_row_of_totals_is_left_out_of_parquet_too(tmp_path):
    pl.read_csv((CLEAN + "Total,,,0.5,5.5,4\n").encode()).write_parquet(tmp_path / "t.parquet")
    takes = read_table(tmp_path / "t.parquet")
    assert [(take.name, len(take.frames)) for take in takes] == [("t1", 2), ("t2", 1)]
    assert_array_equal(takes[1].frames.values, [[4, 5]])
