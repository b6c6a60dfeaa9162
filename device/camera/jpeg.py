"""Finds whole JPEGs in a stream of bytes, whatever lies between them. It has no I/O."""

import re

MAX_JPEG_BYTES = 4_000_000
MAX_PIXELS = 4096 * 4096  # a small file can claim a huge picture
MAX_SEGMENTS = 200

START = b"\xff\xd8\xff"
END, SCAN, FILL = 0xD9, 0xDA, 0xFF
FRAME_HEADERS = {0xC0, 0xC1, 0xC2}
SEGMENTS = {*FRAME_HEADERS, 0xC4, SCAN, 0xDB, 0xDD, *range(0xE0, 0xF0), 0xFE}
END_OF_SCAN = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")


class JpegSplitter:
    """It follows each segment's length, since a header may hold a thumbnail with a start and an end of its own."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._drop(0)

    def feed(self, chunk: bytes) -> list[bytes]:
        """The pictures that this chunk completes. How the stream is cut never changes them."""
        self._held += chunk
        pictures: list[bytes] = []
        while (start := self._held.find(START)) >= 0:
            if start:
                self._drop(start)
            whole = self._walk()
            if whole is None and len(self._held) <= MAX_JPEG_BYTES:
                return pictures
            if whole and self._at <= MAX_JPEG_BYTES:
                pictures.append(bytes(self._held[: self._at]))
                self._drop(self._at)
            else:
                self._drop(self._last_segment)  # the next picture may begin within what that claimed
        self._drop(max(0, len(self._held) - len(START) + 1))
        return pictures

    def _drop(self, count: int) -> None:
        del self._held[:count]
        self._at = self._last_segment = 2
        self._segments = 0
        self._sized = self._scanned = self._in_scan = False

    def _walk(self) -> bool | None:
        """Go on through the segments. True at a picture's end, False if this is no picture, None to wait for more."""
        held = self._held
        while self._segments < MAX_SEGMENTS:
            if self._in_scan:
                if not (found := END_OF_SCAN.search(held, self._at)):
                    self._at = max(self._at, len(held) - 1)
                    return None
                self._at, self._in_scan = found.start(), False
            head = held[self._at : self._at + 9]
            if len(head) < 2:
                return None
            marker = head[1]
            if head[0] != FILL or marker not in (*SEGMENTS, END, FILL):
                return False
            if marker == END:
                self._at += 2
                return self._scanned
            if len(head) < (9 if marker in FRAME_HEADERS else 4):
                return None
            if marker in FRAME_HEADERS:
                if not 0 < int.from_bytes(head[5:7]) * int.from_bytes(head[7:9]) <= MAX_PIXELS:
                    return False
                self._sized = True
            elif marker == SCAN:
                if not self._sized:
                    return False
                self._scanned = self._in_scan = True
            self._last_segment = self._at
            self._at += 1 if marker == FILL else 2 + int.from_bytes(head[2:4])
            self._segments += 1
        return False
