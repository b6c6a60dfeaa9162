"""Finding Bluetooth LE devices, without connecting to them."""

import asyncio
import time
from contextlib import closing
from dataclasses import dataclass

from bleak import BleakAdapter, BleakScanner
from bleak.backends.device import BLEDevice

from device.links.ble_loop import BleLoop
from device.links.ble_services import HM10, NORDIC_UART, TAP, WITMOTION, kind_by_advertisement
from device.links.link import LinkLost

SCAN_FAILED = "Bluetooth cannot search for devices: turn it off and on again"
SPARE_SECONDS = 5.0  # for starting and stopping a scan
# The system lists connected devices only by service. Nearly all have one of the two generic ones.
ANY_SERVICE = ["1800", "1801", NORDIC_UART, TAP, WITMOTION, HM10]


@dataclass(frozen=True)
class BleDevice:
    address: str
    name: str  # empty if it gives none
    kind: str  # "tap", "witmotion-ble", "text", or "" if it does not look like a glove


def scan(seconds: float) -> list[BleDevice]:
    """Likely gloves come first. Raises LinkLost."""
    with closing(BleLoop()) as loop:
        devices = loop.call(_scan(seconds), seconds + SPARE_SECONDS, SCAN_FAILED)
    return sorted(devices, key=lambda device: (not device.kind, not device.name, device.name, device.address))


async def find(target: str, seconds: float) -> BLEDevice:
    """The device with this name or address, as soon as it is heard."""
    deadline = time.monotonic() + seconds
    adapter = await BleakAdapter.get()  # once: on macOS each is a new CBCentralManager
    async with BleakScanner() as scanner:
        while time.monotonic() < deadline:
            # The system may connect a paired device at any moment, and it then stops advertising.
            for device in (*await adapter.get_connected_devices(ANY_SERVICE), *scanner.discovered_devices):
                if target.casefold() in (device.address.casefold(), device.name and device.name.casefold()):
                    return device
            await asyncio.sleep(0.05)
    raise LinkLost(f"{target} was not found over Bluetooth: is it switched on, near, and not connected to a phone?")


async def _scan(seconds: float) -> list[BleDevice]:
    heard = await BleakScanner.discover(seconds, return_adv=True)
    found = {device.address: (device.name or ad.local_name or "", ad.service_uuids) for device, ad in heard.values()}
    adapter = await BleakAdapter.get()
    for device in await adapter.get_connected_devices(ANY_SERVICE):
        found[device.address] = device.name or "", []
    for service in (NORDIC_UART, TAP, WITMOTION, HM10):
        for device in await adapter.get_connected_devices([service]):
            found.setdefault(device.address, (device.name or "", []))[1].append(service)
    return [BleDevice(address, name, kind_by_advertisement(name, uuids)) for address, (name, uuids) in found.items()]
