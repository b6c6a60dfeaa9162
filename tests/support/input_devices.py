"""A Linux input device: its facts laid out as in /sys, and a FIFO for its event file."""

import os
import shutil
import time

from device.controls.evdev_records import RECORD


class InputDevice:
    def __init__(self, root, name, number=0):
        self._facts, self._node = root / f"sys/class/input/event{number}", root / f"dev/input/event{number}"
        self._node.parent.mkdir(parents=True, exist_ok=True)
        os.mkfifo(self._node)
        self._end = os.open(self._node, os.O_RDWR)
        for fact, text in {
            "name": name,
            "uniq": "",
            "id/vendor": "1234",
            "id/bustype": "0005",
            "capabilities/key": "0",
        }.items():
            (self._facts / "device" / fact).parent.mkdir(parents=True, exist_ok=True)
            (self._facts / "device" / fact).write_text(f"{text}\n")

    def key(self, code):
        self._send((4, 4, 99), (1, code, 1), (0, 0, 0), (1, code, 2), (1, code, 0), (0, 0, 0))

    def dial(self, steps):
        self._send((2, 7, steps), (0, 0, 0))

    def remove(self):
        shutil.rmtree(self._facts)
        self._node.unlink()
        os.close(self._end)

    def _send(self, *records):
        os.write(self._end, b"".join(RECORD.pack(int(time.time()), 0, *record) for record in records))
