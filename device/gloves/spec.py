"""Which glove, and how to talk to it."""

import threading
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict

from device.data.channels import channel_name
from device.data.errors import HandsayError
from device.data.validation import Section, validated
from device.links.link import Link
from device.links.opening import open_link
from device.protocols.catalogue import PROTOCOLS, FirstToDecode
from device.protocols.layout import Layout
from device.protocols.text import TextDecoder

MAX_BAUD, MAX_SCALE = 100_000_000, 1e15
Scale = Annotated[float, Meta(ge=-MAX_SCALE, le=MAX_SCALE)]


class GloveSpec(Section, frozen=True):
    source: str  # serial:PORT or ble:NAME-OR-ADDRESS
    name: str = ""  # goes before its channels' names, to tell two gloves apart
    protocol: str = ""  # found by listening if empty
    baud: Annotated[int, Meta(ge=0, le=MAX_BAUD)] = 0  # likewise
    notify_uuid: str = ""
    write_uuid: str = ""
    channels: list[str] = field(default_factory=list)
    scale: dict[str, Scale] = field(default_factory=dict)
    offset: dict[str, Scale] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.protocol not in ("", *PROTOCOLS):
            raise ValueError(f"unknown protocol {self.protocol!r}: use {', '.join(PROTOCOLS)}")
        named = [channel_name(name) for name in self.channels if name != "-"]
        if len(set(named)) < len(named) or "" in named:
            raise ValueError('each of the channels needs a name of its own, or "-" to skip it')
        for name in (*self.scale, *self.offset):
            if named and channel_name(name) not in named:
                raise ValueError(f"{name} has a scale or an offset, but is not among the channels")

    def overridden(self, settings: Mapping[str, object]) -> "GloveSpec":
        """With the settings that a user wrote, once they have been checked."""
        try:
            return validated(asdict(self) | dict(settings), GloveSpec)
        except ValueError as error:
            raise HandsayError(str(error)) from None

    @property
    def title(self) -> str:
        return f"{self.name} glove".strip()

    @property
    def is_serial(self) -> bool:
        return self.source.startswith("serial:")

    @property
    def bauds(self) -> tuple[int, ...]:
        """The baud rates worth trying, in order."""
        return (self.baud,) if self.baud else PROTOCOLS[self.protocol or "text"].bauds or (115200,)

    @property
    def layout(self) -> Layout:
        return Layout(
            tuple(channel_name(name) for name in self.channels),
            *({channel_name(name): number for name, number in table.items()} for table in (self.scale, self.offset)),
        )

    def open_link(self, baud: int, cancelled: threading.Event | None = None) -> Link:
        return open_link(self.source, baud, cancelled, self.notify_uuid, self.write_uuid)

    def new_decoder(self, link: Link, plain_channels: tuple[str, ...] = ()) -> FirstToDecode:
        known = self.protocol or link.kind
        names = [known] if known else [name for name, protocol in PROTOCOLS.items() if protocol.streams_unasked]
        return FirstToDecode(
            {
                name: TextDecoder(self.layout, plain_channels) if name == "text" else PROTOCOLS[name].decoder()
                for name in names
            }
        )
