"""How each shipped sign is shaped, turned, placed and moved: averages over its takes, in a few stages."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from device.data import zip_files
from device.data.errors import DamagedFile
from recognizer.arrays import Floats, Indices

SHIPPED = Path(__file__).parents[1] / "base" / "asl-parts.npz"
MAX_BYTES = 20_000_000
STAGES = 4
STEPS_A_DEVIATION = 24  # the file holds whole bytes

FINGERS = ("index", "middle", "ring", "little")
# What is measured of a hand, and with how many numbers. Directions are in the hand's own axes.
WIDTHS = {
    "thumb": 10,  # its joints, its reach, and where its tip is and points
    **dict.fromkeys(FINGERS, 3),  # the whole bend, the knuckle, and the joint beyond it
    "spread": 3,
    "up": 3,  # what an accelerometer at rest reads
    "heading": 6,
    "place": 2,
    "velocity": 2,
    "turning": 3,
    "pace": 3,  # the logarithms of how fast it travels, turns and changes shape
}
WIDTH = sum(WIDTHS.values())
_ENDS = dict(zip(WIDTHS, np.cumsum(list(WIDTHS.values())).tolist(), strict=True))


def columns(*names: str) -> Indices:
    return np.concatenate([np.arange(_ENDS[name] - WIDTHS[name], _ENDS[name]) for name in names])


SHAPE, MOTION = columns("thumb", *FINGERS, "spread"), columns("velocity", "turning", "pace")


@dataclass(frozen=True, eq=False)
class Parts:
    signs: tuple[str, ...]
    stages: Floats  # (signs, STAGES, 2 hands, WIDTH) in standard deviations; the dominant hand first
    scatter: Floats  # (signs,) the variance that a new signer's parts are expected to have about those
    stillness: Floats  # (MOTION,) of a hand that is held still

    @cached_property
    def states(self) -> Floats:
        """(signs, STAGES + 2, 2, WIDTH). A sign may be held still before its first stage and after its last."""
        states = self.stages[:, [0, *range(STAGES), -1]]
        states[:, :: STAGES + 1, :, MOTION] = self.stillness
        return states

    def number_of(self, sign: str) -> int | None:
        """THANKYOU is THANK-YOU too."""
        return self._numbers.get(sign)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        numbers = {sign: number for number, sign in enumerate(self.signs)}
        return {sign.replace("-", joint): number for sign, number in numbers.items() for joint in ("", "_")} | numbers


def save_parts(parts: Parts, path: Path) -> None:
    stages = np.clip(np.rint(parts.stages * STEPS_A_DEVIATION), -127, 127).astype(np.int8)
    np.savez_compressed(
        path, signs=np.array(parts.signs), stages=stages, scatter=parts.scatter, stillness=parts.stillness
    )


@cache
def shipped_parts() -> Parts:
    try:
        arrays = zip_files.read_arrays(SHIPPED, MAX_BYTES)
        stages = arrays["stages"].astype(np.float32) / STEPS_A_DEVIATION
        return Parts(tuple(arrays["signs"].tolist()), stages, arrays["scatter"], arrays["stillness"])
    except (*zip_files.DAMAGE, OSError, LookupError) as error:
        raise DamagedFile(f"{SHIPPED} is missing or damaged ({error}): install handsay again") from None
