"""A profile has one model, and a model reads one glove."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from device.data.channels import GLOVE, source_of
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.messages import some
from device.data.takes import Take


def of_one_glove(existing: Sequence[Take], new: Sequence[Take]) -> list[Take]:
    """The new takes, with an empty channel for any sensor that they lack, since training needs all in every take."""
    _check_one_glove(existing, new)
    channels = _glove_channels(existing) or _glove_channels(new)
    if gained := [name for glove in _gloves(new) for name in sorted(glove) if name not in channels]:
        raise HandsayError(
            f"the logs have {some(list(dict.fromkeys(gained)))}, which the profile's takes lack. Give this glove its"
            ' own --profile, write a table with --out, or skip those columns with "-" in --glove-settings'
        )
    return [_with_only(channels, take) for take in new]


def _glove_channels(takes: Sequence[Take]) -> tuple[str, ...]:
    layouts = dict.fromkeys(take.frames.channels for take in takes)
    return tuple(dict.fromkeys(name for names in layouts for name in names if source_of(name) == GLOVE))


def _with_only(glove_channels: tuple[str, ...], take: Take) -> Take:
    if set(own := _glove_channels([take])) in (set(), set(glove_channels)):
        return take
    channels = (*glove_channels, *(name for name in take.frames.channels if name not in own))
    return replace(take, frames=Frames(channels, take.frames.times, take.frames.select(channels)))


def _check_one_glove(existing: Sequence[Take], new: Sequence[Take]) -> None:
    """Two gloves each have a channel that the other lacks."""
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
