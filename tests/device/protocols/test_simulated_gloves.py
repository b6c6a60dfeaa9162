"""Each make of glove: its decoder against its simulator, on a clock that the test turns."""

import random
import time
from collections import deque
from copy import deepcopy
from enum import Enum
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from device.protocols.acceleglove import AcceleGloveDecoder
from device.protocols.decoder import Discarded, Sample
from device.protocols.fifth_dimension import FifthDimensionDecoder
from device.protocols.lucid import LucidDecoder
from device.protocols.tap import TapDecoder
from device.protocols.witmotion import WitMotionBleDecoder, WitMotionSerialDecoder
from tests.support.firmwares.acceleglove import AcceleGloveFirmware
from tests.support.firmwares.fifth_dimension import FifthDimensionFirmware
from tests.support.firmwares.lucid import LucidFirmware
from tests.support.firmwares.parts import idle_signing
from tests.support.firmwares.tap import TapFirmware
from tests.support.firmwares.witmotion import WitMotionBleFirmware, WitMotionSerialFirmware

TICK = 0.02
ACCELE = {"thumb_z": 460, "index_y": 200, "palm_z": 200}
TAP_FINGERS, TAP_IMU = {"thumb_acc_z": 1, "index_acc_y": -1}, {"acc_z": 1, "gyro_x": 0}
SPLAY = {"ring_splay": 2047}
WIT = {"acc_z": 1, "gyro_z": 0, "yaw": 45}
FIFTH = {"thumb_flex": 0, "index_flex": 154, "little_flex": 255, "pitch": 128}
NOISELESS_LUCID = partial(LucidFirmware, noise=0)
GLOVES = {  # decoder, firmware, its options, least rate, number of channels, some readings of the still hand
    "acceleglove": (AcceleGloveDecoder, AcceleGloveFirmware, {}, 24, 18, ACCELE),
    "acceleglove-unended": (AcceleGloveDecoder, AcceleGloveFirmware, {"ending": b""}, 12, 18, ACCELE),
    "acceleglove-lines": (AcceleGloveDecoder, AcceleGloveFirmware, {"separator": b"\t\n"}, 24, 18, ACCELE),
    "tap": (TapDecoder, TapFirmware, {}, 195, 21, TAP_FINGERS | TAP_IMU),
    "tap-first": (TapDecoder, TapFirmware, {"imu": False}, 195, 15, TAP_FINGERS),
    "tap-xr": (TapDecoder, TapFirmware, {"fingers": False}, 203, 6, TAP_IMU),
    "lucid": (LucidDecoder, NOISELESS_LUCID, {}, 49, 5, {"ring_curl": 2047}),
    "lucid-legacy": (LucidDecoder, NOISELESS_LUCID, {"legacy": True, "full_scale": 1023}, 49, 5, {"ring_curl": 511}),
    "lucid-free": (LucidDecoder, NOISELESS_LUCID, {"force_feedback": False, "splay": True}, 195, 10, SPLAY),
    "witmotion": (WitMotionSerialDecoder, WitMotionSerialFirmware, {}, 9, 12, WIT | {"mag_z": -3000}),
    "witmotion-ble": (WitMotionBleDecoder, WitMotionBleFirmware, {}, 9, 9, WIT),
    "witmotion-ble-packed": (
        WitMotionBleDecoder, WitMotionBleFirmware, {"rate_hz": 100, "packets_per_notification": 4}, 95, 9, WIT,
    ),
    "5dt": (FifthDimensionDecoder, FifthDimensionFirmware, {}, 185, 7, FIFTH),
    "5dt-left-ten": (FifthDimensionDecoder, FifthDimensionFirmware, {"left": True, "tenth_byte": True}, 185, 7, FIFTH),
    "5dt-odd-sum": (FifthDimensionDecoder, FifthDimensionFirmware, {"checksum": lambda row: ~sum(row)}, 185, 7, FIFTH),
    "5dt-radio": (FifthDimensionDecoder, FifthDimensionFirmware, {"wireless": True}, 94, 7, FIFTH),
    "5dt-radio-left": (FifthDimensionDecoder, FifthDimensionFirmware, {"wireless": True, "left": True}, 94, 7, FIFTH),
}  # fmt: skip
ONE_OF_EACH = ["acceleglove", "tap", "lucid-free", "witmotion", "witmotion-ble", "5dt", "5dt-radio"]
LISTENERS = [LucidDecoder, WitMotionSerialDecoder, WitMotionBleDecoder, FifthDimensionDecoder]
FRAGMENTS = [b"\x80", b"\x55", b"\x55\x51", b"\x55\x61", b"\n", b" ", b"7", b"A1", b"&", b"BR", bytes(4)]
NOISE = st.lists(st.binary(max_size=40) | st.sampled_from(FRAGMENTS), max_size=30).map(b"".join)


