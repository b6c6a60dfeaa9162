"""How often, and in what company, each sign has been recorded."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from calibration.corpus.store import Record
from device.data.takes import Take, base_glosses


@dataclass(frozen=True)
class Coverage:
    sign: str
    takes: int
    alone: int
    in_phrases: int
    neighbours: int  # different signs that have come just before or just after it
    simulated: int  # of the takes


def coverage(takes: Iterable[Take | Record], wanted: Iterable[str] = ()) -> list[Coverage]:
    """The least recorded sign comes first. `wanted` signs are listed even with no takes. Variants count as one."""
    labels = Counter(
        (tuple(take.signs.split()) if isinstance(take, Record) else take.signs, take.simulated)
        for take in takes
        if not (take.is_pose if isinstance(take, Record) else take.pose)
    )
    total = Counter(dict.fromkeys(base_glosses(wanted), 0))
    alone: Counter[str] = Counter()
    simulated: Counter[str] = Counter()
    neighbours = defaultdict(set)
    for (label, is_simulated), count in labels.items():
        signs = base_glosses(label)
        for sign in set(signs):
            total[sign] += count
            alone[sign] += count * (len(signs) == 1)
            simulated[sign] += count * is_simulated
        for first, second in pairwise(signs):
            neighbours[first].add(second)
            neighbours[second].add(first)
    rows = (
        Coverage(sign, count, alone[sign], count - alone[sign], len(neighbours[sign]), simulated[sign])
        for sign, count in total.items()
    )
    return sorted(rows, key=lambda row: (row.takes, row.neighbours, row.sign))
