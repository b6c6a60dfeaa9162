"""Which glove, and how to talk to it."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from device import DeviceError
from device.frames import channel_name
from device.links.link import Link
from device.links.opening import open_link
from device.protocols.catalogue import PROTOCOLS, FirstToDecode
from device.protocols.layout import Layout
from device.protocols.text import TextDecoder

MAX_BAUD, MAX_SCALE = 100_000_000, 1e15


@dataclass(frozen=True)
class GloveSpec:
    source: str  # serial:PORT or ble:NAME-OR-ADDRESS
    name: str = ""  # goes before its channels' names, to tell two gloves apart
    protocol: str = ""  # found by listening if empty
    baud: int = 0  # likewise
    notify_uuid: str = ""
    write_uuid: str = ""
    channels: list[str] = field(default_factory=list)
    scale: dict[str, float] = field(default_factory=dict)
    offset: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "GloveSpec":
        """From what a user wrote, checked."""
        settings = {key.lower(): value for key, value in settings.items()}
        example, known = cls(""), [each.name for each in fields(cls)]
        for key, value in settings.items():
            if key not in known:
                raise DeviceError(f"there is no setting named {key}: use {', '.join(known[1:])}")
            if type(value) is not type(getattr(example, key)):
                raise DeviceError(f"{key} must be of type {type(getattr(example, key)).__name__}")
        spec = cls(**settings)
        if spec.protocol not in ("", *PROTOCOLS):
            raise DeviceError(f"unknown protocol {spec.protocol!r}: use {', '.join(PROTOCOLS)}")
        if not 0 <= spec.baud <= MAX_BAUD:
            raise DeviceError(f"baud must be a rate such as 9600, up to {MAX_BAUD:,}")
        named = [channel_name(str(name)) for name in spec.channels if name != "-"]
        if len(set(named)) < len(named) or "" in named:
            raise DeviceError('each of the channels needs a name of its own, or "-" to skip it')
        for name, number in (*spec.scale.items(), *spec.offset.items()):
            if not isinstance(number, int | float) or not abs(number) <= MAX_SCALE:
                raise DeviceError(f"the scale and offset of {name} must be numbers, up to {MAX_SCALE:g}")
            if named and channel_name(name) not in named:
                raise DeviceError(f"{name} has a scale or an offset, but is not among the channels")
        return spec

    @property
    def title(self) -> str:
        return f"{self.name} glove".strip()

    @property
    def is_serial(self) -> bool:
        return self.source.startswith("serial:")

    @property
    def bauds(self) -> tuple[int, ...]:
        """Those worth trying, in order."""
        return (self.baud,) if self.baud else PROTOCOLS[self.protocol or "text"].bauds or (115200,)

    @property
    def layout(self) -> Layout:
        return Layout(
            tuple(channel_name(str(name)) for name in self.channels),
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
