"""Where a screen meets its user: the HUD, or standard input and output."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from device.camera.view import View
from device.data.frames import Frames
from device.source import CONNECTING, LinkChanged
from ui.conversation.messages import Report
from ui.drawing.canvas import Canvas

SIMULATED, REPLAY = NOT_LIVE = "SIMULATED", "REPLAY"
LOW_BATTERY = 0.15
RECENT_SECONDS = 4.0


Input = object  # a Control, a ButtonPressed, typing, a reply, or whatever event a clicked target holds
LIST_KEYS = ("Up, Down: move", "Enter: choose")
SIGNING_KEYS = ("Space: done", "Backspace: start again", "Esc: cancel")


@dataclass(frozen=True)
class Closing:
    """The window's close button was clicked."""


@dataclass
class Status:
    """How the equipment stands, whatever is on the screen."""

    now: float = 0.0
    label: str = ""  # "SIMULATED", "REPLAY" or nothing
    link: LinkChanged | None = CONNECTING  # None if no glove is wanted
    parts: dict[str, LinkChanged] = field(default_factory=dict)  # glove and camera apart, if there is a camera
    view: View | None = None
    viewed_at: float = 0.0
    sighting: Frames | None = None  # the camera's latest
    low_batteries: dict[str, float] = field(default_factory=dict)
    trouble: str = ""  # for a while after something beside the loop has failed
    advice: dict[str, str] = field(default_factory=dict)  # by subject, the newest last
    recent_frames: deque[Frames] = field(default_factory=deque)  # the glove's
    performing: str = ""  # the signs that a stand-in for the wearer is making
    typing: str = ""  # these keys are text for now, unless they are among the wearer's own controls
    own_controls: frozenset[str] = frozenset()
    binding: bool = False  # every press is wanted by its name, even a mouse's
    mouse_unknown: bool = False  # it may be worn as a button, so the wearer is asked when they first press it
    mouse_asked: bool = False  # that question is up
    for_partner: str = ""  # the phrase chosen last
    partner_view: bool = False  # their window opens and closes with this
    listening: bool = False  # captions have the microphone
    keeping_notes: bool = False

    @property
    def key_hints(self) -> bool:
        return not self.own_controls

    @property
    def camera_fault(self) -> str:
        """Why the camera is down. One that is still starting has no fault."""
        link = self.parts.get("camera", CONNECTING)
        return link.reason if link.is_lost else ""

    @property
    def has_glove(self) -> bool:
        return "glove" in self.parts or not self.parts


@dataclass(frozen=True)
class Picture:
    paint: Callable[[Canvas], None]
    shows: object  # it is painted again only when this changes
    moving: bool = False


class Frontend(Protocol):
    def inputs(self, busy: bool) -> Sequence[Input]:
        """Those since the last call. It does not wait. `busy` holds off the quit at the end of a script."""

    def show(self, picture: Picture, status: Status) -> None: ...

    def tell(self, reports: Sequence[Report]) -> None: ...
