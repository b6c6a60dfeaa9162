import random
import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from device.protocols.decoder import Battery, Discarded, Sample
from device.protocols.layout import Layout
from device.protocols.text import TextDecoder, unnamed

BOOT = (
    b"\xfe\x80\x00\x1c\xff\nets Jun  8 2016 00:22:57\n\nrst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\n"
    b"configsip: 0, SPIWP:0xee\nmode:DIO, clock div:2\nload:0x3fff0030,len:1184\nentry 0x400805e4\n"
    b"MPU6050 connected!\nRUN_MODE=0\n==== 5 sensors, 20 Hz ====\nCLEARDATA\nLABEL,Time,F1,F2\n# rate=20, n=3\n"
    b'{"status":"ok","uptime":3,"heap":100}\n'
)
PLAIN = "channel_0 channel_1 channel_2"
GROUPS = "FLEX: 2559 2535 2288 2545 2315 | ACC: -1320 9072 13984 | GYRO: 421 -318 32 | GDP=528.573"
SHAPES = [
    ("512,498,730", PLAIN, [512, 498, 730]),
    (" 876, -2.62, 8.17", PLAIN, [876, -2.62, 8.17]),
    ("310,295,402,", PLAIN, [310, 295, 402]),
    ("!512,498,730#", PLAIN, [512, 498, 730]),
    ("512 498\t730", PLAIN, [512, 498, 730]),
    ("DATA,TIME,512,498,730", PLAIN, [512, 498, 730]),
    ("F1:512,F2:498", "f1 f2", [512, 498]),
    ("T:7 R:418AX:-0.5 AY:0.25E1:3", "t r ax ay e1", [7, 418, -0.5, 0.25, 3]),
    ("FLEX:1,2ACC:3,4,5", "flex_0 flex_1 acc_x acc_y acc_z", [1, 2, 3, 4, 5]),
    ("1st: 3.3V, 2nd: 45deg, Pad 1A: 9.8m/s^2", "1st 2nd pad_1a", [3.3, 45, 9.8]),
    ("QW:0.9990 QY:-0.0400 F0:1830", "qw qy f0", [0.999, -0.04, 1830]),
    ("Flex Sensor 1: 512, Flex Sensor 2 : 498, ADXL X: 331", "flex_sensor_1 flex_sensor_2 adxl_x", [512, 498, 331]),
    ('{"mode":"gesture","label":"A","f1":0.42,"ax":-0.08}', "f1 ax", [0.42, -0.08]),
    (
        '{"flex":[512,498],"aceleracao":[0.12,-0.4,9.78]}',
        "flex_0 flex_1 aceleracao_x aceleracao_y aceleracao_z",
        [512, 498, 0.12, -0.4, 9.78],
    ),
    (
        GROUPS,
        "flex_0 flex_1 flex_2 flex_3 flex_4 acc_x acc_y acc_z gyro_x gyro_y gyro_z gdp",
        [2559, 2535, 2288, 2545, 2315, -1320, 9072, 13984, 421, -318, 32, 528.573],
    ),
]


def samples(results):
    return [each for each in results if isinstance(each, Sample)]


@pytest.mark.parametrize(("line", "channels", "values"), SHAPES, ids=[line[:20] for line, *_ in SHAPES])
def test_each_shape_is_found_among_banners_and_through_a_reboot(line, channels, values):
    results = TextDecoder().feed((BOOT + f"{line}\r\n".encode() * 4) * 2)
    assert samples(results) == [Sample(tuple(channels.split()), tuple(values))] * 8


@pytest.mark.parametrize("line", [line for line, *_ in SHAPES], ids=range(len(SHAPES)))
def test_a_spliced_line_is_counted_and_dropped(line):
    results = TextDecoder().feed("\n".join([line] * 3 + [line[:-2] + line[2:], line, ""]).encode())
    assert [type(each) for each in results] == [Sample] * 3 + [Discarded, Sample]


