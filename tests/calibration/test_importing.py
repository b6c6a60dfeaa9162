import gzip
from contextlib import suppress

import numpy as np
import polars as pl
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from calibration.exchange.tables import read_table, write_table
from calibration.importing.importer import import_files
from calibration.importing.labels import Label, label_of
from calibration.importing.log import Given
from calibration.importing.names import labels_by_name
from device.data.errors import HandsayError
from device.protocols.decoder import Sample
from device.protocols.layout import Layout
from device.protocols.text import TextDecoder
from tests.support.data import shared
from tests.support.logs import VALUES, imported, readings, rows, said

BOOT = b"\xfe\x81\x00\xff\nets Jun  8 2016 00:22:57\nconfigsip: 0, SPIWP:0xee\nMPU6050 connected!\n"
LABELLED = "a,b,c,label\n" + rows("{},{},{},{label}")


@pytest.mark.parametrize(
    "content",
    [
        LABELLED,
        gzip.compress(LABELLED.encode(), mtime=0),
        LABELLED.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        LABELLED.replace(",", "\t").encode("utf-16"),
        LABELLED.replace(",", " "),
        "Monday's signs,,,\n\n" + LABELLED.replace("\n", "\n,,,\n"),
        "A,Gesture,B,C\n" + rows("{},{label},{},{}"),
        "a,b,c,what\n" + rows('"{}","{}","{}","{label}"'),
        ",0,1,2,label\n" + rows("{n},{},{},{},{label}"),
        "class,label,frame,a,b,c,battery,note\n" + rows("7,{label},{n},{},{},{},80,fine"),
        LABELLED.replace("\n", "\nV,V,m/s2,\n", 1).replace("HELLO", "hello", 3),
        rows("{label},{},{},{}").replace("-", "\N{MINUS SIGN}"),
        rows("{label},{},{},{}"),
        rows("{} {} {} {label}"),
        rows("{};{label};{};{}").replace(".", ","),
        "# label: hello\n" + rows("{},{},{}", VALUES[:20]) + "# label: bye\n" + rows("{},{},{}", VALUES[20:]),
        "a,b,c,label\n"
        + rows("{},{},{},").replace(",\n", ",hello\n", 1).replace(f"{VALUES[20, 2]},\n", f"{VALUES[20, 2]},bye\n"),
    ],
    ids=range(17),
)
def test_labelled_rows_read_the_same_however_they_were_saved(tmp_path, content):
    first, second = imported(tmp_path, {"log.csv": content}).takes
    assert (first.signs, second.signs) == (("HELLO",), ("BYE",))
    assert_array_equal(np.concatenate([first.frames.values, second.frames.values]), VALUES)


@pytest.mark.parametrize(
    "content",
    [
        "Time (ms),a,b,c\n" + rows("{ms},{},{},{}", step=40),
        "a,b,c,timestamp\n" + rows("{},{},{},17643269{s}", step=40),
        "when,a,b,c\n" + rows("2026-04-07T07:55:{s},{},{},{}", step=40),
        "t,a,b,c\n" + rows("{ms}000,{},{},{}", step=40),
        rows("2026-04-07 07:55:{s},{},{},{}", step=40),
        rows("{ms},{},{},{}", step=40),
        rows("millis:{ms} a:{} b:{} c:{}", step=40),
        rows('{{"ts":{ms},"flex":[{},{},{}]}}', step=40),
        "07:54:58.001 -> Ready\n" + rows("07:55:{s} -> {},{},{}", step=40),
        rows("[2026-04-07 07:55:{s}] F1:{} F2:{} F3:{}", step=40),
        "# sample_rate_hz=25\n" + rows("{},{},{}"),
        "# duration: 1.6 s\na,b,c\n" + rows("{},{},{}"),
    ],
    ids=range(12),
)
def test_times_come_from_whatever_the_log_offers(tmp_path, content):
    (take,) = imported(tmp_path, {"log.txt": content}).takes
    assert_array_equal(take.frames.values, VALUES)
    assert_allclose(take.frames.times, np.arange(40) * 0.04, atol=1e-5)


def test_a_coarse_clock_is_spread_and_a_pause_ends_a_take(tmp_path):
    lines = [f"{100 + n // 10 + 60 * (n >= 20)},{a},{b}\n" for n, (a, b, _) in enumerate(VALUES)]
    takes = imported(tmp_path, {"log.csv": "time_s,a,b\n" + "".join(lines)}).takes
    assert_allclose([take.frames.times for take in takes], [np.arange(20) / 10] * 2, atol=1e-6)


SHAPES = [
    "{},{},{}",
    " {}, {}, {},",
    "!{} {} {}#",
    "DATA,TIME,{},{},{}",
    "FLEX: {} {} | X={}",
    '{{"f1":{},"g":[{},{}]}}',
]


