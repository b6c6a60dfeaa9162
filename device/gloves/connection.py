"""One open link with its decoder."""

import time
from contextlib import suppress

from device.links.link import Link, LinkLost
from device.protocols.catalogue import FirstToDecode
from device.protocols.decoder import Battery, Result


class Connection:
    """With `listen_only`, not a byte is written."""

    def __init__(self, link: Link, decoder: FirstToDecode, listen_only: bool = False) -> None:
        self._link, self.decoder, self._listen_only = link, decoder, listen_only
        self.bytes_read = 0

    def read(self) -> list[Result]:
        results: list[Result] = []
        for chunk in self._link.read() or [b""]:  # a decoder may finish a reply on quiet
            self.bytes_read += len(chunk)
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
