"""When and where to search for palms, which costs as much as following a hand. Waits are counted in pictures."""

from collections.abc import Sequence

import numpy as np

from device.camera.trackers.body_finder import Body
from device.camera.trackers.hand_finder import Hand, Region
from device.camera.trackers.motion import Glance
from device.data.frames import Floats

WHOLE_EVERY = 12  # the whole picture is searched this often, even if nothing has moved
SECOND_HAND_EVERY = 4
RISING = 3  # for this long after the first hand appears, the second is searched for in every picture
DISTANT_SIZE = 0.05  # of the picture's shorter side
LEAST_SIDE = 2.0  # shoulder widths: of the region in which small hands are found best
MOVING_MARGIN = 0.5  # shoulder widths around what has moved


class SearchPlan:
    def __init__(self) -> None:
        self._searched: Glance | None = None
        self._since_search = self._since_whole = self._with_hands = 0

    def region(self, glance: Glance, hands: Sequence[Hand], lost: Sequence[Hand], body: Body | None) -> Region | None:
        """Where to search the next picture, if at all, given the hands followed into it and those just lost."""
        self._since_search += 1
        self._since_whole += 1
        self._with_hands = self._with_hands + 1 if hands else 0
        # Two distant hands may be a bystander's, and must not keep the wearer's out.
        if len(hands) == 2 and max(hand.size for hand in hands) > DISTANT_SIZE * min(glance.size):
            return None
        whole = region = (0, 0, *glance.size)
        if self._searched and (lost or self._since_whole < WHOLE_EVERY):
            if not lost and self._with_hands > RISING and self._since_search < SECOND_HAND_EVERY:
                return None
            moved = glance.moved_apart_from((hand.points for hand in hands), self._searched)
            if not len(places := np.concatenate([moved, *(hand.points[:, :2] for hand in lost)])):
                return None
            if body:
                region = _around(places, body.width, glance.size)
        self._searched, self._since_search = glance, 0
        if region == whole:
            self._since_whole = 0
        return region


def _around(places: Floats, shoulder_width: float, picture: tuple[int, int]) -> Region:
    """A square, as far as the picture allows."""
    low, high = places.min(axis=0), places.max(axis=0)
    side = max(LEAST_SIDE * shoulder_width, (high - low).max() + MOVING_MARGIN * shoulder_width, 1)
    size = np.minimum(side, picture).astype(int)
    left, top = np.clip((low + high - size) / 2, 0, picture - size).astype(int).tolist()
    return left, top, left + int(size[0]), top + int(size[1])
