"""LucidGloves and OpenGloves, in the alpha and the legacy encoding: finger positions as raw counts."""

import re

from device.protocols.decoder import Decoder, Discarded, Result, Sample
from device.protocols.lines import MAX_LINE_BYTES, LineSplitter

FINGERS = dict(zip("ABCDE", ("thumb", "index", "middle", "ring", "little"), strict=True))
CURLS = {key.encode(): f"{finger}_curl" for key, finger in FINGERS.items()}
CHANNELS = (
    CURLS
    | {f"({key}B)".encode(): f"{finger}_splay" for key, finger in FINGERS.items()}
    | {f"({key}A{j})".encode(): f"{finger}_joint_{j.lower()}" for key, finger in FINGERS.items() for j in "ABCD"}
)
BUTTONS = (b"H", b"J", b"K", b"N")  # I, L and M are gestures, which signing sets off
LINES_TO_CHANGE_SHAPE = 20
_KEY = re.compile(rb"([A-Z]|\([A-Z]+\))(\d*)")
_ALPHA = re.compile(rb"(?:(?:[A-Z]|\([A-Z]+\))\d{0,5})+")
_LEGACY = re.compile(rb"(?:\d{1,5}&){7}(?:[01]&){5}[01]")
_PART_OF_A_SAMPLE = re.compile(rb"\d&\d|[A-G)]\d{1,5}[B-P(]|^A\d+$")
_DAMAGED = Discarded("the glove sends damaged lines")
_Shape = tuple[tuple[str, ...], bool]  # the channels, and whether there is a joystick


class LucidDecoder(Decoder):
    def __init__(self) -> None:
        self._lines = LineSplitter()
        self._owes_answer = False
        self._shape: _Shape | None = None
        self._last_shape: _Shape | None = None
        self._run = 0

    def feed(self, chunk: bytes) -> list[Result]:
        lines = [line.strip() for line in self._lines.feed(chunk) if line.strip()]
        self._owes_answer |= bool(lines)
        return [result for line in lines if (result := self._decode(line))]

    def outgoing(self, now: float) -> bytes:
        """A glove with force feedback waits for a line after each of its own. A longer one would move its servos."""
        owed, self._owes_answer = self._owes_answer, False
        return b"\n" if owed else b""

    def _decode(self, line: bytes) -> Result | None:
        fields = _fields(line)
        if b"Z" in fields:  # the glove's version, type and hand
            return None
        keys = [key for key in CHANNELS if fields.get(key)]
        if not (all(map(fields.get, CURLS)) or _has_joints(keys)):
            return _DAMAGED if _PART_OF_A_SAMPLE.search(line) else None
        # There is no checksum. A line cut short shows only by lacking what the others have, such as the joystick.
        shape = tuple(CHANNELS[key] for key in keys), b"F" in fields
        self._last_shape, self._run = shape, self._run + 1 if shape == self._last_shape else 1
        if self._shape is None or self._run == LINES_TO_CHANGE_SHAPE:
            self._shape = shape
        if shape != self._shape:
            return _DAMAGED
        held = frozenset(key.decode() for key in BUTTONS if key in fields)
        return Sample(self._shape[0], tuple(float(fields[key]) for key in keys), buttons=held)


def _fields(line: bytes) -> dict[bytes, bytes]:
    """Each alpha key with its digits, or nothing if the line is in neither encoding."""
    if _LEGACY.fullmatch(line):
        fields = zip(b"A B C D E F G H I J K L M".split(), line.split(b"&"), strict=True)
        return {key: digits for key, digits in fields if key < b"H" or digits == b"1"}
    if len(line) <= MAX_LINE_BYTES and _ALPHA.fullmatch(line):
        pairs = _KEY.findall(line)
        if len(keyed := dict(pairs)) == len(pairs):  # a key comes twice where two lines have run together
            return keyed
    return {}


def _has_joints(keys: list[bytes]) -> bool:
    """For every finger, in place of its curl."""
    return len({key[1] for key in keys if len(key) == len(b"(AAA)")}) == len(FINGERS)
