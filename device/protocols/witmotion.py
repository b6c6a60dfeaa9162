"""WitMotion IMUs over serial and Bluetooth LE, in g, degrees a second and degrees. They stream unasked."""

import re
from itertools import chain
from operator import mul
from struct import unpack_from

from device.protocols.decoder import Decoder, Discarded, Result, Sample

G, DEGREES_A_SECOND, DEGREES = 16 / 32768, 2000 / 32768, 180 / 32768
PACKETS = {  # by type: the names of its first words, and the scale of each word that means something
    0x51: (("acc_x", "acc_y", "acc_z"), (G, G, G, 0.01)),  # temperature is no channel: a model would learn the room
    0x52: (("gyro_x", "gyro_y", "gyro_z"), (DEGREES_A_SECOND,) * 3),
    0x53: (("roll", "pitch", "yaw"), (DEGREES,) * 3),
    0x54: (("mag_x", "mag_y", "mag_z"), (1.0,) * 3),
    0x59: (("quat_w", "quat_x", "quat_y", "quat_z"), (1 / 32768,) * 4),
}
SERIAL_BYTES, BLE_BYTES = 11, 20
BURSTS_TO_LEARN, BURSTS_TO_CHANGE = 2, 20
BLE_CHANNELS = PACKETS[0x51][0] + PACKETS[0x52][0] + PACKETS[0x53][0]
BLE_SCALES = (G,) * 3 + (DEGREES_A_SECOND,) * 3 + (DEGREES,) * 3
BLE_MOTION, BLE_REGISTERS = b"\x55\x61", b"\x55\x71"
BLE_PACKETS_TO_LOCK = 3
_SERIAL_PACKET = re.compile(rb"\x55[\x50-\x5a\x5f].{9}", re.DOTALL)
_BLE_RUN = re.compile(rb"(?:\x55[\x61\x71].{18}){%d}" % BLE_PACKETS_TO_LOCK, re.DOTALL)
_TEXT = re.compile(rb"[\t\r\n -~]*")
_DAMAGED = Discarded("the sensor sends damaged packets")


def serial_readings(packet: bytes) -> tuple[float, ...]:
    return tuple(map(mul, unpack_from("<4h", packet, 2), PACKETS[packet[1]][1]))


class WitMotionSerialDecoder(Decoder):
    """A sample is a burst of packets in rising order of type. Which types it has is a setting, so it is learnt."""

    def __init__(self) -> None:
        self._unfinished = b""
        self._burst: dict[int, tuple[float, ...]] = {}
        self._alike: list[dict[int, tuple[float, ...]]] = []  # the latest bursts, while all have the same new types
        self._types: tuple[int, ...] = ()
        self._channels: tuple[str, ...] = ()
        self._given = False

    def feed(self, chunk: bytes) -> list[Result]:
        data, at, used = self._unfinished + chunk, 0, 0
        results: list[Result] = []
        while found := _SERIAL_PACKET.search(data, at):
            packet = found[0]
            if sum(packet[:-1]) & 0xFF != packet[-1]:
                at = found.start() + 1
                continue
            if found.start() > used:
                self._alike.clear()
            at = used = found.end()
            if packet[1] in PACKETS:
                results += self._add(packet)
        keep_from = max(used, len(data) - SERIAL_BYTES + 1)
        if keep_from > used:
            self._alike.clear()  # packets with other bytes between them may be chance
        self._unfinished = data[keep_from:]
        return results

    def _add(self, packet: bytes) -> list[Result]:
        kind = packet[1]
        results = self._end_burst() if self._burst and kind <= next(reversed(self._burst)) else []
        self._burst[kind] = serial_readings(packet)[: len(PACKETS[kind][0])]
        if tuple(self._burst) == self._types:
            self._given = True
            results.append(self._sample(self._burst))
        return results

    def _end_burst(self) -> list[Result]:
        burst, given, known = self._burst, self._given, self._types
        self._burst, self._given = {}, False
        if tuple(burst) == known:
            self._alike.clear()
            return []
        if self._alike and self._alike[-1].keys() != burst.keys():
            self._alike.clear()
        self._alike.append(burst)
        if len(self._alike) == (BURSTS_TO_CHANGE if known else BURSTS_TO_LEARN):
            self._types, self._channels = tuple(burst), tuple(name for kind in burst for name in PACKETS[kind][0])
            alike, self._alike = self._alike, []
            if not known:
                return [self._sample(each) for each in alike]
        return [_DAMAGED] if known and not given else []

    def _sample(self, burst: dict[int, tuple[float, ...]]) -> Sample:
        return Sample(self._channels, tuple(chain.from_iterable(burst.values())))


class WitMotionBleDecoder(Decoder):
    """There is no checksum, so packets are believed only once several have come back to back."""

    def __init__(self) -> None:
        self._unfinished = b""
        self._locked = False

    def feed(self, chunk: bytes) -> list[Result]:
        data, at = self._unfinished + chunk, 0
        results: list[Result] = []
        while len(data) - at >= BLE_BYTES:
            if not self._locked:
                at, self._locked = _find_run(data, at)
                if not self._locked:
                    break
            header = data[at : at + 2]
            if header == BLE_MOTION:
                results.append(Sample(BLE_CHANNELS, tuple(map(mul, unpack_from("<9h", data, at + 2), BLE_SCALES))))
            elif header != BLE_REGISTERS:
                results.append(_DAMAGED)
                self._locked = False
                continue
            at += BLE_BYTES
        self._unfinished = data[at:]
        return results


def _find_run(data: bytes, at: int) -> tuple[int, bool]:
    """Where a run of packets starts and True, or else the first place where one still could and False."""
    while found := _BLE_RUN.search(data, at):
        run = found[0]
        # The header is "Ua" in text, and may be two steady readings in a protocol with a period of ten bytes.
        if not _TEXT.fullmatch(run) and not run[:2] == run[10:12] == run[30:32]:
            return found.start(), True
        at = found.start() + 1
    return max(at, len(data) - BLE_PACKETS_TO_LOCK * BLE_BYTES + 1), False