@pytest.mark.parametrize("shape", SHAPES)
@given(st.lists(st.tuples(st.integers(100, 700), st.sampled_from([*"\n -e.,x", "", "nan", "\xff"])), max_size=5))
def test_a_capture_gives_just_what_the_live_decoder_would(tmp_path_factory, shape, edits):
    text = rows(shape)
    for place, replacement in edits:
        text = text[:place] + replacement + text[place + 1 :]
    data = BOOT + text.encode("latin-1")
    live = [each for each in TextDecoder().feed(data) if isinstance(each, Sample)]
    takes = imported(tmp_path_factory.getbasetemp(), {"capture.txt": data}).takes  # a blank line may end one
    assert takes[0].frames.channels == live[0].channels
    assert_array_equal(readings(takes), [each.values for each in live if not np.nanmax(np.abs(each.values)) > 1e15])


def test_what_is_dropped_is_counted_and_traced(tmp_path):
    lines = ("a,b,c\n" + rows("{},{},{}")).splitlines(keepends=True)
    lines[5], lines[9] = "1,2\n", "1,2x,3\n"
    result = imported(tmp_path, {"sheet.csv": "".join(lines), "port.txt": BOOT + rows("x:{} y:{}").encode() + b"x:1"})
    assert [len(take.frames) for take in result.takes] == [38, 40]
    assert "damaged lines: 3 (sheet.csv:6, sheet.csv:10, port.txt:45)" in said(result, "dropped")
    assert "not samples: 4" in said(result, "dropped")


def test_a_settings_file_names_and_scales_as_it_does_live(tmp_path):
    layout = Layout(("thumb", "-", "index"), {"index": 2}, {"index": 1})
    files = {"port.txt": rows("{},{},{}", VALUES[:20]), "sheet.csv": rows("{},{},{},{label}", VALUES[20:])}
    takes = imported(tmp_path, files, layout=layout).takes
    assert {take.frames.channels for take in takes} == {("thumb", "index")}
    assert_array_equal(np.concatenate([take.frames.values[:, 1] for take in takes]), (VALUES[:, 2] - 1) * 2)


def test_a_capture_that_missed_the_header_takes_the_names_of_the_others(tmp_path):
    files = {"yes.txt": "Ready\na,b,c\n" + rows("{},{},{}"), "no.txt": rows("{},{},{}", -VALUES)}
    assert [take.frames.channels for take in imported(tmp_path, files).takes] == [("a", "b", "c")] * 2


def test_the_file_tells_of_the_wearer_unless_an_option_does(tmp_path):
    files = {"log.csv": "# signer=Ann, hand=L\ntrial,session,a,b,c\n" + rows("{label},mon,{},{},{}")}
    takes = imported(tmp_path, files).takes
    assert [(take.signer, take.session, take.hand) for take in takes] == [("Ann", "mon", "left")] * 2
    take = imported(tmp_path, files, signer="Bo", label="me pay.").takes[0]
    assert (take.signer, take.session, take.signs) == ("Bo", "mon", ("ME-PAY",))


