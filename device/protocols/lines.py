"""Cuts a byte stream into lines."""

MAX_LINE_BYTES = 4096


class LineSplitter:
    def __init__(self) -> None:
        self._unfinished = b""
        self._after_return = False

    def feed(self, chunk: bytes) -> list[bytes]:
        """The lines that this chunk completes, blank ones too. One over the limit is cut a byte past it."""
        if not chunk:
            return []
        rest = chunk.removeprefix(b"\n") if self._after_return else chunk
        self._after_return = chunk.endswith(b"\r")
        *lines, unfinished = (self._unfinished + rest).replace(b"\r\n", b"\n").replace(b"\r", b"\n").split(b"\n")
        self._unfinished = unfinished[: MAX_LINE_BYTES + 1]
        return [line[: MAX_LINE_BYTES + 1] for line in lines]
