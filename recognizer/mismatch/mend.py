"""One way to turn what a glove sends today into what it sent when it was taught."""

from dataclasses import dataclass, replace

import numpy as np

from device.data.frames import Frames
from recognizer.arrays import Floats, Indices
from recognizer.poses import Poses


@dataclass(frozen=True, eq=False)
class Mend:
    """Channel i is today's column `sources[i]`, times `gains[i]`, plus `offsets[i]`.

    The search also holds many mends in one, with a row of each array for each.
    """

    sources: Indices
    gains: Floats
    offsets: Floats
    swapped_poses: tuple[str, ...] = ()  # two that were made in each other's place
    ignores_poses: bool = False
    fitted: int = 0  # how many of its numbers were chosen to suit the readings

    @classmethod
    def none(cls, channels: int) -> "Mend":
        return cls(np.arange(channels), np.ones(channels), np.zeros(channels))

    @property
    def moved(self) -> Indices:
        return np.flatnonzero(self.sources != np.arange(len(self.sources)))

    @property
    def reversed(self) -> Indices:
        return np.flatnonzero(self.gains < 0)

    @property
    def rescaled(self) -> Indices:
        return np.flatnonzero((np.abs(self.gains) != 1) | ((self.gains == 1) & (self.offsets != 0)))

    @property
    def changes_readings(self) -> bool:
        return bool(len(self.moved) or len(self.reversed) or len(self.rescaled))

    @property
    def changes_anything(self) -> bool:
        return self.changes_readings or bool(self.swapped_poses) or self.ignores_poses

    def is_like(self, other: "Mend", scales: Floats) -> bool:
        """Whether they differ by no more than wearings do."""
        return (
            (self.swapped_poses, self.ignores_poses) == (other.swapped_poses, other.ignores_poses)
            and np.array_equal(self.sources, other.sources)
            and np.allclose(self.gains, other.gains, rtol=0.15, atol=0)
            and bool((np.abs(self.offsets - other.offsets) < 0.5 * scales).all())
        )

    def values(self, readings: Floats) -> Floats:
        return readings[..., self.sources] * self.gains + self.offsets

    def frames(self, frames: Frames, channels: tuple[str, ...]) -> Frames:
        """Mends the columns named in `channels`. Any others pass unchanged."""
        if not self.changes_readings or not set(channels).issubset(frames.channels):
            return frames
        values = frames.values.copy()
        columns = [frames.channels.index(name) for name in channels]
        values[:, columns] = self.values(values[:, columns])
        return replace(frames, values=values)

    def pose_made(self, asked: str) -> str:
        return dict(zip(self.swapped_poses, reversed(self.swapped_poses), strict=True)).get(asked, asked)

    def poses(self, poses: Poses, channels: tuple[str, ...]) -> Poses:
        mended: Poses = {}
        for asked, held in () if self.ignores_poses else poses.items():
            values = self.values(np.array([held.get(name, np.nan) for name in channels])).tolist()
            mended[self.pose_made(asked)] = {
                name: value for name, value in zip(channels, values, strict=True) if not np.isnan(value)
            }
        return mended
