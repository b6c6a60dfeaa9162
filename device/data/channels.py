"""What a channel's name says of it. Names are read here, and nowhere else."""

import re
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache


class Source(StrEnum):
    GLOVE = auto()  # the default, which needs no prefix
    CAMERA = auto()


GLOVE, CAMERA = Source
BODY_CHANNELS = tuple(
    f"{CAMERA}.{point}_{axis}" for point in ("nose", "left_shoulder", "right_shoulder") for axis in "xy"
)


class Kind(Enum):
    LANDMARK = auto()  # a point of a hand, or its box, as a tracker found it
    PATCH = auto()  # of the hand's colour
    HEAD = auto()
    BODY = auto()  # any other point of it
    SHAPE = auto()  # of the hand
    MOVEMENT = auto()
    POSITION = auto()  # and any channel whose name says nothing


# A channel has the first kind whose pattern is in its name.
KINDS = {
    Kind.LANDMARK: r"^camera\.(hand|box)[01]_",
    Kind.PATCH: r"^camera\.blob[01]_",
    Kind.HEAD: r"^camera\.(head|nose)_",
    Kind.BODY: r"^camera\.(left|right)_(shoulder|elbow|hip|eye|ear)_",
    Kind.SHAPE: r"flex|curl|bend|splay|joint|finger|shape|thumb|index|middle|ring|little|pinky|(^|_)f\d",
    Kind.MOVEMENT: r"gyr|linacc|(^|_)g[xyz]$",
}
FINGERS = "thumb|index|middle|ring|little|pinky"
AXIS = re.compile(r"(?P<sensor>.*?)_?(?:(?P<axis>[xyz])|(?P<angle>roll|pitch|yaw))")
ANGLE_AXES = {"pitch": "x", "roll": "y", "yaw": "z"}


@dataclass(frozen=True)
class Channel:
    name: str
    source: Source
    kind: Kind
    inertial: bool  # an accelerometer or a gyroscope, whatever its kind

    @property
    def of_body(self) -> bool:
        """It tells where the signer is, and nothing of the hands."""
        return self.kind in (Kind.HEAD, Kind.BODY)

    @property
    def axis(self) -> str:
        """x, y or z, if it is one part of a vector or a turn about one."""
        found = AXIS.fullmatch(self.name)
        return (found["axis"] or ANGLE_AXES[found["angle"]]) if found else ""

    @property
    def turns(self) -> bool:
        """Whether it measures a turn about its axis. A mirror reverses turns differently from movements."""
        return bool(self.axis and re.search(r"gyr|rot|(^|_)(g_?[xyz]|roll|pitch|yaw)$", self.name))

    @property
    def family(self) -> str:
        """What it shares with the other axes of its sensor, or with the same sensor on the other fingers."""
        if found := AXIS.fullmatch(self.name):
            return f"{found['sensor']} {'angle' if found['angle'] else 'vector'}"
        return re.sub(rf"\d+|{FINGERS}", "", self.name)

    @property
    def opposite(self) -> str:
        """The name of the same channel on the other hand."""
        return re.sub("left|right", lambda side: "left" if side[0] == "right" else "right", self.name)


@lru_cache(maxsize=10_000)
def channel(name: str) -> Channel:
    kind = next((kind for kind, words in KINDS.items() if re.search(words, name)), Kind.POSITION)
    return Channel(name, CAMERA if name.startswith(f"{CAMERA}.") else GLOVE, kind, bool(re.search("acc|gyr", name)))


def source_of(name: str) -> Source:
    return channel(name).source


def channel_name(spelling: str) -> str:
    """The one spelling of a channel: lower case, `_` for spaces, and without the default source's prefix."""
    return "_".join(spelling.lower().split()).removeprefix(f"{GLOVE}.")
