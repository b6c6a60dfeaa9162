"""How the camera is mounted, and what the wearer is shown of its pictures. It needs no OpenCV."""

from dataclasses import dataclass

from device.camera.tracker import Image
from device.data.frames import Floats


@dataclass(frozen=True)
class Mounting:
    from_hat: bool = False  # or else facing the signer
    quarter_turns: int = 0  # clockwise, that set its picture upright
    mirror: bool = False  # its picture is mirrored, and must be flipped back


@dataclass(frozen=True, eq=False)
class View:
    image: Image  # small and upright
    marks: tuple[Floats, ...]  # as in Tracked
    warning: str  # a few words for the wearer, or none
    detailed: Image | None = None  # as the tracker was given it, for a person to read signs from
