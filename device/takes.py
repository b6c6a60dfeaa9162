"""A take: one recorded stretch of signing, with what is known about it."""

import unicodedata
from dataclasses import dataclass

from device.frames import Frames

NOT_SIGNING = "NOT-SIGNING"
POSE_PREFIX = "POSE:"
SIMULATED_SIGNER_PREFIX = "simulated"
MAX_TAKE_SECONDS = 600


def glosses(text: str) -> tuple[str, ...]:
    """The signs named in `text`, in their one spelling."""
    return tuple(unicodedata.normalize("NFC", text).upper().split())


@dataclass(frozen=True, eq=False)
class Take:
    name: str
    frames: Frames
    signs: tuple[str, ...] = ()  # empty when unknown
    signer: str = ""
    session: str = ""
    hand: str = ""  # the dominant one: "left", "right" or unknown

    @property
    def labelled(self) -> bool:
        """Whether the label says what was signed, be it nothing. Calibration poses are not signing."""
        return bool(self.signs) and not self.signs[0].startswith(POSE_PREFIX)

    @property
    def simulated(self) -> bool:
        return self.signer.lower().startswith(SIMULATED_SIGNER_PREFIX)