def still_hand(times):
    """Level, turned 45 degrees, with the thumb straight and the index at a right angle."""
    return np.tile([0, np.pi / 2 / 2.6, 0.2, 0.4, 1, 0, 0, np.pi / 4, 0, 0, 0], (len(times), 1))


class Bench:
    """A decoder wired to a simulated glove."""

    def __init__(self, name, poses=idle_signing):
        decoder, firmware, options, self.rate, self.width, self.readings = GLOVES[name]
        self.power_on = partial(firmware, poses, **options)
        self.decoder, self.glove, self.now = decoder(), self.power_on(), 5000.0
        self.heard, self.said = [], []

    def run(self, seconds, talking=True):
        results = []
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            for packet in self.glove.transmit(self.now) or [b""]:
                self.heard.append(packet)
                results += self.decoder.feed(packet) + self.decoder.end_packet()
            if talking and (command := self.decoder.outgoing(self.now)):
                self.said.append((self.now, command))
                self.glove.receive(command, self.now)
        return results


@cache
def recorded(name, seconds=1):
    bench = Bench(name)
    bench.run(seconds)
    return [packet for packet in bench.heard if packet]


def samples(results):
    return [result for result in results if isinstance(result, Sample)]


def assert_reads_the_still_hand(bench, results):
    assert results
    for sample in set(results):
        readings = dict(zip(sample.channels, sample.values, strict=True))
        assert len(readings) == bench.width
        assert {name: readings[name] for name in bench.readings} == pytest.approx(bench.readings, abs=0.02)


@pytest.mark.parametrize("name", GLOVES)
def test_the_hand_is_read_truly_from_the_first_sample(name):
    bench = Bench(name, still_hand)
    assert_reads_the_still_hand(bench, bench.run(1))


@pytest.mark.parametrize("name", GLOVES)
def test_a_moving_hand_streams_at_full_rate_with_steady_channels(name):
    bench = Bench(name)
    first, later = bench.run(1), bench.run(3)
    assert samples(first + later) == first + later
    assert len({sample.channels for sample in first + later}) == 1
    assert len({sample.values for sample in later}) > len(later) / 3
    assert len(later) >= 3 * bench.rate


@pytest.mark.parametrize("seconds_off", [0, 0.9, 1.1, 2.3])
@pytest.mark.parametrize("name", GLOVES)
def test_samples_resume_after_the_glove_reboots(name, seconds_off):
    bench = Bench(name, still_hand)
    bench.run(0.6)
    bench.decoder.feed(max(bench.heard[-20:], key=len)[:7])  # its dying words
    bench.decoder.end_packet()
    for _ in range(round(seconds_off / TICK)):
        bench.now += TICK
        bench.decoder.outgoing(bench.now)
    bench.glove = bench.power_on()
    assert len(samples(bench.run(1.3))) > 2
    assert_reads_the_still_hand(bench, bench.run(0.3))


