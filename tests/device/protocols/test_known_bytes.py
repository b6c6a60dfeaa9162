"""Each make of glove against bytes worked out from its maker's layout, with no simulator involved."""

import struct

import pytest

from device.protocols.acceleglove import AcceleGloveDecoder
from device.protocols.decoder import Discarded, Sample
from device.protocols.fifth_dimension import FifthDimensionDecoder
from device.protocols.lucid import LucidDecoder
from device.protocols.tap import TapDecoder
from device.protocols.witmotion import WitMotionBleDecoder, WitMotionSerialDecoder, serial_readings

ACCELEGLOVE = b"339 313 216 " + b" ".join(b"%d" % count for count in range(401, 416))
TAP = bytes.fromhex(
    "E8030000 640038FF0000 0000FEEFBC1B  EA030080 000000002000 100000001C00 E0FF00000000 0000F0FF1C00 0100FFFF1F00"
)
LUCID = b"A819B3071C4095D2048E0F2047G2047P2048IL\n"
WIT_SERIAL = bytes.fromhex("55 51 00 04 00 FE 00 08 C4 09 7D")
WIT_BLE = bytes.fromhex("55 61 00 04 00 FE 00 08 66 06 00 00 5C FF 00 20 00 F0 00 40")
FIFTH = bytes.fromhex("80 10 C8 FF 80 00 80 64 43")


def named(sample):
    return dict(zip(sample.channels, sample.values, strict=True))


def kinds(results):
    return [type(result) for result in results]


def test_acceleglove_reply_is_counts_from_thumb_to_palm():
    (sample,) = AcceleGloveDecoder().feed(b"ready " + ACCELEGLOVE + b"\r\n")
    assert [named(sample)[name] for name in ("thumb_x", "thumb_y", "thumb_z", "palm_z")] == [339, 313, 216, 415]


def test_acceleglove_reply_without_an_ending_is_whole_only_when_the_line_is_quiet():
    decoder = AcceleGloveDecoder()
    assert decoder.outgoing(0) == b"w"
    for now, part in [(0.02, ACCELEGLOVE[:-1]), (0.03, b""), (0.04, ACCELEGLOVE[-1:])]:
        assert (decoder.feed(part), decoder.outgoing(now)) == ([], b"")
    assert decoder.outgoing(0.09) == b"w"
    assert decoder.feed(b"")[0].values[-1] == 415


def test_acceleglove_that_ends_its_replies_is_not_believed_when_one_stops_short():
    decoder = AcceleGloveDecoder()
    decoder.feed(ACCELEGLOVE + b"\n")
    decoder.outgoing(0)
    decoder.feed(ACCELEGLOVE[:-1])
    assert [decoder.outgoing(0.02), decoder.outgoing(0.07)] == [b"", b"w"]
    assert kinds(decoder.feed(ACCELEGLOVE + b"\n")) == [Discarded, Sample]


def imu(ms):
    return struct.pack("<I6h", ms, ms % 30000, 0, 0, 0, 0, 0)


def fingers(ms):
    return struct.pack("<I15h", ms | 1 << 31, *range(15))


def test_tap_messages_merge_into_one_sample():
    decoder = TapDecoder()
    assert [decoder.outgoing(0).hex(), decoder.outgoing(0).hex()] == ["030c0001", "030c000a040302"]
    (sample,) = decoder.feed(TAP)
    assert sample.device_time == 1.002
    milli_g = [0, 0, 1000, 500, 0, 875, -1000, 0, 0, 0, -500, 875, 31, -31, 969]
    assert sample.values == pytest.approx([n / 1000 for n in milli_g] + [1.75, -3.5, 0, 0, -0.5, 0.866], abs=5e-4)
    assert (named(sample)["middle_acc_x"], named(sample)["gyro_y"]) == pytest.approx((-1, -3.5))
    assert decoder.farewell().hex() == "030c0000"


@pytest.mark.parametrize("order", [(imu, fingers), (fingers, imu)])
def test_tap_pairs_by_timestamp_and_not_by_arrival(order):
    times = {imu: (1000, 1005, 1010, 1015), fingers: (1001, 1009, 1014)}
    samples = TapDecoder().feed(b"".join(stream(ms) for stream in order for ms in times[stream]))
    pairs = [(round(sample.device_time * 1000), round(named(sample)["gyro_x"] / 0.0175)) for sample in samples]
    assert pairs == [(1001, 1000), (1009, 1010), (1014, 1015)]


def test_tap_notification_ends_at_a_zero_word_and_a_cut_message_is_counted():
    decoder = TapDecoder()
    assert kinds(decoder.feed(TAP + bytes(4) + imu(1005) + fingers(1006)) + decoder.end_packet()) == [Sample]
    assert kinds(decoder.feed(fingers(1007)[:20]) + decoder.end_packet()) == [Discarded]
    assert kinds(decoder.feed(imu(1010) + fingers(1011))) == [Sample]


def test_tap_does_not_pass_off_a_dead_imu_as_a_still_one():
    results = TapDecoder().feed(TAP + b"".join(map(fingers, range(1007, 3000, 5))))
    assert set(kinds(results[1:])) == {Discarded}


