"""Links two slots of detections through time into two hands. The slots may swap, or hold one hand twice."""

from cmath import isnan

import numpy as np
from numpy.typing import NDArray

from recognizer.arrays import Floats, Indices

# Distances are in hand sizes.
SAME_HAND = 0.45
BYSTANDER_SIZE = 0.45  # of the wearer's hands
NEW_HAND_COST = 1.5
FORGETTING_SECONDS = 0.25  # over which a lost hand's last place comes to count half
WRONG_SIDE_COST = 1.2  # a second, for a hand that lies across the midline
Places = NDArray[np.complexfloating]
Choices = tuple[int, "Choices"] | None  # the latest, and those before it
Sighting = tuple[complex, float]  # a hand's last place, and when
Survivor = tuple[float, tuple[Sighting, Sighting], Choices]


def link(times: Floats, centres: Places, sizes: Floats) -> Indices:
    """For the hand on the picture's left and the one on its right, each frame's slot, or -1: (frames, 2).

    centres, sizes: (frames, 2), NaN for an empty slot. A Viterbi search decides between the two ways of giving out
    each frame's detections, so one bad frame cannot swap the hands for good.
    """
    size = np.nanquantile(sizes, 0.75)
    centres = np.where(sizes > BYSTANDER_SIZE * size, centres / size, np.nan)
    centres[np.abs(centres[:, 0] - centres[:, 1]) < SAME_HAND, 1] = np.nan
    middles = centres.real.mean(axis=1)
    middle = np.nanmedian(middles) if not np.isnan(middles).all() else np.nan
    across = np.nan_to_num(np.clip(centres.real - np.where(np.isnan(middles), middle, middles)[:, None], -1, 1))
    side_costs = (across[:, 0] - across[:, 1]) * WRONG_SIDE_COST * np.gradient(times) if len(times) > 1 else times * 0

    unseen = (complex("nan"), 0.0)
    survivors: list[Survivor] = [(0.0, (unseen, unseen), None)]
    for time, (first, second), side_cost in zip(times.tolist(), centres.tolist(), side_costs.tolist(), strict=True):
        options: list[Survivor] = []
        for swapped, (left, right) in enumerate(((first, second), (second, first))):
            costs = [cost + _jump(hands[0], left, time) + _jump(hands[1], right, time) for cost, hands, _ in survivors]
            _, hands, choices = survivors[costs.index(min(costs))]
            hands = (hands[0] if isnan(left) else (left, time), hands[1] if isnan(right) else (right, time))
            options.append((min(costs) + (-side_cost if swapped else side_cost), hands, (swapped, choices)))
        empty = isnan(first) and isnan(second)
        survivors = [(cost, hands, (0, choices)) for cost, hands, choices in survivors] if empty else options

    swaps: list[int] = []
    choices = min(survivors, key=lambda each: each[0])[2]
    while choices:
        swap, choices = choices
        swaps.append(swap)
    slots = np.array(swaps[::-1])[:, None] ^ np.arange(2)
    return np.where(np.isnan(np.take_along_axis(centres, slots, axis=1)), -1, slots)


def _jump(last: Sighting, place: complex, time: float) -> float:
    if isnan(place):
        return 0.0
    return NEW_HAND_COST if isnan(last[0]) else abs(place - last[0]) / (1 + (time - last[1]) / FORGETTING_SECONDS)
