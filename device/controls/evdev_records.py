"""Linux input records to the names of what was worked. No I/O."""

import struct

RECORD = struct.Struct("llHHi")  # seconds, microseconds, type, code, value
KEY, RELATIVE = 1, 2
DIAL, WHEEL = 7, 8
KEY_DOWN = 1
MAX_STEPS = 3  # in one record: some dials count in fractions of a degree
KEY_NAMES = {
    1: "escape", 28: "enter", 52: "full stop", 57: "space", 63: "F5", 104: "page up", 109: "page down",
    113: "mute", 114: "volume down", 115: "volume up", 256: "button 0", 272: "left button", 273: "right button",
    274: "middle button", 425: "play", 431: "blank screen",
}  # fmt: skip


class RecordDecoder:
    """`shuttle` is for a Contour Shuttle: its jog dial sends a position, not a change, and its ring is ignored."""

    def __init__(self, shuttle: bool = False) -> None:
        self._shuttle = shuttle
        self._unfinished = b""
        self._position: int | None = None

    def feed(self, chunk: bytes) -> list[str]:
        data = self._unfinished + chunk
        whole = len(data) - len(data) % RECORD.size
        self._unfinished = data[whole:]
        return [name for _, _, *event in RECORD.iter_unpack(data[:whole]) for name in self._names(*event)]

    def _names(self, kind: int, code: int, value: int) -> list[str]:
        if kind == KEY and value == KEY_DOWN:
            return [KEY_NAMES.get(code, f"key {code}")]
        if kind != RELATIVE or code not in (DIAL, WHEEL) or (self._shuttle and code == WHEEL):
            return []
        steps = self._jog(value) if self._shuttle else value
        return [f"{'dial' if code == DIAL else 'wheel'} {'+' if steps > 0 else '-'}"] * min(abs(steps), MAX_STEPS)

    def _jog(self, position: int) -> int:
        before, self._position = self._position, position
        return 0 if before is None else (position - before + 128) % 256 - 128
