"""One open link with its decoder."""

import time
from contextlib import suppress

from device.links.link import Link, LinkLost
from device.protocols.catalogue import FirstToDecode
from device.protocols.decoder import Battery, Result

KEPT_BYTES = 200


class Connection:
    """With `listen_only`, not a byte is written."""

    def __init__(self, link: Link, decoder: FirstToDecode, listen_only: bool = False) -> None:
        self._link, self.decoder, self._listen_only = link, decoder, listen_only
        self.bytes_read = 0
        self._latest = b""

    @property
    def unread_text(self) -> str:
        """A complaint that quotes the latest bytes, if they are text. A wrong baud rate never gives text."""
        text = self._latest.decode(errors="replace")[2:-2]  # either end may be part of a character
        if not text.strip() or not "".join(text.split()).isprintable() or "\ufffd" in text:
            return ""
        example = next((line.strip() for line in text.splitlines()[-2::-1] if line.strip()), text.strip())[:40]
        return f'the glove sends text but no samples, such as "{example}": print two or more numbers on each line'

    def read(self) -> list[Result]:
        results: list[Result] = []
        for chunk in self._link.read() or [b""]:  # a decoder may finish a reply on quiet
            self.bytes_read += len(chunk)
            self._latest = (self._latest + chunk)[-KEPT_BYTES:]
            results += self.decoder.feed(chunk)
            if chunk and self._link.packets:
                results += self.decoder.end_packet()
        self._write(self.decoder.outgoing(time.monotonic()))
        return results if self._link.battery is None else [*results, Battery(self._link.battery)]

    def close(self) -> None:
        with suppress(LinkLost):
            self._write(self.decoder.farewell())
        self._link.close()

    def _write(self, data: bytes) -> None:
        if data and not self._listen_only:
            self._link.write(data)
