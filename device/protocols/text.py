"""A sample per line of text, or per run of lines, in whatever shape the stream itself keeps repeating."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from device.protocols.decoder import Decoder, Discarded, Result
from device.protocols.layout import Layout, Meaning
from device.protocols.lines import MAX_LINE_BYTES, LineSplitter
from device.protocols.text_cycles import Cycles
from device.protocols.text_headers import Headers
from device.protocols.text_shapes import JSON, Shape, parse_line, template_of
from device.source import VALUE_COUNT, Advice

LINES_TO_LOCK = 3  # of one shape, among the last few that hold numbers
LINES_TO_RELOCK = 8
PACKETS_WITHOUT_NEWLINE = 12
ONLY_NUMBERS = re.compile(r"\W*\d[\W\d]*")
DAMAGED = Discarded("the glove sends damaged lines")


def unnamed(count: int) -> tuple[str, ...]:
    return tuple(f"channel_{place}" for place in range(count))


class TextDecoder(Decoder):
    """Values are named by the first of these that can: the layout, labels, a header line, `plain_channels`, place."""

    def __init__(self, layout: Layout | None = None, plain_channels: tuple[str, ...] = ()) -> None:
        self._layout, self._plain_channels = layout or Layout(), plain_channels
        self.names: Sequence[str] = ()  # of every value of a line, once its shape is known
        self._splitter, self._cycles, self._headers = LineSplitter(), Cycles(), Headers(plain_channels)
        self._shape: Shape | None = None
        self._example = "", 0  # a line of that shape, and how many values it has
        self._template: re.Pattern[bytes] | None = None
        self._meaning: Meaning | Discarded = DAMAGED
        self._supposed_clock: float | None = None  # the latest first value, while it is only thought to be a clock
        self._advice = ""
        self._candidates: deque[tuple[str, Shape, list[float]]] = deque(maxlen=LINES_TO_RELOCK + 2)
        self._seen_newline = False
        self._packets = 0

    def feed(self, chunk: bytes) -> list[Result]:
        self._seen_newline = self._seen_newline or b"\n" in chunk or b"\r" in chunk
        return self._decode_all(chunk)

    def end_packet(self) -> list[Result]:
        """Some firmware sends a sample per notification, and never a newline."""
        self._packets += 1
        return self._decode_all(b"\n") if not self._seen_newline and self._packets >= PACKETS_WITHOUT_NEWLINE else []

    def _decode_all(self, chunk: bytes) -> list[Result]:
        return [result for line in self._splitter.feed(chunk) for result in self._decode(line)]

    def _decode(self, raw: bytes) -> list[Result]:
        line = raw.decode(errors="replace")
        if len(raw) > MAX_LINE_BYTES:
            return self._damaged(line)
        usual = self._template and self._template.fullmatch(raw)
        if usual and self._shape and not self._cycles.gathers(self._shape.key):
            self._candidates.clear()
            self._cycles.note_sample(self._shape.key, line)
            return self._results(list(map(float, usual.groups())))
        if gathered := self._cycles.feed(line):
            return [*[DAMAGED] * gathered.lost, *(each for text in gathered.samples for each in self._read(text))]
        return self._read(line) if line.strip() else []

    def _read(self, line: str) -> list[Result]:
        parsed = parse_line(line)
        if not (parsed and parsed[1]) and self._headers.note(line) and self._shape:
            renamed = self._headers.names(*self._example) not in ((), self.names)
            if renamed and not self._shape.labels:
                return self._name_values([])
        if parsed is None or inf in parsed[1] or -inf in parsed[1]:
            return [] if line.startswith(("#", "//")) else self._damaged(line)
        shape, values = parsed
        if self._shape and shape.key == self._shape.key:
            self._candidates.clear()
            return self._results(values)
        status = Meaning(shape.labels, self._layout).battery(values) if shape.labels else []
        if len(values) > 1 and "\ufffd" not in line and "&" not in shape.key:  # & marks another protocol
            self._candidates.append((line, shape, values))
            alike = sum(other.key == shape.key for _, other, _ in self._candidates)
            if alike >= (LINES_TO_RELOCK if self._shape else LINES_TO_LOCK):
                return self._lock(line, shape, values)
        return status or ([] if shape.key[:1] == JSON else self._damaged(line))

    def _lock(self, line: str, shape: Shape, values: list[float]) -> list[Result]:
        """Adopt a shape. The first time, the lines that were held back are released."""
        firsts = [each[0] for _, other, each in self._candidates if other.key == shape.key]
        held = list(self._candidates)[-1 if self._shape else 0 :]
        self._candidates.clear()
        self._shape, self._example, self._template = shape, (line, len(values)), template_of(line, values)
        advice = self._name_values(firsts)
        return advice + [
            result
            for text, other, each in held
            for result in (self._results(each) if other.key == shape.key else self._damaged(text))
        ]

    def _name_values(self, firsts: list[float]) -> list[Result]:
        """`firsts` is the first value of each of the latest lines."""
        assert self._shape
        count, advice, self._supposed_clock = self._example[1], "", None
        names = self._layout.channels or self._shape.labels or self._headers.names(*self._example)
        if not names and (names := self._plain_channels):
            # `import` leaves out a log's clock and its logger's last column, which the glove may still send.
            if count > len(names) and _ticks(firsts):
                names, self._supposed_clock = ("time", *names), -inf
            if count == len(names) + 1:
                advice = f"The glove sends {count} values but the model needs {len(names)}: the last is not used"
                names = (*names, "-")
        if names and len(names) != count:
            needed = self._layout.channels or self._plain_channels
            needer = "its settings file names" if self._layout.channels else "the model needs"
            lacking = f": it lacks {', '.join(needed[count:][:8])}" if count < len(needed) else ""
            self._meaning = Discarded(f"the glove sends {count} values but {needer} {len(needed)}{lacking}")
        else:
            self.names = names or unnamed(count)
            self._meaning = Meaning(self.names, self._layout)
        changed, self._advice = advice != self._advice, advice
        return [Advice(VALUE_COUNT, advice)] if changed else []

    def _results(self, values: list[float]) -> list[Result]:
        if self._supposed_clock is not None:
            if values[0] < self._supposed_clock:  # the glove has restarted, or that was a sensor: look again
                self._shape = self._template = self._supposed_clock = None
                return []
            self._supposed_clock = values[0]
        return self._meaning.results(values) if isinstance(self._meaning, Meaning) else [self._meaning]

    def _damaged(self, line: str) -> list[Result]:
        """A line that begins or ends as samples do was one. Any other is chatter."""
        if not self._shape:
            return []
        key, squeezed = self._shape.key, "".join(line.split())
        begins_alike = bool(key[0]) and squeezed.startswith(key[0])
        ends_alike = len(key[-2]) > 1 and key[-2] in squeezed
        return [DAMAGED] if begins_alike or ends_alike or ONLY_NUMBERS.fullmatch(squeezed[:200]) else []


def _ticks(values: list[float]) -> bool:
    """Whether they rise as a clock does."""
    steps = [later - earlier for earlier, later in pairwise(values)]
    return bool(steps) and 0 < max(steps) < 3 * min(steps)
