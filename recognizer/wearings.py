"""Judges a whole wearing at once: a fit check, a few seconds of signing, or takes that are to be learned from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.frames import Frames
from device.data.takes import POSE_PREFIX, Take, base_glosses
from recognizer.mismatch.watch import KEPT_TAKES, GloveWatch
from recognizer.model import Model
from recognizer.models import AnyModel

SECONDS_A_PIECE = 0.5


def fit_check_faults(model: AnyModel | None, poses: Sequence[Take]) -> list[str]:
    if not isinstance(model, Model):
        return []
    watch = GloveWatch(model)
    watch.add_poses(poses)
    return _faults(watch)


def signing_faults(model: AnyModel | None, frames: Frames) -> list[str]:
    """Of the channels that these frames have, while taught signs were made."""
    if not isinstance(model, Model):
        return []
    watch, pieces = GloveWatch(model, frames.channels), (frames.times - frames.times[0]) // SECONDS_A_PIECE
    watch.see_all([frames[pieces == piece] for piece in np.unique(pieces)])
    return _faults(watch)


def as_taught(model: AnyModel | None, takes: Sequence[Take]) -> list[Take]:
    """Mended wherever it is clear how. A glove that was not as taught would otherwise spoil the signs that it knows."""
    if not isinstance(model, Model) or not model.inputs.glove_channels:
        return list(takes)
    wearings: defaultdict[tuple[str, str], list[Take]] = defaultdict(list)
    for take in takes:
        wearings[take.wearing].append(take)
    watches = {wearing: _watched(model, own) for wearing, own in wearings.items()}
    return [mended for take in takes if (mended := _mended(watches[take.wearing], take))]


def _faults(watch: GloveWatch) -> list[str]:
    outcome = "Check its wires and its program" if watch.doubtful else "This is corrected while you sign"
    return [f"The glove is not as taught: {'; '.join(found)}. {outcome}"] if (found := watch.differences) else []


def _watched(model: Model, takes: Sequence[Take]) -> GloveWatch:
    known = [take.frames for take in takes if take.labelled and model.signs.issuperset(base_glosses(take.signs))]
    watch = GloveWatch(model)
    watch.add_poses(takes)
    watch.see_all(known[:: len(known) // KEPT_TAKES + 1])
    return watch


def _mended(watch: GloveWatch, take: Take) -> Take | None:
    """None for a pose of a fit check that is of no use."""
    if watch.doubtful or not watch.mend.changes_anything:
        return take
    take = replace(take, frames=watch.mend.frames(take.frames, watch.channels))
    if not take.pose:
        return take
    label = POSE_PREFIX + watch.mend.pose_made(take.pose)
    return None if watch.mend.ignores_poses else replace(take, name=label, signs=(label,))
