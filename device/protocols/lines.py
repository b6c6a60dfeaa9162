"""Cuts a byte stream into lines."""

MAX_LINE_BYTES = 4096


class LineSplitter:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, chunk: bytes) -> list[bytes]:
        """The lines that this chunk completes, but for blank ones. One over the limit is cut a byte past it."""
        *lines, unfinished = (self._unfinished + chunk).replace(b"\r", b"\n").split(b"\n")
        self._unfinished = unfinished[: MAX_LINE_BYTES + 1]
        return [kept for line in lines if (kept := line[: MAX_LINE_BYTES + 1]).strip()]
