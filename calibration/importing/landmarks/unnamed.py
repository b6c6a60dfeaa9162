"""Landmarks in a plain row of numbers. Its length says which parts it may hold, and their shapes say where."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product

import numpy as np

from calibration.importing.landmarks.hands import (
    BODY_POINTS,
    FRACTIONS,
    FRAMES_JUDGED,
    POINTS,
    Landmarks,
    are_hands,
    is_upright,
    mean_bone,
)
from calibration.importing.table import Rows
from device.data.frames import Floats

Layout = tuple[list[Rows], Rows | None]  # the columns of each hand, and of the body

POSE_POINTS, FACE_POINTS = 33, (468, 478)


def landmarks_among(values: Floats, surely: bool = False) -> Landmarks | None:
    """If no layout gives hand shapes, the usual one is assumed only for `surely` landmarks or very wide rows."""
    if not (layouts := _layouts(values.shape[1])):
        return None
    sample = values[:: len(values) // (5 * FRAMES_JUDGED) + 1]
    fitting = [layout for layout in layouts if are_hands([sample[:, hand] for hand in layout[0]])]
    if not fitting and (not (surely or layouts[0][1] is not None) or (np.abs(sample) > FRACTIONS).any()):
        return None

    def misfit(layout: Layout) -> float:
        """Lower is better. With a body, it must be upright. Without one, the right layout has the shortest bones."""
        hands, body = layout
        return mean_bone([sample[:, hand] for hand in hands]) if body is None else not is_upright(sample[:, body])

    hands, body = min(fitting, key=misfit, default=layouts[0])
    return Landmarks([values[:, hand] for hand in hands], None if body is None else values[:, body])


@cache
def _layouts(width: int) -> list[Layout]:
    """The usual one first: pose, face, left hand, right hand, with each point's x, y and z together."""
    layouts = []
    for sizes in _parts(width):
        for order, planar in product(permutations(sizes), (False, True)):
            starts = dict(zip(order, np.cumsum([0, *(np.prod(sizes[part]) for part in order)]), strict=False))
            columns = {part: starts[part] + _places(*sizes[part], planar) for part in sizes}
            hands = [columns[side][:, :3] for side in ("right", "left") if side in columns]
            layouts.append((hands, columns["pose"][list(BODY_POINTS), :2] if "pose" in columns else None))
    return layouts


def _parts(width: int) -> Iterator[dict[str, tuple[int, int]]]:
    """Each way to fill the row: the points of each part, and the numbers of a point."""
    for size, sides, pose, face in product((3, 2, 4), (("left", "right"), ("right",)), (0, 4, 3, 2), (0, *FACE_POINTS)):
        sizes = {"pose": (POSE_POINTS, pose), "face": (face, min(size, 3)), **dict.fromkeys(sides, (POINTS, size))}
        sizes = {part: each for part, each in sizes.items() if all(each)}
        whole = len(sides) == 2 or not (pose or face)
        if whole and pose in (0, 4, size) and sum(points * each for points, each in sizes.values()) == width:
            yield sizes


def _places(points: int, size: int, planar: bool) -> Rows:
    places = np.arange(points * size)
    return places.reshape(size, points).T if planar else places.reshape(points, size)
