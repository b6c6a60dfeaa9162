"""Prepares stored takes for export. The store tells takes apart by their ids, but a table does so by name."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from calibration.corpus.selection import Selection
from device.data.takes import POSE_PREFIX, Take, glosses


def with_their_poses(takes: Mapping[int, Take], selection: Selection) -> dict[int, Take]:
    """The selected takes and the calibration poses of their sessions, in their order."""
    wearings = {take.wearing for take in takes.values() if take in selection}
    return {id: take for id, take in takes.items() if take in selection or (take.pose and take.wearing in wearings)}


def distinctly_named(takes: Mapping[int, Take]) -> list[Take]:
    """A name that is shared gets the take's id after it. Poses are labelled as poses."""
    uses = Counter(take.name.strip() for take in takes.values())
    taken, renamed = set(uses), []
    for id, take in takes.items():
        name = take.name.strip()
        if not name or uses[name] > 1:
            # Anything added to POSE:<name> would make it another pose.
            name = f"{'pose' if take.pose else name or 'take'}-{id}"
            while name in taken:
                name += f"-{id}"
            taken.add(name)
        renamed.append(replace(take, name=name, signs=glosses(POSE_PREFIX + take.pose) if take.pose else take.signs))
    return renamed