def test_the_worked_example_scales_to_its_stated_units():
    layout = Layout(
        scale={f"{name}_{axis}": 1 / counts for name, counts in (("acc", 16384), ("gyro", 131)) for axis in "xyz"}
    )
    sample = TextDecoder(layout).feed(f"{GROUPS}\n".encode() * 3)[0]
    assert sample.values[5:11] == pytest.approx([-0.081, 0.554, 0.854, 3.21, -2.43, 0.24], abs=0.005)


def test_notifications_are_a_byte_stream_unless_newlines_never_come():
    def decoded(packets):
        decoder = TextDecoder()
        return [each.values for packet in packets for each in samples(decoder.feed(packet) + decoder.end_packet())]

    assert (
        decoded([b" 876, 819, 809, 796,", b" 951, -2.62, 8.17, 4", b".44\r\n"] * 9)
        == [(876, 819, 809, 796, 951, -2.62, 8.17, 4.44)] * 9
    )
    assert set(decoded([b'{"flex":[1,2]}'] * 20)) == set(decoded([b"1,2"] * 20)) == {(1, 2)}


def test_a_layout_names_skips_and_scales_and_finds_clock_button_and_battery():
    layout = Layout(("time", "index", "-", "thumb", "button", "battery"), {"thumb": 0.5}, {"thumb": 100})
    *_, sample, battery = TextDecoder(layout).feed(b"0,1,2,300,1,80\n" * 3 + b"20,1,2,300,0,3.75\n")
    assert sample == Sample(("index", "thumb"), (1, 100), 20, frozenset({"button"}))
    assert battery == Battery(pytest.approx(0.5))


def test_a_status_object_may_tell_of_the_battery():
    assert TextDecoder().feed(b'{"a":1,"b":2}\n' * 3 + b'{"status":"low","battery":9}\n')[-1] == Battery(0.09)


def test_plain_numbers_take_the_models_names_and_any_left_over_are_told_of():
    def read(stream):
        return TextDecoder(plain_channels=("a", "b", "c")).feed(stream)

    assert read(b"1,2,3\n" * 3) == [Sample(("a", "b", "c"), (1, 2, 3))] * 3
    assert read(b"20,1,2,3\n40,1,2,3\n61,1,2,3\n")[-1] == Sample(("a", "b", "c"), (1, 2, 3), 61)
    advice, sample, *_ = read(b"1,2,3,50\n" * 3)
    assert ("4 values but the model needs 3" in advice.message, sample.values) == (True, (1, 2, 3))
    assert "2 values but the model needs 3: it lacks c" in read(b"1,2\n" * 3)[0].reason
    assert "5 values but the model needs 3" in read(b"1,2,3,4,5\n" * 3)[0].reason
    rose_at_first = b"1,2,3,50\n2,2,3,50\n3,2,3,50\n" + b"1,2,3,50\n" * 4
    assert read(rose_at_first)[-1] == Sample(("a", "b", "c"), (1, 2, 3))


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("millis,Tilt X (g),ring,thumb", "70,0.5,300,800"),
        ("# millis; tilt_x_g; ring; thumb;", "70;0.5;300;800;"),
        ("millis tilt_x_g ring thumb", "70 0.5 300 800"),
        ("LABEL,Time,millis,tilt-x-g,ring,thumb", "DATA,TIME,70,0.5,300,800"),
    ],
)
@pytest.mark.parametrize("lines_before", [0, 5])
def test_a_header_names_the_numbers_whenever_it_comes(header, line, lines_before):
    decoder = TextDecoder(plain_channels=("thumb", "ring", "tilt_x_(g)"))
    decoder.feed((f"{line}\n" * lines_before + f"{header}\nThe glove is ready\nReady, steady, go, now\n").encode())
    assert decoder.feed(f"{line}\n".encode() * 3)[-1] == Sample(("tilt_x_(g)", "ring", "thumb"), (0.5, 300, 800), 70)


