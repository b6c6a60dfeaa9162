"""What the user says, and what one file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from device.data.errors import HandsayError
from device.data.frames import Floats
from device.protocols.layout import Layout, Meaning
from device.protocols.text import unnamed

# Any of label, signs, take, signer, session, hand, rate, interval and duration, as the file spells them.
# A class is a label that was guessed from a column of numbers, and a heading is one if the file's name is not.
Facts = Mapping[str, str]
Marks = list[tuple[int, Facts]]  # each holds from that row on
LABEL_FACTS = frozenset({"label", "signs"})
BLOCK = "block"  # a fact that only ends a take
FRAME_NUMBERS = "frame numbers"  # the name of a clock that needs a rate


class NotALog(HandsayError):
    """A file holds no readings. In a folder of logs, it is left out."""


@dataclass(frozen=True)
class Given:
    """The options. They overrule what a file says, except that its timestamps overrule `rate`."""

    label: str | None = None
    label_from: str | None = None  # "name", "folder" or "outer-folder"
    label_column: str | None = None
    signer: str | None = None
    session: str | None = None
    hand: str | None = None
    rate: float | None = None
    take_seconds: float | None = None
    picture: tuple[int, int] | None = None  # its width and height, for landmarks in pixels
    spelled: bool = False  # a video's label is a word, and each of its letters a sign
    layout: Layout = field(default_factory=Layout)

    def names_for(self, path: Path, width: int) -> tuple[str, ...]:
        """For a file's unnamed columns: the names in the glove's settings file, or else numbered ones."""
        names = self.layout.channels or unnamed(width)
        if len(names) != width:
            raise HandsayError(f"{path} has {width} values, but the settings file names {len(names)}")
        return names

    def wearer(self) -> dict[str, str]:
        said = {"signer": self.signer, "session": self.session, "hand": self.hand}
        return {key: value for key, value in said.items() if value is not None}


@dataclass(frozen=True, eq=False)
class Clock:
    name: str  # which may tell the unit
    ticks: Floats  # (rows,)


@dataclass(frozen=True, eq=False)
class Log:
    path: Path
    channels: tuple[str, ...]
    values: Floats  # (rows, channels)
    clock: Clock | None
    marks: Marks
    examples: bool = False  # each row is a take of its own


def readings_of(names: Sequence[str], values: Floats, layout: Layout) -> tuple[tuple[str, ...], Floats]:
    """The columns that a live glove would offer as channels, scaled as it would scale them."""
    channels = Meaning(names, layout).channels
    readings = values.take([names.index(channel) for channel in channels], axis=1)
    if layout.scale or layout.offset:
        readings -= np.array([layout.offset.get(channel, 0.0) for channel in channels])
        readings *= np.array([layout.scale.get(channel, 1.0) for channel in channels])
    return channels, readings