@pytest.mark.parametrize(
    ("name", "expected"), [("acceleglove", 0), ("tap", 0), ("5dt", 0), ("lucid", 3), ("lucid-free", 497)]
)
def test_what_a_silent_host_gets(name, expected):
    assert len(Bench(name).run(2.5, talking=False)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("name", ["5dt-radio", "5dt-radio-left"])
def test_wireless_5dt_is_read_without_a_word_and_is_sent_none(name):
    bench = Bench(name, still_hand)
    assert_reads_the_still_hand(bench, bench.run(0.3, talking=False))
    bench.run(1)
    assert (bench.said, bench.decoder.farewell()) == ([], b"")


def test_wired_left_5dt_that_is_already_streaming_is_asked_its_hand_first():
    bench = Bench("5dt-left-ten", still_hand)
    bench.glove.receive(b"D", bench.now)
    assert_reads_the_still_hand(bench, bench.run(2))
    assert [command for _, command in bench.said] == [b"A", b"G", b"D"]


def test_wired_5dt_that_streams_but_cannot_hear_is_still_read():
    bench = Bench("5dt-odd-sum")
    bench.glove.receive(b"D", bench.now)
    bench.glove.receive = lambda data, now: None
    assert len(samples(bench.run(2))) > 250


def test_5dt_simulator_gives_single_reports_without_the_tenth_byte():
    glove = FifthDimensionFirmware(still_hand, tenth_byte=True)
    glove.receive(b"AGC", 0)
    assert [len(reply) for reply in glove.transmit(1)] == [1, 32, 9]


@pytest.mark.parametrize("name", ["tap", "5dt"])
def test_the_farewell_stops_the_stream(name):
    bench = Bench(name)
    assert bench.run(0.5)
    bench.glove.receive(bench.decoder.farewell(), bench.now)
    assert not samples(bench.run(0.5, talking=False))


def test_tap_stays_in_raw_mode_only_while_it_is_reminded():
    bench = Bench("tap")
    times = [sample.device_time for sample in bench.run(14)]
    assert np.diff(times) == pytest.approx(0.005, abs=0.0011)
    assert 1 < max(np.diff([when for when, _ in bench.said] + [bench.now])) <= 10
    assert bench.run(12, talking=False)
    assert not bench.run(0.5, talking=False)


def test_tap_left_in_raw_mode_with_other_ranges_is_read_at_the_right_scale():
    bench = Bench("tap", still_hand)
    bench.glove.receive(bytes.fromhex("030c000a010101"), bench.now)
    bench.glove.receive(bench.decoder.outgoing(bench.now), bench.now)
    assert_reads_the_still_hand(bench, bench.run(0.5))


def test_tap_with_too_small_a_notification_says_so():
    bench = Bench("tap")
    bench.glove = TapFirmware(idle_signing, notification_bytes=20)
    assert Discarded("the strap's messages arrive cut short") in bench.run(0.2)


@pytest.mark.parametrize("name", ["lucid", "lucid-legacy"])
def test_lucid_buttons_arrive_and_the_servos_never_move(name):
    bench = Bench(name)
    assert {sample.buttons for sample in bench.run(3)} == {frozenset()}
    bench.glove.held = {"H", "K"}
    assert bench.run(0.1)[-1].buttons == {"H", "K"}
    assert ({command for _, command in bench.said}, bench.glove.servo_commands) == ({b"\n"}, [])
    bench.glove.receive(b"A0B0C0\n", bench.now)
    assert bench.glove.servo_commands == [b"A0B0C0"]


@pytest.mark.parametrize("name", [*ONE_OF_EACH, "lucid-legacy", "5dt-odd-sum"])
@given(noise=NOISE, place=st.floats(0, 1), lost=st.integers(0, 12), rng=st.randoms(use_true_random=True))
def test_how_a_damaged_stream_is_cut_never_changes_the_results(name, noise, place, lost, rng):
    packets = recorded(name)[:90]
    if name != "tap":  # the only protocol in which a notification's end means something
        packets = [b"".join(packets)]
    which = rng.randrange(len(packets))
    at = int(place * len(packets[which]))
    packets[which] = packets[which][:at] + noise + packets[which][at + lost :]
    whole, cut, expected, results = GLOVES[name][0](), GLOVES[name][0](), [], []
    for packet in packets:
        expected += whole.feed(packet) + whole.end_packet()
        cuts = sorted(rng.choices(range(len(packet) + 1), k=rng.choice([1, 9, 2 * len(packet)])))
        for start, end in pairwise([0, *cuts, len(packet)]):
            results += cut.feed(packet[start:end])
        results += cut.end_packet()
    assert samples(expected)
    assert results == expected


@cache
def running(name, seconds):
    bench = Bench(name, still_hand)
    bench.run(seconds)
    return bench


@pytest.mark.parametrize("name", [*ONE_OF_EACH, "acceleglove-unended", "tap-first", "tap-xr"])
@settings(max_examples=15)
@given(noise=NOISE, after=st.sampled_from([0, 0.5]))
def test_decoding_resumes_after_any_noise(name, noise, after):
    bench = deepcopy(running(name, after))
    bench.decoder.feed(noise)
    bench.decoder.end_packet()
    bench.run(1.2)
    assert_reads_the_still_hand(bench, bench.run(0.2))


@pytest.mark.parametrize("name", ONE_OF_EACH)
@settings(max_examples=20)
@given(noise=NOISE.filter(len) | st.sampled_from(FRAGMENTS))
def test_endless_noise_is_not_hoarded(name, noise):
    decoder, block = GLOVES[name][0](), noise * (1000 // len(noise) + 1)
    decoder.outgoing(0)
    decoder.outgoing(1)
    for _ in range(30):
        decoder.feed(block)
    assert bytes_held(decoder) < 5000


def bytes_held(thing):
    """Counts bytes and the items of collections, however deep."""
    if isinstance(thing, bytes):
        return len(thing)
    if isinstance(thing, dict):
        return bytes_held(list(thing.values()))
    if isinstance(thing, list | tuple | deque):
        return len(thing) + sum(map(bytes_held, thing))
    return bytes_held(vars(thing)) if hasattr(thing, "__dict__") and not isinstance(thing, Enum | type) else 0


TEXT = [
    "512,498,730,701,655",
    " 876, 819, 809, 796, 951, -2.62, 8.17, 4.44",
    "!512,498,730,701,655#",
    "1 2 3 4 5 6 7 0 1 0 0 1 0",
    "A:512,B:498,C:730,D:701,E:655",
    "A1:512 B1:498 C1:730 D1:701 E1:655",
    "F1:512,F2:498,F3:730,F4:701,F5:655",
    "Ua:512,Ub:498,Uc:7",
    "UQ:1,2,3,",
    '{"flex":[512,498,730,701,655],"aceleracao":[0.12,-0.40,9.78]}',
    "FLEX: 2559 2535 2288 2545 2315 | ACC: -1320 9072 13984 | GYRO: 421 -318 32 | GDP=528.573",
    "CLEARDATA\r\nLABEL,A,B,C,D,E\r\nDATA,TIME,512,498,730\r\nABCDE",
    "\N{BOX DRAWINGS LIGHT HORIZONTAL}" * 100,
    "ets Jun  8 2016 00:22:57\r\n\r\nrst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\n"
    "configsip: 0, SPIWP:0xee\r\nmode:DIO, clock div:2\r\nload:0x3fff0030,len:1184\r\nentry 0x400805e4",
]


@pytest.mark.parametrize("listener", LISTENERS)
def test_text_is_not_mistaken_for_another_protocol(listener):
    for line in TEXT:
        for ending in ("\n", "\r\n"):
            assert not samples(listener().feed((line + ending).encode() * 50)), line


@pytest.mark.parametrize("name", GLOVES)
def test_a_stream_is_recognised_by_its_own_decoder_alone(name):
    stream = b"".join(recorded(name, 4))[3:]
    recognised_by = [listener for listener in LISTENERS if samples(listener().feed(stream))]
    assert recognised_by == [listener for listener in LISTENERS if listener is GLOVES[name][0]]


def test_a_still_5dt_whose_readings_spell_a_witmotion_header_is_not_taken_for_one():
    assert not WitMotionBleDecoder().feed(bytes.fromhex("80 55 61 10 20 30 70 71 35 01") * 50)


@pytest.mark.parametrize("listener", LISTENERS)
def test_random_bytes_and_a_wrong_baud_rate_give_no_samples(listener):
    rng = random.Random(0)
    assert not samples(listener().feed(rng.randbytes(2_000_000)))
    for values in (b"\x00\x80", b"\x00\x00\x80\x80\xf8\x78\xe0\xfe"):
        assert not samples(listener().feed(bytes(rng.choices(values, k=50_000))))


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_thousand_samples_take_a_small_part_of_a_second(name):
    decoder, packets, count = GLOVES[name][0](), recorded(name, 4), 0
    started = time.process_time()
    while count < 3000 and time.process_time() - started < 1:
        for packet in packets:
            count += len(samples(decoder.feed(packet) + decoder.end_packet()))
    assert 1000 * (time.process_time() - started) / count < 0.1