def test_a_header_is_not_a_banner_nor_used_where_the_model_knows_none_of_its_names():
    assert TextDecoder().feed(b"Glove is ready\n" + b"1 2 3\n" * 3)[0].channels == tuple(PLAIN.split())
    assert TextDecoder().feed(b"Thumb,Index\n" + b"1,2\n" * 3)[0].channels == ("thumb", "index")
    assert TextDecoder(plain_channels=("a", "b")).feed(b"Thumb,Index\n" + b"1,2\n" * 3)[0].channels == ("a", "b")


SPREAD = [
    ("Finger 1: 10\nFinger 2: 20\nFinger 3: 30\n", {"finger_1": 10, "finger_2": 20, "finger_3": 30}),
    ("Readings\nthumb = 10\nring = 20\n-----\n", {"thumb": 10, "ring": 20}),
    ("Thumb:\n10\nRing:\n20\n", {"thumb": 10, "ring": 20}),
    ("Flex: 10 20\nAcc: 1, 2, 3\n", {"flex_0": 10, "flex_1": 20, "acc_x": 1, "acc_y": 2, "acc_z": 3}),
    ("AX: 1, AY: 2 m/s^2\nTemp: 24 degC\n\n", {"ax": 1, "ay": 2, "temp": 24}),
    ("Gyro:\nX: 3\nY: 4\nAcc:\nX: 1\nY: 2\n", {"x": 1, "y": 2, "x_2": 3, "y_2": 4}),
    ("10\n20\n30\n\n", {"channel_0": 10, "channel_1": 20, "channel_2": 30}),
]


@pytest.mark.parametrize(("lines", "readings"), SPREAD, ids=range(len(SPREAD)))
def test_a_sample_over_several_lines_is_one_wherever_the_port_was_opened(lines, readings):
    for missed in range(lines.count("\n")):
        stream = BOOT + "\r\n".join((lines * 9).split("\n")[missed:]).encode()
        found = [dict(zip(each.channels, each.values, strict=True)) for each in samples(TextDecoder().feed(stream))]
        assert found in [[readings] * count for count in (7, 8, 9)]


def test_a_sample_that_lacks_a_line_is_counted_and_dropped():
    stream = "".join(f"a: {count}\nb: {count}\nc: {count}\n" for count in range(6)).replace("b: 4\n", "")
    results = TextDecoder().feed(stream.encode())
    assert [getattr(each, "values", "lost") for each in results] == [*((n,) * 3 for n in range(4)), "lost", (5,) * 3]


@pytest.mark.parametrize("between", ["Temp: 24\n", "\n", "Guess: HELLO\n"])
def test_a_row_of_plain_numbers_is_a_sample_whatever_comes_between(between):
    assert samples(TextDecoder().feed(f"1,2\n{between}".encode() * 9)) == [Sample(unnamed(2), (1, 2))] * 9


RUNS = [*(f"{line}\n" * 3 for line, *_ in SHAPES), *(lines.replace("\n", "\r\n") * 4 for lines, _ in SPREAD)]
PIECES = st.one_of(st.sampled_from([BOOT, *map(str.encode, RUNS)]), st.binary(max_size=30))


@given(st.lists(PIECES, max_size=10).map(b"".join), st.lists(st.integers(0, 2000)))
def test_chunking_never_changes_the_results(stream, cuts):
    decoder = TextDecoder()
    pieces = [stream[first:end] for first, end in pairwise([0, *sorted(cuts), 100_000])]
    assert [each for piece in pieces for each in decoder.feed(piece)] == TextDecoder().feed(stream)


@given(st.lists(st.one_of(PIECES, st.text('{}[]":,.-e19 \nan', max_size=40).map(str.encode)), max_size=10))
def test_decoding_resumes_after_anything(noise):
    results = TextDecoder().feed(b"".join(noise) + b"\n" + b"a:1 b:2\n" * 10)
    assert results[-1] == Sample(("a", "b"), (1, 2))


def test_endless_noise_takes_bounded_memory():
    decoder, rng = TextDecoder(), random.Random(0)
    tracemalloc.start()
    for number in range(600):
        decoder.feed(rng.randbytes(4000) if number % 2 else b"1," * 2000)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 1_000_000