def test_a_column_of_class_numbers_is_named_by_its_place(tmp_path):
    content = rows("{},{},{},{label}").replace("HELLO", "4").replace("BYE", "9")
    assert [take.signs for take in imported(tmp_path, {"a.csv": content}, label_column="4").takes] == [("4",), ("9",)]


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("No, I don't understand", Label(("NO-I-DONT-UNDERSTAND",), "No, I don't understand")),
        ("hello!", Label(("HELLO",), "Hello!")),
        ("RENT HOW-MUCH", Label(("RENT", "HOW-MUCH"))),
        ("Paws_Up", Label(("PAWS_UP",))),
        ("Rest", Label(("NOT-SIGNING",))),
        ("no_gesture", Label(("NOT-SIGNING",))),
        ("restaurant", Label(("RESTAURANT",))),
    ],
)
def test_a_label_is_glosses_or_a_phrase_or_rest(written, label):
    assert label_of(written) == label


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ("d/sentence_raw_thank_you_01.txt d/sentence_raw_rest_07.txt", "thank you,rest"),
        ("d/raw_A_01.txt d/raw_B_01.txt", "A,B"),
        ("d/s1_yes_take2.csv.gz d/s2_no_2026-04-07T07-55-59.csv d/yes3.csv", "yes,no,yes"),
        ("d/THANK_YOU_1.csv d/HOW-MUCH_1.csv", "THANK-YOU,HOW-MUCH"),
        ("yes/01.csv yes/02.csv no/01.csv", "yes,yes,no"),
        ("yes/ann.csv yes/bo.csv no/cy.csv", "yes,yes,no"),
        ("yes_1/data.csv no_1/data.csv", "yes,no"),
        ("ann/yes_1.csv bo/yes_1.csv bo/no_1.csv", "yes,yes,no"),
        ("day1/yes.csv day2/no.csv", "yes,no"),
        ("0/a1.csv 1/a1.csv", "0,1"),
        ("d/raw_water_01.txt d/raw_water_02.txt", "water,water"),
        ("water/1.txt water/2.txt", "water,water"),
        ("Downloads/capture.txt", ""),
        ("d/yes/1/r_20240301_101140_yes_1.csv d/yes/2/r_20240301_101150_yes_2.csv d/no/1/r_no_1.csv", "yes,yes,no"),
        ("yes/1/log.csv yes/2/log.csv no/1/log.csv", "yes,yes,no"),
        ("yes/user1/1.csv yes/user2/1.csv no/user1/1.csv", "yes,yes,no"),
        ("yes/1/rec_yes.csv yes/2/rec_yes.csv", "yes,yes"),
        ("train/yes/1.csv train/no/1.csv test/yes/1.csv test/no/1.csv", "yes,no,yes,no"),
        ("ann/yes/1.csv ann/no/1.csv bo/tea/1.csv", "yes,no,tea"),
        ("d/A/1.csv d/7/1.csv d/10/1.csv", "A,7,10"),
        ("d/gesture_1/1.csv d/gesture_1/2.csv d/gesture_2/1.csv", "1,1,2"),
        ("16069/100015657.parquet 18796/100035691.parquet", ","),
        ("d/a.csv d/b.csv d/1.csv", "a,b,1"),
        ("d/raw_A_01.txt d/raw_1_01.txt d/raw_10_02.txt", "A,1,10"),
        ("d/ep_20250819_190541_A_3.csv d/ep_20250819_190552_7_3.csv", "A,7"),
        ("A/3/ep_20250819_190541_A_3.csv 7/3/ep_20250819_190552_7_3.csv 7/4/ep_20250819_190553_7_4.csv", "A,7,7"),
        ("d/thank_you.csv", "thank you"),
        ("d/thank_you_1_2.csv d/thank_you_1_3.csv", "thank you,thank you"),
        ("d/digit_1.csv d/digit_2.csv", "1,2"),
        ("d/number_1.csv d/number_2.csv d/tea_1.csv", "number,number,tea"),
        ("d/gesture3_take1.csv d/gesture4_take1.csv", "3,4"),
        ("data/5_01.csv data/5_02.csv data/6_01.csv", "5,5,6"),
        ("d/covid19_01.csv d/h2o.csv d/B12_take2.csv d/yes3.csv", "covid19,h2o,B12,yes"),
        ("d/yes_s1_01.csv d/no_s2_01.csv", "yes,no"),
        (
            "e/yes.3r7ulpnx.ingestion-5c4b78bc-wpszz.s2.json e/up-down.json.3r7time1.ingestion-5c4-nr5x6.csv",
            "yes,up-down",
        ),
        ("d/yes.csv|d/yes - Copy (2).csv|d/yes copy.csv|d/hard copy.csv", "yes,yes,yes,hard copy"),
        ("d/yes_landmarks.csv d/no.mp4.csv d/no_3fa9c2d1.csv d/dad001.csv", "yes,no,no,dad"),
    ],
)
def test_labels_come_from_whatever_tells_the_files_apart(tmp_path, paths, labels):
    assert labels_by_name([tmp_path / path for path in paths.split("|" if "|" in paths else " ")], None)[
        1
    ] == labels.split(",")


@pytest.mark.parametrize(
    ("paths", "option", "labels"),
    [
        ("yes/ann/1.csv yes/bo/1.csv no/ann/1.csv", "outer-folder", "yes,yes,no"),
        ("water/1_1.csv water/2_1.csv", "name", "1,2"),
    ],
)
def test_paths_that_could_mean_two_things_are_refused_until_an_option_says_which(tmp_path, paths, option, labels):
    paths = [tmp_path / path for path in paths.split()]
    with pytest.raises(HandsayError, match=f"--label-from {option}"):
        labels_by_name(paths, None)
    assert labels_by_name(paths, option)[1] == labels.split(",")


def test_a_comment_outranks_the_name_unless_told_otherwise(tmp_path):
    files = {"yes_1.txt": "# label=Thank you.\n" + rows("{},{},{}"), "no_1.txt": rows("{},{},{}", -VALUES)}
    result = imported(tmp_path, files)
    assert [take.signs for take in result.takes] == [("THANK-YOU",), ("NO",)]
    assert result.phrases == {("THANK-YOU",): "Thank you."}
    assert imported(tmp_path, files, label_from="name").takes[0].signs == ("YES",)


