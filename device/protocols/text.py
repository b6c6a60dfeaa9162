"""Lines of comma-separated numbers."""

from math import isfinite

from device.protocols.decoder import Discarded, Sample

MAX_LINE_BYTES = 4096


class TextDecoder:
    def __init__(self, channels: tuple[str, ...]) -> None:
        self._channels = channels
        self._unfinished = b""

    def feed(self, chunk: bytes) -> list[Sample | Discarded]:
        *lines, unfinished = (self._unfinished + chunk).split(b"\n")
        self._unfinished = unfinished[: MAX_LINE_BYTES + 1]
        return [self._decode(line) for line in lines if line.strip()]

    def _decode(self, line: bytes) -> Sample | Discarded:
        try:
            values = tuple(map(float, line.strip(b", \r").split(b",")))
        except ValueError:
            return Discarded("the glove sends lines that are not numbers")
        if len(line) > MAX_LINE_BYTES or not all(map(isfinite, values)):
            return Discarded("the glove sends damaged lines")
        if len(values) != len(self._channels):
            lacking = f": it lacks {', '.join(self._channels[len(values) :])}" * (len(values) < len(self._channels))
            return Discarded(
                f"the glove sends {len(values)} channels but the model needs {len(self._channels)}{lacking}"
            )
        return Sample(self._channels, values)
