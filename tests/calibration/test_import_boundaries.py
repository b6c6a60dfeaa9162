"""Labels, boundaries and a logger's own columns inside a file."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from calibration.exchange.tables import read_table, write_table
from device.data.errors import HandsayError
from device.protocols.layout import Layout
from tests.support.logs import VALUES, imported, imported_folder, readings, rows, said, summary

HALVES = VALUES[:20], VALUES[20:]


def blocks(*around, line="{},{},{}"):
    return "".join(f"{above}{rows(line, half)}" for above, half in zip(around, HALVES, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        blocks("#HELLO\n", "\n#BYE\n", line="{},{},{},"),
        "a,b,c\n" + blocks("# --- hello 1 ---\n", "// bye (take 2)\n"),
        "Glove ready\n" + blocks("Hello\n", "Bye\n", line="F: {} {} | X={}"),
        "a,b,c\n" + blocks("[hello]\n", "[bye]\n"),
        blocks("Gesture: hello\n", "Gesture: bye\n"),
        rows("a:{} b:{} c:{} label:{label}"),
        rows("{label}: {},{},{}"),
        rows("F: {} {} | X={} -> {label}"),
        rows('{{"a":{},"b":{},"c":{},"gesture":"{label}"}}'),
    ],
    ids=range(9),
)
def test_labels_among_the_rows_are_found(tmp_path, content):
    result = imported(tmp_path, {"readings.csv": content})
    assert summary(result) == [("HELLO", 20), ("BYE", 20)]
    assert_array_equal(readings(result.takes), VALUES)


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\n" + blocks("", "\n") + "\n",
        "a;b;c\n" + blocks("", ";;\n", line="{};{};{}"),
        blocks("a,b,c\n", "a,b,c\n"),
        blocks("-,-,-\n", "\n-,-,-\n"),
        blocks("START\n", "END\nSTART\n"),
        blocks("# take 1\n", "# take 2\n"),
        "id,a,b,c\n" + rows("7,{},{},{}", HALVES[0]) + rows("8,{},{},{}", HALVES[1]),
        "label,gesture_id,a,b,c\n" + rows("tea,7,{},{},{}", HALVES[0]) + rows("tea,8,{},{},{}", HALVES[1]),
        "sample,a,b,c\n" + blocks("", "", line="{n},{},{},{}"),
        blocks("", "", line="{n},{},{},{}"),
    ],
    ids=range(10),
)
def test_the_ends_of_takes_are_found(tmp_path, content):
    result = imported(tmp_path, {"tea.csv": content})
    assert summary(result) == [("TEA", 20)] * 2
    assert_array_equal(readings(result.takes), VALUES)


@pytest.mark.parametrize(
    "content",
    [
        rows("{},{},{}\n"),
        rows("{},{},{}", VALUES[:6]) + "\n" + rows("{},{},{}", VALUES[6:]),
        blocks("# my glove\n", ""),
        blocks("", "# battery low\n"),
        blocks("Ready\n", "Calibrating\n"),
        "timestamp_ms,a,b,c,sampling_hz\n" + rows("{ms},{},{},{},33.{n}"),
        "hand,a,b,c\n" + rows("0,{},{},{}"),
        "Unnamed: 0,pc_time,seconds_elapsed,packet_id,a,b,c,dt,rssi\n"
        + rows("{n},17643269{s},{s},9{n},{},{},{},20,-6{n}"),
        "loop_time,time_ms,a,b,c\n" + rows("{0},{ms},{0},{1},{2}"),
        "Zeit,a,b,c,received\n" + rows("{ms},{},{},{},17643269{s}"),
        "seq,a,b,c\n" + "".join(f"{(236 + n) % 256},{a},{b},{c}\n" for n, (a, b, c) in enumerate(VALUES)),
    ],
    ids=range(11),
)
def test_what_is_neither_a_sensor_nor_an_end_changes_nothing(tmp_path, content):
    result = imported(tmp_path, {"tea.csv": content})
    assert summary(result) == [("TEA", 40)]
    assert_array_equal(readings(result.takes), VALUES)


def test_a_lone_heading_is_the_label_of_a_file_whose_name_is_none(tmp_path):
    assert summary(imported(tmp_path, {"capture.txt": blocks("#TEA\n", "")})) == [("TEA", 40)]


def test_a_column_of_rates_stands_in_for_a_clock(tmp_path):
    (take,) = imported(tmp_path, {"tea.csv": "a,b,c,sampling_hz\n" + rows("{},{},{},25")}).takes
    assert take.frames.rate_hz == pytest.approx(25)


def test_a_sensor_may_have_the_name_of_a_takes_tables_column(tmp_path):
    takes = imported(tmp_path, {"tea.csv": "hand,b,c\n" + rows("{},{},{}")}).takes
    write_table(takes, tmp_path / "out.csv")
    (take,) = read_table(tmp_path / "out.csv")
    assert take.frames.channels == ("hand", "b", "c")
    assert_array_equal(take.frames.values, VALUES)


@pytest.mark.parametrize("line", ["{label},{},{},{}", "{},{},{},{label}", "{label},{ms},{},{},{}"])
def test_class_numbers_are_labels(tmp_path, line):
    result = imported(tmp_path, {"points.csv": rows(line).replace("HELLO", "0").replace("BYE", "1")})
    assert summary(result) == [("0", 20), ("1", 20)]
    assert_array_equal(readings(result.takes), VALUES)
    assert "looks like labels" in said(result, "assumed")


def test_class_numbers_give_way_to_options_and_to_a_switch(tmp_path):
    numbered = rows("{label},{},{},{}").replace("HELLO", "1").replace("BYE", "2")
    files = {"tea.csv": numbered, "milk.csv": numbered}
    with pytest.raises(HandsayError, match="--label-column or --label-from name"):
        imported(tmp_path, files)
    assert summary(imported(tmp_path, files, label_from="name")) == [("TEA", 20)] * 2 + [("MILK", 20)] * 2
    assert summary(imported(tmp_path, {"tea.csv": numbered}, layout=Layout(tuple("abcd")))) == [("TEA", 40)]
    switch = "".join(f"{n // 7 % 2},{a},{b}\n" for n, (a, b, _) in enumerate(VALUES))
    assert imported(tmp_path, {"tea.csv": switch}).takes[0].frames.values.shape == (40, 3)


def test_shuffled_class_numbers_are_examples_and_a_switch_is_mentioned(tmp_path):
    lines = [f"{300 + n * 13 % 50},{500 + n * 7 % 31},{200 + n * 11 % 17}" for n in range(12)]
    result = imported(tmp_path, {"all.csv": "\n".join(f"{n % 3},{line}" for n, line in enumerate(lines))})
    assert summary(result) == [(label, 1) for label in "012" * 4]
    result = imported(tmp_path, {"all.csv": "\n".join(f"{line},{n % 2}" for n, line in enumerate(lines))})
    assert "--label-column 4" in said(result, "assumed")


def test_a_glove_with_few_levels_has_no_class_numbers(tmp_path):
    (take,) = imported(tmp_path, {"tea.csv": "0,2,1,0\n" * 9 + "2,0,2,1\n" * 9 + "1,1,0,2\n" * 9}).takes
    assert (take.signs, take.frames.values.shape) == (("TEA",), (27, 4))


def test_a_class_number_for_each_file_is_no_sensor(tmp_path):
    result = imported(tmp_path, {"tea.csv": rows("0,{},{},{}", HALVES[0]), "milk.csv": rows("1,{},{},{}", HALVES[1])})
    assert summary(result) == [("TEA", 20), ("MILK", 20)]
    assert_array_equal(readings(result.takes), VALUES)


@pytest.mark.parametrize("labels", ["ABCABCABCABC", "AABCCAAABBCA", "ABCDEFGHIJKL"])
def test_a_row_for_each_example_keeps_every_row(tmp_path, labels):
    content = "a,b,c,sign\n" + "".join(
        f"{a},{b},{c},{label}\n" for (a, b, c), label in zip(VALUES, labels, strict=False)
    )
    result = imported(tmp_path, {"shapes.csv": content})
    assert summary(result) == [(label, 1) for label in labels]
    assert_array_equal(readings(result.takes), VALUES[:12])


def test_a_row_for_each_take_is_unfolded(tmp_path):
    header = ",".join(f"{axis}_{step}" for axis in ("ax", "ay", "az") for step in range(20))
    lines = [",".join(map(str, half.T.ravel())) for half in HALVES]
    result = imported(tmp_path, {"all.csv": f"{header},label\n{lines[0]},tea\n{lines[1]},tea\n"})
    assert (summary(result), result.takes[0].frames.channels) == ([("TEA", 20)] * 2, ("ax", "ay", "az"))
    assert_array_equal(readings(result.takes), VALUES)
    with pytest.raises(HandsayError, match="add a header such as ax_0"):
        imported(tmp_path, {"all.csv": (",".join(map(str, VALUES.ravel())) + "\n") * 3})


def test_the_rows_of_two_hands_are_one_frame(tmp_path):
    content = "ms,hand,a,b\n" + rows("{ms},L,{0},{1}\n{ms},R,{2},1")
    (take,) = imported(tmp_path, {"tea.csv": content}).takes
    assert take.frames.channels == ("l_a", "l_b", "r_a", "r_b")
    assert_array_equal(take.frames.values, np.column_stack([VALUES, np.ones(40)]))


def test_side_files_are_left_out_of_a_folder_and_named(tmp_path):
    files = {
        f"rec_{name}.csv": "a,b,c\n" + rows("{},{},{}", half)
        for name, half in zip(("tea_1", "milk_1"), HALVES, strict=True)
    }
    files["tally.json"] = '{\n "tea": {\n  "1": 6,\n  "2": 6,\n  "3": 6\n },\n "milk": {\n  "1": 6,\n  "2": 6\n }\n}'
    files |= {"ranges.csv": "low,high\n1,900\n3,800\n2,700\n", "classes.txt": "tea\nmilk\n"}
    result = imported_folder(tmp_path, files)
    assert summary(result) == [("MILK", 20), ("TEA", 20)]
    assert all(name in said(result, "dropped") for name in ("tally.json", "ranges.csv", "classes.txt"))
    with pytest.raises(HandsayError, match=r"tally\.json holds no samples"):
        imported(tmp_path, files)
