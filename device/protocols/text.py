"""A sample per line of text, in whatever shape the stream itself keeps repeating."""

import re
from collections import deque
from collections.abc import Sequence
from math import inf

from device.protocols.decoder import Decoder, Discarded, Result
from device.protocols.layout import Layout, Meaning
from device.protocols.lines import MAX_LINE_BYTES, LineSplitter
from device.protocols.text_shapes import JSON, Shape, parse_line, template_of

LINES_TO_LOCK = 3  # of one shape, among the last few that hold numbers
LINES_TO_RELOCK = 8
PACKETS_WITHOUT_NEWLINE = 12
ONLY_NUMBERS = re.compile(r"\W*\d[\W\d]*")
DAMAGED = Discarded("the glove sends damaged lines")


def unnamed(count: int) -> tuple[str, ...]:
    return tuple(f"channel_{place}" for place in range(count))


class TextDecoder(Decoder):
    """Unlabelled values take their names from the layout, else from `plain_channels`, else from their places."""

    def __init__(self, layout: Layout | None = None, plain_channels: tuple[str, ...] = ()) -> None:
        self._layout, self._plain_channels = layout or Layout(), plain_channels
        self.names: Sequence[str] = ()  # of every value of a line, once its shape is known
        self._splitter = LineSplitter()
        self._shape: Shape | None = None
        self._template: re.Pattern[bytes] | None = None
        self._meaning: Meaning | Discarded = DAMAGED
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
        if self._template and len(raw) <= MAX_LINE_BYTES and (usual := self._template.fullmatch(raw)):
            self._candidates.clear()
            return self._results(list(map(float, usual.groups())))
        line = raw.decode(errors="replace")
        parsed = parse_line(line) if len(raw) <= MAX_LINE_BYTES else None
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
                self._template = template_of(line, values)
                return self._lock(shape, len(values))
        return status or ([] if shape.key[:1] == JSON else self._damaged(line))

    def _lock(self, shape: Shape, count: int) -> list[Result]:
        """Adopt a shape. The first time, the lines that were held back are released."""
        held = list(self._candidates)[-1 if self._shape else 0 :]
        self._candidates.clear()
        self._shape = shape
        names = self._layout.channels or shape.labels or self._plain_channels
        if names and len(names) != count:
            needer = "its settings file names" if self._layout.channels else "the model needs"
            lacking = f": it lacks {', '.join(names[count:][:8])}" if count < len(names) else ""
            self._meaning = Discarded(f"the glove sends {count} values but {needer} {len(names)}{lacking}")
        else:
            self.names = names or unnamed(count)
            self._meaning = Meaning(self.names, self._layout)
        return [
            result
            for line, other, values in held
            for result in (self._results(values) if other.key == shape.key else self._damaged(line))
        ]

    def _results(self, values: list[float]) -> list[Result]:
        return self._meaning.results(values) if isinstance(self._meaning, Meaning) else [self._meaning]

    def _damaged(self, line: str) -> list[Result]:
        """A line that begins or ends as samples do was one. Any other is chatter."""
        if not self._shape:
            return []
        key, squeezed = self._shape.key, "".join(line.split())
        begins_alike = bool(key[0]) and squeezed.startswith(key[0])
        ends_alike = len(key[-2]) > 1 and key[-2] in squeezed
        return [DAMAGED] if begins_alike or ends_alike or ONLY_NUMBERS.fullmatch(squeezed[:200]) else []
