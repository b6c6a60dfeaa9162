"""The slips that change a glove's columns, as far as their names suggest: each is an order and some reversals."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from device.data.channels import Channel, Kind, channel
from recognizer.arrays import Indices

Group = tuple[int, ...]
Slip = tuple[dict[int, int], Group]  # which column each of some channels is in, and the channels that are reversed
MOST_FOR_PAIRS = 40  # with more channels than this, only neighbours are tried in each other's place


@dataclass(frozen=True, eq=False)
class Slips:
    orders: Indices  # (slips, channels), as are the reversals
    reversals: NDArray[np.bool_]
    other_hand: int  # the first so many slips are ways of wearing the glove on the other hand
    known: frozenset[bytes]  # each slip, as `key_of` gives it
    unit_groups: list[Group]  # channels that may have changed their unit together


@lru_cache(maxsize=8)
def slips_of(names: tuple[str, ...]) -> Slips:
    channels = [channel(name) for name in names]
    groups = [
        *_grouped(channels, lambda each: each.family),
        *_grouped(channels, lambda each: (each.kind is Kind.SHAPE, each.turns)),
        *_grouped(channels, lambda each: each.family.replace("left", "").replace("right", "")),
        tuple(range(len(names))),
    ]
    hands = list(dict.fromkeys(_rows(len(names), slip) for slip in _other_hands(channels)))
    rows = dict.fromkeys([*hands, *(_rows(len(names), slip) for slip in _rewirings(channels, groups))])
    singles = [(at,) for at in range(len(names))]
    orders, reversals = (np.array(part) for part in zip(*rows, strict=True))
    known = frozenset(map(key_of, orders, reversals))
    return Slips(orders, reversals, len(hands), known, list(dict.fromkeys([*groups, *singles])))


def key_of(order: Indices, reversals: NDArray[np.bool_]) -> bytes:
    return order.tobytes() + reversals.tobytes()


def _other_hands(channels: list[Channel]) -> Iterator[Slip]:
    """A mirror reverses one axis, and the turns about the other two. Which axis depends on the mounting."""
    names = [each.name for each in channels]
    crossed = {at: names.index(each.opposite) for at, each in enumerate(channels) if each.opposite in names}
    fingers = _grouped(channels, lambda each: each.kind is Kind.SHAPE and not each.axis and each.family)
    backwards = {at: other for group in fingers for at, other in zip(group, reversed(group), strict=True)}
    mirrors = [
        tuple(at for at, each in enumerate(channels) if each.axis and (each.axis == axis) != each.turns)
        for axis in "xyz"
    ]
    for order, mirror in product(({}, crossed, backwards), (*mirrors, ())):
        if mirror or any(at != other for at, other in order.items()):
            yield order, mirror


def _rewirings(channels: list[Channel], groups: list[Group]) -> Iterator[Slip]:
    count = len(channels)
    for first, second in combinations(range(count), 2):
        if count <= MOST_FOR_PAIRS or second - first == 1:
            yield {first: second, second: first}, ()
    for at in range(count):
        yield {}, (at,)
    for group in groups:
        yield {}, group
        yield dict(zip(group, reversed(group), strict=True)), ()
        for shift in range(1, len(group)):
            yield dict(zip(group, group[shift:] + group[:shift], strict=True)), ()
        along = {axis: tuple(at for at in group if channels[at].axis == axis) for axis in "xyz"}
        for one, other in combinations(along.values(), 2):
            yield from (({}, reversed_axes) for reversed_axes in (one, other, one + other))
            if len(one) == len(other):  # a sensor that was turned by a quarter
                yield from ((_exchanged(one, other), reversed_axis) for reversed_axis in ((), one, other))
    for one, other in combinations(_grouped(channels, lambda each: each.family), 2):
        if len(one) == len(other):
            yield _exchanged(one, other), ()


def _exchanged(one: Group, other: Group) -> dict[int, int]:
    return dict(zip(one + other, other + one, strict=True))


def _grouped(channels: list[Channel], key: Callable[[Channel], Hashable]) -> list[Group]:
    groups: defaultdict[Hashable, Group] = defaultdict(tuple)
    for at, each in enumerate(channels):
        groups[key(each)] += (at,)
    return [group for name, group in groups.items() if name is not False and len(group) > 1]


def _rows(count: int, slip: Slip) -> tuple[Group, tuple[bool, ...]]:
    return tuple(slip[0].get(at, at) for at in range(count)), tuple(at in slip[1] for at in range(count))
