import subprocess
import sys
import threading
import time
from contextlib import closing

import psutil
import pytest

from device.links import ble_link
from device.links.ble_link import BleLink
from device.links.ble_scan import BleDevice, scan
from device.links.link import LinkLost
from tests.support.bluez import FakeBluez
from tests.support.bluez_device import CUSTOM_NOTIFY, CUSTOM_WRITE

ADDRESS = "C0:FF:EE:00:00:01"


@pytest.fixture
def bluez():
    with FakeBluez() as bluez:
        yield bluez


@pytest.fixture
def glove(bluez):
    return bluez.add("Glove", ADDRESS)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def received(link, count):
    packets = []
    until(lambda: packets.extend(link.read()) or len(packets) >= count)
    return packets


def received_until_lost(link, reason):
    packets = []
    with pytest.raises(LinkLost, match=reason):
        until(lambda: packets.extend(link.read()))
    return packets


@pytest.mark.parametrize(
    ("profile", "kind"), [("nus", ""), ("tap", "tap"), ("witmotion", "witmotion-ble"), ("hm10", "")]
)
def test_known_services_carry_bytes_both_ways(bluez, profile, kind):
    glove = bluez.add("Glove", ADDRESS, profile)
    with closing(BleLink("Glove")) as link:
        assert (link.kind, link.address, link.battery, link.read()) == (kind, ADDRESS, None, [])
        glove.write(b" 876, 819, 809, 796, 951\r\n")
        glove.notify(bytes(range(50)))
        assert received(link, 3) == [b" 876, 819, 809, 796,", b" 951\r\n", bytes(range(50))]
        link.write(bytes(range(45)))
        assert glove.read() == bytes(range(45))
    assert not glove.connected
    link.close()
    for use in (link.read, lambda: link.write(b"w")):
        with pytest.raises(LinkLost, match="closed"):
            use()


@pytest.mark.parametrize("target", ["gLOVE", ADDRESS.lower()])
def test_the_target_is_a_whole_name_or_an_address_in_any_case(bluez, target):
    bluez.add("Glove 2", "C0:FF:EE:00:00:02")
    bluez.add("Glove", ADDRESS)
    with closing(BleLink(target)) as link:
        assert link.address == ADDRESS


def test_two_gloves_stream_side_by_side(bluez, glove):
    other = bluez.add("Other", "C0:FF:EE:00:00:02")
    with closing(BleLink("Other")) as second:
        with closing(BleLink("Glove")) as first:
            glove.write(b"left")
            assert received(first, 1) == [b"left"]
        other.write(b"right")
        assert received(second, 1) == [b"right"]


def test_a_device_that_the_system_has_connected_is_used_and_left_connected(bluez):
    strap = bluez.add("Tap_D42", ADDRESS, "tap", paired=True)
    with closing(BleLink("tap_d42")) as link:
        strap.notify(b"raw")
        assert received(link, 1) == [b"raw"]
        strap.connectable = False  # so that a disconnection would last
    assert strap.connected
    assert not strap.subscribed


def test_custom_uuids(bluez):
    glove = bluez.add("Luva", ADDRESS, "custom")
    with closing(BleLink("Luva", CUSTOM_NOTIFY.upper(), CUSTOM_WRITE)) as link:
        glove.notify(b"1,2,3")
        link.write(b"w")
        assert (received(link, 1), glove.read()) == ([b"1,2,3"], b"w")
    with closing(BleLink("Luva", CUSTOM_NOTIFY)) as link, pytest.raises(LinkLost, match="set write_uuid"):
        link.write(b"w")


@pytest.mark.parametrize(
    ("uuids", "message"),
    [
        ((), f"no Bluetooth service that handsay knows: set notify_uuid to one of {CUSTOM_NOTIFY}$"),
        (("FFE1",), f"does not notify on 0000ffe1-.*: set notify_uuid to one of {CUSTOM_NOTIFY}$"),
        ((CUSTOM_NOTIFY, CUSTOM_NOTIFY), f"set write_uuid to one of {CUSTOM_WRITE}$"),
        (("uart",), "notify_uuid is 'uart', which is not a UUID"),
    ],
)
def test_wrong_uuids_are_explained(bluez, uuids, message):
    glove = bluez.add("Luva", ADDRESS, "custom", battery=50)
    with pytest.raises(LinkLost, match=message):
        BleLink("Luva", *uuids)
    assert not glove.connected


def test_the_battery_is_read_and_follows_notifications(bluez):
    glove = bluez.add("Glove", ADDRESS, battery=80)
    with closing(BleLink("Glove")) as link:
        assert link.battery == 0.8
        until(lambda: setattr(glove, "battery", 15) or link.battery == 0.15)
        assert link.read() == []


def test_a_battery_that_does_not_notify_is_polled(bluez, monkeypatch):
    monkeypatch.setattr(ble_link, "BATTERY_SECONDS", 0.01)
    monkeypatch.setattr(ble_link, "notifies", lambda _: False)
    glove = bluez.add("Glove", ADDRESS, battery=80)
    with closing(BleLink("Glove")) as link:
        glove.battery = 15
        until(lambda: link.battery == 0.15)


