"""The Bluetooth LE services that gloves use, and which characteristics carry a glove's bytes."""

import re
from collections.abc import Collection, Iterable

from bleak.backends.characteristic import BleakGATTCharacteristic as Characteristic
from bleak.uuids import normalize_uuid_str

from device.links.link import LinkLost

NORDIC_UART = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
TAP = "c3ff0001-1d8b-40fd-a56f-c7bd5d0f3370"
WITMOTION = "0000ffe5-0000-1000-8000-00805f9a34fb"  # 9a is no slip: WitMotion's base is not the standard one
HM10 = "0000ffe0-0000-1000-8000-00805f9b34fb"
BATTERY_LEVEL = "00002a19-0000-1000-8000-00805f9b34fb"
SERVICE_CHANGED = "00002a05-0000-1000-8000-00805f9b34fb"
# The characteristic that notifies, and the one to write to. In order of preference: Nordic UART, WitMotion, HM-10.
STREAMS = {
    "6e400003-b5a3-f393-e0a9-e50e24dcca9e": "6e400002-b5a3-f393-e0a9-e50e24dcca9e",
    "0000ffe4-0000-1000-8000-00805f9a34fb": "0000ffe9-0000-1000-8000-00805f9a34fb",
    "0000ffe1-0000-1000-8000-00805f9b34fb": "0000ffe1-0000-1000-8000-00805f9b34fb",
}


def kind_by_services(services: Collection[str]) -> str:
    return "tap" if TAP in services else "witmotion-ble" if WITMOTION in services else ""


def kind_by_advertisement(name: str, services: Collection[str]) -> str:
    """An advertisement has little room for services, so the name counts too."""
    if kind := kind_by_services(services):
        return kind
    if re.match(r"Tap(?![a-z])", name):
        return "tap"
    if NORDIC_UART in services or HM10 in services:
        return "text"
    return "witmotion-ble" if re.search(r"WT\d", name) else ""


def full_uuid(text: str | None, setting: str) -> str | None:
    try:
        return normalize_uuid_str(text.strip()) if text else None
    except ValueError:
        raise LinkLost(f"{setting} is {text!r}, which is not a UUID: give its 4 or 32 hexadecimal digits") from None


def notifies(characteristic: Characteristic) -> bool:
    return not {"notify", "indicate"}.isdisjoint(characteristic.properties)


def choose_stream(
    name: str, offered: Iterable[Characteristic], notify_uuid: str | None, write_uuid: str | None
) -> tuple[Characteristic, Characteristic | None]:
    """The characteristic to listen to, and the one to write to if there is one."""
    offered = sorted(offered, key=lambda each: each.handle)
    notifying = {each.uuid: each for each in offered if notifies(each)}
    writable = {each.uuid: each for each in offered if {"write", "write-without-response"} & set(each.properties)}
    notify_uuid = notify_uuid or next((uuid for uuid in STREAMS if uuid in notifying), None)
    if notify_uuid is None or notify_uuid not in notifying:
        choices = ", ".join(uuid for uuid in notifying if uuid not in (BATTERY_LEVEL, SERVICE_CHANGED))
        if not choices:
            raise LinkLost(f"{name} sends no readings over Bluetooth: is it the glove?")
        trouble = f"does not notify on {notify_uuid}" if notify_uuid else "has no Bluetooth service that handsay knows"
        raise LinkLost(f"{name} {trouble}: set notify_uuid to one of {choices}")
    if write_uuid and write_uuid not in writable:
        advice = f"set write_uuid to one of {', '.join(writable)}" if writable else "leave write_uuid out"
        raise LinkLost(f"{name} cannot be written to on {write_uuid}: {advice}")
    return notifying[notify_uuid], writable.get(write_uuid or STREAMS.get(notify_uuid, ""))
