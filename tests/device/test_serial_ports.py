from types import SimpleNamespace

import pytest
import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from device.links.link import LinkLost
from device.links.serial_link import SerialLink
from device.links.serial_ports import identity_of, path_of, serial_ports
from tests.support.ports import Port


def plug(monkeypatch, *ports):
    class Info(SimpleNamespace):
        def __lt__(self, other):
            return self.device < other.device

    infos = [
        Info(device=path, vid=0x1A86, pid=0x7523, serial_number=serial, location=socket, description="")
        for path, serial, socket in ports
    ]
    monkeypatch.setattr(list_ports, "comports", lambda: infos)


@pytest.mark.parametrize("serial", ["A1", None])
def test_a_glove_is_found_again_under_another_port_name(monkeypatch, serial):
    plug(monkeypatch, ("/dev/ttyUSB0", serial, "1-1"))
    identity = identity_of("/dev/ttyUSB0")
    plug(monkeypatch, ("/dev/ttyUSB0", "OTHER", "1-1"), ("/dev/ttyUSB1", serial, "1-2"))
    assert path_of(identity) == "/dev/ttyUSB1"
    plug(monkeypatch, ("/dev/ttyUSB0", "OTHER", "1-1"))
    with pytest.raises(LinkLost, match="not plugged in"):
        path_of(identity)


def test_a_busy_port_says_so(tmp_path):
    with Port(tmp_path / "glove") as port:
        first = SerialLink(str(port.path), 9600)
        with pytest.raises(LinkLost, match="is busy"):
            SerialLink(str(port.path), 9600)
        first.close()


def test_a_file_given_for_a_port_is_said_not_to_be_one(tmp_path):
    (sketch := tmp_path / "glove.ino").touch()
    with pytest.raises(LinkLost, match="is not a serial port"):
        SerialLink(str(sketch), 9600)


@pytest.mark.parametrize(
    ("system_error", "advice"),
    [
        ("PermissionError(13, 'Zugriff verweigert', None, 5)", "COM3 is busy"),
        ("FileNotFoundError(2, 'The system cannot find the file specified.', None, 2)", "does not exist"),
    ],
)
def test_errors_as_pyserial_words_them_on_windows_get_the_same_advice(monkeypatch, system_error, advice):
    def refuse(port, *_, **__):
        raise serial.SerialException(f"could not open port {port!r}: {system_error}")

    monkeypatch.setattr(serial, "Serial", refuse)
    with pytest.raises(LinkLost, match=advice):
        SerialLink("COM3", 9600)


@pytest.mark.parametrize("held_in_reset", [True, False])
def test_a_silent_port_is_tried_with_dtr_and_rts_low_and_left_so_only_if_it_answers(monkeypatch, held_in_reset):
    clock, levels = [0.0], []

    class Board:  # a pty has no such lines
        dtr = rts = True
        in_waiting = 0

        def read(self, count):
            clock[0] += 0.25
            levels.append((self.dtr, self.rts))
            return b"x" * count * (held_in_reset and not self.dtr and not self.rts)

    monkeypatch.setattr(serial, "Serial", lambda *_, **__: Board())
    monkeypatch.setattr("device.links.serial_link.time", SimpleNamespace(monotonic=lambda: clock[0]))
    link = SerialLink("board", 115200)
    assert [link.read() for _ in range(60)][-1] == [b"x"] * held_in_reset
    assert (levels[0], (False, False) in levels) == ((True, True), True)
    assert levels[-1] == (not held_in_reset,) * 2


def test_a_mainboards_own_ports_are_not_listed(monkeypatch):
    paths = ["/dev/ttyAMA0", "/dev/ttyAMA10", "/dev/ttyS0", "/dev/rfcomm0"]
    monkeypatch.setattr(list_ports, "comports", lambda: [ListPortInfo(path, True) for path in paths])
    assert [port.path for port in serial_ports()] == ["/dev/rfcomm0"]
