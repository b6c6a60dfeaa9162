from types import SimpleNamespace

import pytest
from serial.tools import list_ports

from device.links.link import LinkLost
from device.links.serial_link import SerialLink
from device.links.serial_ports import identity_of, path_of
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
