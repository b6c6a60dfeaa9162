"""A Bluetooth LE device that streams notifications."""

import asyncio
import threading
import time
from collections import deque
from contextlib import suppress

from bleak import BleakClient
from bleak.backends.characteristic import BleakGATTCharacteristic as Characteristic
from bleak.backends.device import BLEDevice
from bleak.exc import BleakError

from device.links import ble_bluez
from device.links.ble_loop import BleLoop
from device.links.ble_scan import SCAN_FAILED, SPARE_SECONDS, find
from device.links.ble_services import BATTERY_LEVEL, choose_stream, full_uuid, kind_by_services, notifies
from device.links.link import LinkLost

FIND_SECONDS = 4.0
CONNECT_SECONDS = 15.0  # a first connection also has to discover the services
REPLY_SECONDS = 3.0
READ_WAIT_SECONDS = 0.05
GATHER_SECONDS = 0.01  # waking the reader for every notification would cost more than receiving it
BATTERY_SECONDS = 60.0
MAX_QUEUED = 65536


class BleLink:
    packets = True
    battery: float | None = None
    address: str
    kind: str  # "tap", "witmotion-ble", or "" if the services do not tell

    def __init__(
        self,
        target: str,
        notify_uuid: str | None = None,
        write_uuid: str | None = None,
        cancelled: threading.Event | None = None,
    ) -> None:
        uuids = full_uuid(notify_uuid, "notify_uuid"), full_uuid(write_uuid, "write_uuid")
        self._name = target
        self._gone = f"{target} is out of range or switched off: bring it closer, and check its battery"
        self._queue: deque[bytes] = deque()
        self._overflowed = self._closed = False
        self._client: BleakClient | None = None
        self._loop = BleLoop()
        try:
            device = self._loop.call(find(target, FIND_SECONDS), FIND_SECONDS + SPARE_SECONDS, SCAN_FAILED, cancelled)
            self.address, self._shared = device.address, ble_bluez.held_by_system(device)
            refused = f"{target} was found but would not connect: bring it closer, or switch it off and on again"
            self._loop.call(self._connect(device, *uuids), CONNECT_SECONDS, refused, cancelled)
        except BaseException:
            self.close()
            raise

    def read(self) -> list[bytes]:
        deadline = time.monotonic() + READ_WAIT_SECONDS - GATHER_SECONDS
        time.sleep(GATHER_SECONDS)
        while not self._queue and time.monotonic() < deadline:
            time.sleep(GATHER_SECONDS)
        if not self._queue and not self._closed and not self._alive():
            self._loop.call(asyncio.sleep(0), REPLY_SECONDS, self._gone)  # its last words may still be on their way
            if not self._queue:
                raise LinkLost(f"the computer fell behind {self._name}" if self._overflowed else self._gone)
        self._check_open()
        return [self._queue.popleft() for _ in range(len(self._queue))]

    def write(self, data: bytes) -> None:
        self._check_open()
        if self._writable is None:
            raise LinkLost(f"handsay does not know where to write to {self._name}: set write_uuid")
        size = self._writable.max_write_without_response_size
        for start in range(0, len(data), size):
            self._loop.call(self._send(self._writable, data[start : start + size]), REPLY_SECONDS, self._gone)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            if self._client:
                with suppress(LinkLost):
                    self._loop.call(self._disconnect(self._client), REPLY_SECONDS, self._gone)
            self._loop.close()

    def _check_open(self) -> None:
        if self._closed:
            raise LinkLost(f"the link to {self._name} is closed")

    def _alive(self) -> bool:
        assert self._client
        hung_up = self._has_socket and not ble_bluez.notification_sockets(self._client)
        return self._client.is_connected and not hung_up and not self._overflowed

    # The rest runs on the loop's thread.

    async def _connect(self, device: BLEDevice, notify_uuid: str | None, write_uuid: str | None) -> None:
        client = self._client = BleakClient(device, timeout=CONNECT_SECONDS)
        await client.connect()
        self.kind = kind_by_services([service.uuid for service in client.services])
        offered = list(client.services.characteristics.values())
        stream, self._writable = choose_stream(self._name, offered, notify_uuid, write_uuid)
        try:  # On Linux, a socket straight from BlueZ is cheaper than a D-Bus signal for each notification.
            await client.start_notify(stream, self._receive, bluez={"use_start_notify": False})
        except BleakError:  # BlueZ gives no socket while another program is subscribed
            await client.start_notify(stream, self._receive)
        self._has_socket = bool(ble_bluez.notification_sockets(client))
        if level := next((each for each in offered if each.uuid == BATTERY_LEVEL), None):
            await self._read_battery(client, level)
            self._battery_watch = asyncio.create_task(self._watch_battery(client, level))

    def _receive(self, _: Characteristic, packet: bytearray) -> None:
        # A full queue ends the link, since a take with a silent gap in it would pass for whole.
        self._overflowed |= len(self._queue) >= MAX_QUEUED
        if packet and not self._overflowed:
            self._queue.append(bytes(packet))

    async def _send(self, characteristic: Characteristic, packet: bytes) -> None:
        assert self._client
        await self._client.write_gatt_char(characteristic, packet, response="write" in characteristic.properties)

    async def _watch_battery(self, client: BleakClient, level: Characteristic) -> None:
        if notifies(level):
            with suppress(BleakError):
                await client.start_notify(level, self._note_battery)
        while client.is_connected:  # many devices notify of it rarely or never
            await asyncio.sleep(BATTERY_SECONDS)
            await self._read_battery(client, level)

    async def _read_battery(self, client: BleakClient, level: Characteristic) -> None:
        with suppress(BleakError, OSError):  # a glove is still of use if it hides its battery
            async with asyncio.timeout(REPLY_SECONDS):
                self._note_battery(level, await client.read_gatt_char(level))

    def _note_battery(self, _: Characteristic, percent: bytearray) -> None:
        self.battery = percent[0] / 100 if percent and percent[0] <= 100 else None

    async def _disconnect(self, client: BleakClient) -> None:
        ble_bluez.close_sockets(client)
        if self._shared:
            ble_bluez.disown(client)
        await client.disconnect()