@pytest.mark.parametrize("gives_socket", [True, False])
def test_reconnecting_delivers_each_notification_once_and_leaks_nothing(glove, gives_socket):
    glove.gives_socket = gives_socket
    packets = [b"%d" % number for number in range(500)]
    before = threading.active_count(), psutil.Process().num_fds()
    for _ in range(3):
        glove.write(b"to nobody")
        with closing(BleLink("Glove")) as link:
            for packet in packets:
                glove.notify(packet)
            glove.unplug()
            assert received_until_lost(link, "Glove is out of range") == packets
            with pytest.raises(LinkLost, match="out of range"):
                link.write(b"w")
        glove.plug()
    assert (threading.active_count(), psutil.Process().num_fds()) == before


def test_a_reader_that_falls_behind_loses_the_link_and_not_the_middle_of_the_stream(glove, monkeypatch):
    monkeypatch.setattr(ble_link, "MAX_QUEUED", 3)
    with closing(BleLink("Glove")) as link:
        for number in range(2000):  # more than the socket holds, so most have arrived when `subscribed` answers
            glove.notify(b"%d" % number)
        assert glove.subscribed
        assert received_until_lost(link, "fell behind") == [b"0", b"1", b"2"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda bluez: setattr(bluez, "powered", False), "Bluetooth is off: turn it on"),
        (lambda bluez: setattr(bluez, "has_adapter", False), "no Bluetooth adapter: plug one in"),
        (FakeBluez.crash, "not running: install BlueZ"),
    ],
    ids=["off", "no adapter", "no BlueZ"],
)
def test_a_fault_of_the_computer_ends_the_link_and_is_explained(bluez, glove, fault, message):
    before = threading.active_count(), psutil.Process().num_fds()
    with closing(BleLink("Glove")) as link:
        fault(bluez)
        received_until_lost(link, "Glove")
    for attempt in (lambda: BleLink("Glove"), lambda: scan(0.1)):
        with pytest.raises(LinkLost, match=message):
            attempt()
    assert (threading.active_count(), psutil.Process().num_fds()) == before


def test_a_missing_dbus_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    for attempt in (lambda: BleLink("Glove"), lambda: scan(0.1)):
        with pytest.raises(LinkLost, match="D-Bus, which cannot be reached"):
            attempt()


def test_a_glove_that_is_remembered_but_absent_is_not_found(glove, monkeypatch):
    BleLink("Glove").close()
    glove.unplug()
    monkeypatch.setattr(ble_link, "FIND_SECONDS", 0.2)
    with pytest.raises(LinkLost, match=r"Glove was not found .* switched on"):
        BleLink("Glove")


def test_a_glove_too_faint_to_connect_is_explained(glove):
    glove.connectable = False
    with pytest.raises(LinkLost, match="would not connect: bring it closer"):
        BleLink("Glove")


def test_a_search_ends_when_cancelled_or_when_the_glove_returns(glove, monkeypatch):
    monkeypatch.setattr(ble_link, "FIND_SECONDS", 3600)
    glove.unplug()
    cancelled = threading.Event()
    threading.Timer(0.2, cancelled.set).start()
    with pytest.raises(LinkLost, match="stopped"):
        BleLink("Glove", cancelled=cancelled)
    threading.Timer(0.2, glove.plug).start()
    with closing(BleLink("Glove")):
        assert glove.subscribed


def test_another_process_connects_and_prints_nothing_when_the_bus_dies():
    script = """
from contextlib import closing, suppress
from device.links.ble_link import BleLink, LinkLost
with closing(BleLink("Glove")) as link, suppress(LinkLost):
    print("open", flush=True)
    while True:
        link.read()
"""
    with FakeBluez() as bluez:
        bluez.add("Glove", ADDRESS, battery=50)
        host = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert host.stdout.readline() == b"open\n"
    assert (host.communicate(), host.returncode) == ((b"", b""), 0)


def test_a_scan_says_what_each_device_seems_to_be(bluez):
    devices = [
        ("Glove", "nus", "text"),
        ("HMSoft", "hm10", "text"),
        ("Renamed strap", "tap", "tap"),
        ("Tap_D42", "tap", "tap"),
        ("WT901BLE68", "custom", "witmotion-ble"),
        ("Wrist", "witmotion", "witmotion-ble"),
        ("Tapo lamp", "custom", ""),
    ]
    bluez.add("Switched off", ADDRESS).unplug()
    expected, added = [], []
    for number, (name, profile, kind) in enumerate(devices):
        added.append(bluez.add(name, f"AA:00:00:00:00:0{9 - number}", profile, paired=name == "Renamed strap"))
        expected.append(BleDevice(added[-1].address, name, kind))
    assert scan(1.0) == expected
    assert [device.address for device in added if device.connected] == [expected[2].address]
