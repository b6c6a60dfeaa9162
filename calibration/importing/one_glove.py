"""A profile has one model, and a model reads one glove."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from device.data.channels import GLOVE, source_of
from device.data.errors import HandsayError
from device.data.messages import some
from device.data.takes import Take


def check_one_glove(existing: Sequence[Take], new: Sequence[Take]) -> None:
    """Two gloves each have a channel that the other lacks. One that only gained or lost a sensor is the same."""
    had, brought = _gloves(existing), _gloves(new)
    unknown = [glove for glove in brought if not any(glove <= each or each <= glove for each in had)]
    for one, other in product(unknown, had) if had else combinations(brought, 2):
        if one - other and other - one and not any(one | other <= each for each in brought):
            whose = "the profile's takes have" if had else f"{brought[other]} has"
            raise HandsayError(
                f"{brought[one]} is of another glove: it has {some(sorted(one - other))}, where {whose}"
                f" {some(sorted(other - one))}. Give each glove its own --profile, write a table with --out,"
                " or give the channels the same names"
            )


def _gloves(takes: Sequence[Take]) -> dict[frozenset[str], str]:
    """Each set of channels with readings, and a take that has it."""
    kinds = {(take.frames.channels, np.isnan(take.frames.values).all(axis=0).tobytes()): take.name for take in takes}
    gloves = {
        frozenset(name for name, unread in zip(*kind, strict=True) if not unread and source_of(name) == GLOVE): take
        for kind, take in kinds.items()
    }
    return {glove: take for glove, take in gloves.items() if glove}
