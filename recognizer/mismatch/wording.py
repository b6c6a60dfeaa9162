"""A mend, in words for the wearer."""

from collections.abc import Sequence

import numpy as np

from device.data.messages import some
from recognizer.mismatch.mend import Mend
from recognizer.mismatch.slips import slips_of

NAMED = 3


def differences(mend: Mend, channels: tuple[str, ...]) -> list[str]:
    found = []
    if mend.swapped_poses:
        found.append(f"the poses {' and '.join(mend.swapped_poses)} were swapped")
    if mend.ignores_poses:
        found.append("the fit check looks wrong, so it is not used")
    if _is_other_hand(mend, channels):
        found.append("it is mirrored, as on the other hand")
    else:
        found += _said(mend.moved.tolist(), channels, "in another order")
        found += _said(mend.reversed.tolist(), channels, "reversed")
    return found + _said(mend.rescaled.tolist(), channels, "in other units")


def out_of_range(strays: Sequence[str], channels: tuple[str, ...]) -> list[str]:
    return _said([channels.index(name) for name in strays], channels, "far out of range")


def _said(places: Sequence[int], channels: Sequence[str], how: str) -> list[str]:
    names = [channels[at] for at in places]
    which = "all channels" if len(names) == len(channels) > NAMED else some(names, NAMED)
    return [f"{which} {'is' if len(names) == 1 else 'are'} {how}"] if names else []


def _is_other_hand(mend: Mend, channels: tuple[str, ...]) -> bool:
    """One reversed axis, or fingers alone in reverse order, is as likely a slip in the wiring."""
    if len(mend.reversed) < 2:
        return False
    slips = slips_of(channels)
    alike = (slips.orders == mend.sources) & (slips.reversals == (mend.gains < 0))
    return bool(np.all(alike[: slips.other_hand], axis=1).any())