def test_only_a_long_recording_is_cut_and_no_frame_is_lost(tmp_path):
    files = {"hold.txt": rows("{},{},{}")}
    assert len(imported(tmp_path, files, rate=4).takes) == 1
    result = imported(tmp_path, files, rate=1.5)
    assert len(result.takes) == 9
    assert_array_equal(np.concatenate([take.frames.values for take in result.takes]), VALUES)
    assert "--take-seconds" in said(result, "assumed")
    assert [len(take.frames) for take in imported(tmp_path, files, rate=2, take_seconds=5).takes] == [10] * 4


def test_known_frames_are_not_imported_again_however_they_are_cut(tmp_path):
    existing = imported(tmp_path, {"yes/1.txt": rows("{},{},{}", VALUES[:30])}, rate=1).takes
    assert len(existing) == 10
    moved = imported(tmp_path, {"other/no.txt": rows("{},{},{}", VALUES[:30])}, existing)
    assert (moved.takes, moved.already_there) == ([], 1)
    (grown,) = imported(tmp_path, {"yes/1.txt": rows("{},{},{}")}, existing).takes
    assert_array_equal(grown.frames.values, VALUES[30:])


def test_takes_keep_apart_in_one_table(tmp_path):
    table = "take,signs,time,a\n1,X,0,{0}\n1,X,1,{0}\n"
    files = {"a/1.txt": rows("{},{},{}"), "b/1.txt": rows("{},{},{}", -VALUES), "c.csv": table.format(5)}
    result = imported(tmp_path, files | {"d.csv": table.format(6), "copy.csv": table.format(6)})
    write_table(result.takes, tmp_path / "all.csv")
    assert [take.name for take in read_table(tmp_path / "all.csv")] == ["1", "1 (2)", "1 (3)", "1 (4)"]
    assert "copies of another take: 1" in said(result, "dropped")


def test_every_problem_is_reported_at_once(tmp_path):
    files = {
        "fine.csv": LABELLED,
        "empty.txt": "",
        "prose.txt": "Recorded on 3 days with 2 gloves.\n",
        "two.csv": "who,what,a,b\n" + rows("ann,{label},{},{}"),
        "hand.txt": "# hand=both\n" + rows("{},{},{}"),
        "rate.txt": "# rate=fast\n" + rows("{},{},{}"),
        "shuffled.csv": "a,b,what\n" + rows("{},{},x{n}"),
        "ragged.csv": LABELLED.replace("5,", "5,,", 30),
        "brackets.csv": rows("{label},({n}),{},{}"),
        "table.csv": "take,time,a\nt,0,1\nt,x,2\n",
    }
    with pytest.raises(HandsayError, match="9 problems") as raised:
        imported(tmp_path, files)
    assert [name for name in files if name not in str(raised.value)] == ["fine.csv"]


@given(
    st.sampled_from([LABELLED, "# rate=9\nt,a,b\n" + rows("{ms},{},{}"), rows("1:02:{s};{label};{};{}")]),
    st.lists(st.tuples(st.integers(0, 90), st.sampled_from([*',;"\n .-e\0#:', "", "nan", "inf"])), max_size=6),
    st.integers(1, 900),
)
def test_any_damage_gives_sound_takes_or_a_clear_error(tmp_path_factory, text, edits, length):
    folder = tmp_path_factory.getbasetemp()
    for place, replacement in edits:
        text = text[:place] + replacement + text[place + 1 :]
    takes = []
    with suppress(HandsayError):
        takes = imported(folder, {"damaged.csv": text[:length]}).takes
    if takes:
        write_table(takes, folder / "sound.csv")
        assert len(read_table(folder / "sound.csv")) == len(takes)


@pytest.mark.parametrize(
    ("folder", "takes", "labels", "frames"),
    [
        ("echosign/phrases", 130, 12, 9941),
        ("echosign/holds", 80, 4, 12006),
        ("fiu", 19, 19, 2300),
        ("iot-gloves", 60, 3, 9000),
    ],
)
def test_real_logs_need_no_option(folder, takes, labels, frames):
    found = import_files([shared(f"logs/{folder}")], Given()).takes
    assert (len(found), len({take.signs for take in found})) == (takes, labels)
    assert sum(len(take.frames) for take in found) == frames


@pytest.mark.parametrize("name", ["log.csv", "log.parquet"])
def test_a_last_row_of_totals_is_no_reading(tmp_path, name):
    table = pl.read_csv(("label,a,b,c\n" + rows("{label},{},{},{}") + "Total,1,2,3\n").encode())
    (table.write_csv if name.endswith("csv") else table.write_parquet)(tmp_path / name)
    result = import_files([tmp_path / name], Given(rate=30))
    assert_allclose(readings(result.takes), VALUES)
    assert not said(result, "dropped")