@pytest.mark.parametrize("line", [LUCID, b"819&3071&4095&2048&0&2047&2047&0&1&0&0&1&0\n"])
def test_lucid_line_is_five_curls_and_its_gestures_are_not_buttons(line):
    (sample,) = LucidDecoder().feed(line)
    assert [round(value / 4095, 2) for value in sample.values] == [0.2, 0.75, 1, 0.5, 0]
    assert (sample.channels[0], sample.channels[-1], sample.buttons) == ("thumb_curl", "little_curl", frozenset())


def test_lucid_splay_joints_buttons_and_unknown_keys():
    (sample,) = LucidDecoder().feed(b"Z(ZV)1(ZG)2(ZH)1\nA1B2C3D4E5(BB)6(EAD)7Q9(XYZ)8HIJKLMNO\r\n")
    assert list(named(sample).items())[4:] == [("little_curl", 5), ("index_splay", 6), ("little_joint_d", 7)]
    assert sample.buttons == set("HJKN")
    assert LucidDecoder().feed(b"(AAA)1(BAA)2(CAA)3(DAA)4(EAA)5\n")[0].values == (1, 2, 3, 4, 5)


@pytest.mark.parametrize(
    "damaged", [LUCID[7:], LUCID[:21] + b"\n", LUCID[:12] + LUCID, LUCID[:-1] + b"(AB)1\n", b"819&3071&40\n"]
)
def test_lucid_damaged_line_is_counted_and_answered(damaged):
    decoder = LucidDecoder()
    assert kinds(decoder.feed(b"Bluetooth ready\n" + LUCID + damaged + LUCID)) == [Sample, Discarded, Sample]
    assert [decoder.outgoing(0), decoder.outgoing(0)] == [b"\n", b""]


def test_lucid_gets_over_a_first_line_that_was_cut_short():
    assert kinds(LucidDecoder().feed(LUCID[:21] + b"\n" + LUCID * 30)[-10:]) == [Sample] * 10


def packet(kind, *words):
    body = struct.pack("<BB4h", 0x55, kind, *words)
    return body + bytes([sum(body) % 256])


def test_witmotion_serial_packet():
    assert serial_readings(WIT_SERIAL) == (0.5, -0.25, 1, 25)
    samples = WitMotionSerialDecoder().feed(WIT_SERIAL * 3)
    assert list(map(named, samples)) == [{"acc_x": 0.5, "acc_y": -0.25, "acc_z": 1}] * 3


def test_witmotion_serial_skips_other_types_and_drops_a_burst_that_is_damaged_or_joined_late():
    burst = packet(0x50, 1, 2, 3, 4) + WIT_SERIAL + packet(0x53, 0x5155, 0, 16384, 0) + packet(0x59, 16384, 0, 0, 0)
    results = WitMotionSerialDecoder().feed(burst[15:] + burst * 3 + burst[:25] + burst[26:] + burst)
    assert kinds(results) == [Sample] * 3 + [Discarded, Sample]
    assert len({result.channels for result in results if isinstance(result, Sample)}) == 1
    assert (named(results[-1])["yaw"], named(results[-1])["quat_w"]) == (90, 0.5)


def test_witmotion_serial_follows_a_lasting_change_of_contents():
    results = WitMotionSerialDecoder().feed(WIT_SERIAL * 3 + (WIT_SERIAL + packet(0x52, 0, 0, 0, 0)) * 30)
    assert [len(sample.channels) for sample in results] == [3] * 23 + [6] * 10


def test_witmotion_ble_packet_among_register_replies():
    samples = WitMotionBleDecoder().feed(WIT_BLE[5:] + WIT_BLE + b"\x55\x71" + bytes(18) + WIT_BLE)
    assert samples[0] == samples[1]
    assert samples[0].values == pytest.approx([0.5, -0.25, 1, 99.98, 0, -10.01, 45, -22.5, 90], abs=0.005)
    assert samples[0].channels[3::3] == ("gyro_x", "roll")


@pytest.mark.parametrize("report", [FIFTH, FIFTH[:-1] + b"\x3b", FIFTH + b"\x55", FIFTH + b"\x01"])
def test_5dt_report_of_a_right_hand(report):
    assert [sample.values for sample in FifthDimensionDecoder().feed(report * 7)] == [
        (16, 200, 255, 128, 0, 128, 100)
    ] * 6


def test_5dt_wireless_left_hand_is_turned_thumb_first():
    sample = FifthDimensionDecoder().feed((FIFTH + b"\x40") * 7)[0]
    assert (named(sample)["thumb_flex"], named(sample)["little_flex"], named(sample)["roll"]) == (0, 16, 100)


def test_5dt_joined_late_waits_until_the_header_can_be_told_from_a_steady_128():
    decoder = FifthDimensionDecoder()
    assert decoder.feed(FIFTH[2:] + FIFTH * 40) == []
    samples = decoder.feed(b"".join(bytes([0x80, 16 ^ n, *FIFTH[2:8], 0x43 ^ n]) for n in range(1, 12)))
    assert {sample.values[1:] for sample in samples} == {(200, 255, 128, 0, 128, 100)}


def test_5dt_report_that_breaks_the_checksum_its_glove_keeps_is_dropped():
    good = FIFTH + b"\x01"
    results = FifthDimensionDecoder().feed(good * 6 + good.replace(b"\xc8", b"\xc9") + good * 7)
    assert kinds(results) == [Sample] * 6 + [Discarded] + [Sample] * 6
