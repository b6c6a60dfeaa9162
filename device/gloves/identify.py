"""Finds out what is at the other end of a link."""

import time
from contextlib import closing
from dataclasses import dataclass

from device.data.errors import HandsayError
from device.gloves.connection import Connection
from device.gloves.linked import NOISE_BYTES
from device.gloves.spec import GloveSpec
from device.links.serial_link import BOOT_SECONDS, LOW_LINES_SECONDS
from device.protocols.catalogue import PROTOCOLS
from device.protocols.decoder import Discarded, Sample
from device.protocols.text import DAMAGED

ASKED = ("acceleglove", "5dt")  # these say nothing until they are spoken to
ANSWER_SECONDS = 1.0
NOISE_SECONDS = 3.0  # boot text is noise at any rate but its own, and samples may yet follow it


@dataclass(frozen=True)
class Identified:
    spec: GloveSpec  # with its protocol and baud rate
    channels: tuple[str, ...]

    def __str__(self) -> str:
        rate = f" at {self.spec.baud} baud" if self.spec.is_serial else ""
        return f"{PROTOCOLS[self.spec.protocol].title}{rate}, {len(self.channels)} channels"


def identify(spec: GloveSpec, may_write: bool) -> Identified | None:
    """Listen at each likely baud rate and then, if allowed, try the gloves that must be asked. Raises HandsayError."""
    for baud in spec.bauds if spec.is_serial else (0,):
        found, bytes_read = _try(spec.changed(baud=baud), may_write, BOOT_SECONDS + LOW_LINES_SECONDS)
        if found:
            return found
        if not bytes_read and not spec.protocol:  # silence is the same at every rate
            break
    for protocol in ASKED if may_write and spec.is_serial and not spec.protocol else ():
        asked = spec.changed(protocol=protocol)
        if found := _try(asked.changed(baud=asked.bauds[0]), may_write, ANSWER_SECONDS)[0]:
            return found
    return None


def identify_or_fail(spec: GloveSpec) -> Identified:
    if found := identify(spec, may_write=True):
        return found
    raise HandsayError(f"nothing readable comes from {spec.source}: check its power, or give --baud or --protocol")


def _try(spec: GloveSpec, may_write: bool, seconds: float) -> tuple[Identified | None, int]:
    """The glove, if one is heard with these settings, and how many bytes came."""
    link = spec.open_link(spec.baud)
    with closing(Connection(link, spec.new_decoder(link), listen_only=not may_write)) as connection:
        start, complaint = time.monotonic(), ""
        while time.monotonic() - start < (NOISE_SECONDS if connection.bytes_read > 10 * NOISE_BYTES else seconds):
            for result in connection.read():
                if isinstance(result, Discarded) and result != DAMAGED:
                    complaint = result.reason
                if isinstance(result, Sample):
                    found = Identified(spec.changed(protocol=connection.decoder.protocol or ""), result.channels)
                    return found, connection.bytes_read
        if complaint and connection.decoder.protocol == "text":  # its lines are sound, but the settings do not fit
            raise HandsayError(complaint)
        if connection.bytes_read > 2 * NOISE_BYTES and spec.protocol in ("", "text") and connection.unread_text:
            raise HandsayError(connection.unread_text)
        return None, connection.bytes_read
