"""Corrects for how the glove sits today, by comparing today's calibration poses with those that a model knows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from device.data.channels import GLOVE, source_of
from device.data.frames import Frames
from device.data.takes import Take

Poses = dict[str, dict[str, float]]  # pose, channel: the reading while it is held

# Nobody holds a pose twice alike, so a gain is trusted only as far as the poses span the channel's range.
GAIN_PRIOR = 0.1
MIN_GAIN = 0.2
SWAPPED_SHARE = 0.25  # of two poses' squared distance from their references, that is left when they change places


@dataclass(frozen=True)
class Correction:
    """A gain and an offset for each channel that has them."""

    lines: dict[str, tuple[float, float]]

    @classmethod
    def between(cls, today: Poses, reference: Poses, spreads: dict[str, float]) -> "Correction":
        """`spreads` is each channel's standard deviation in signing, on the reference's scale."""
        lines = {}
        for channel, spread in spreads.items():
            pairs = [
                (today[pose][channel], readings[channel])
                for pose, readings in reference.items()
                if channel in readings and channel in today.get(pose, ())
            ]
            if pairs:
                now, then = np.array(pairs).T
                prior = GAIN_PRIOR * spread**2 + 1e-12
                slope = (np.dot(now - now.mean(), then - then.mean()) + prior) / (len(then) * then.var() + prior)
                gain = 1 / slope if abs(slope) > MIN_GAIN else 1.0  # less is a dead sensor, not a weak one
                lines[channel] = float(gain), float(then.mean() - gain * now.mean())
        return cls(lines)

    def apply(self, frames: Frames) -> Frames:
        if not self.lines:
            return frames
        gains, offsets = np.array([self.lines.get(channel, (1.0, 0.0)) for channel in frames.channels]).T
        return replace(frames, values=frames.values * gains + offsets)


def held_poses(takes: Iterable[Take]) -> Poses:
    """The glove's readings in each pose among the takes. A later take of a pose replaces an earlier one."""
    return {
        take.pose: {
            channel: float(np.nanmedian(column))
            for channel, column in zip(take.frames.channels, take.frames.values.T, strict=True)
            if source_of(channel) == GLOVE and not np.isnan(column).all()
        }
        for take in takes
        if take.pose
    }


def calibrated(takes: Sequence[Take], reference: Poses | None = None) -> tuple[list[Take], Poses]:
    """The takes, with each session that has poses brought onto the reference: by default, the fullest session's."""
    sessions: defaultdict[tuple[str, str], list[Take]] = defaultdict(list)
    for take in takes:
        sessions[take.wearing].append(take)
    poses = {wearing: held_poses(own) for wearing, own in sessions.items()}
    if not any(poses.values()):
        return list(takes), reference or {}
    fullest = max(poses, key=lambda wearing: len(poses[wearing]))
    reference = reference or poses[fullest]
    signing = Frames.joined([take.frames for take in takes[:500]])
    read = ~np.isnan(signing.values).all(axis=0)
    spreads = dict(
        zip(np.array(signing.channels)[read].tolist(), np.nanstd(signing.values[:, read], axis=0), strict=True)
    )
    corrections = {
        wearing: Correction.between(_unswapped(own, reference, spreads), reference, spreads)
        for wearing, own in poses.items()
    }
    return [replace(take, frames=corrections[take.wearing].apply(take.frames)) for take in takes], reference


def _unswapped(today: Poses, reference: Poses, spreads: dict[str, float]) -> Poses:
    """Training has no model to judge a wearing by, but two poses that were made in each other's place are plain."""

    def distance(made: str, meant: str) -> float:
        shared = [name for name in today[made] if name in reference[meant] and spreads.get(name)]
        return sum(((today[made][name] - reference[meant][name]) / spreads[name]) ** 2 for name in shared)

    for one, other in combinations([pose for pose in today if pose in reference], 2):
        if distance(one, other) + distance(other, one) < SWAPPED_SHARE * (distance(one, one) + distance(other, other)):
            return today | {one: today[other], other: today[one]}
    return today
