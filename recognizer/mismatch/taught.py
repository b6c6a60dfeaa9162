"""What a glove's readings were like when it was taught: a mixture of the levels that the model's states expect."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np

from device.data.channels import Kind, channel
from recognizer.arrays import Floats, sums_by
from recognizer.model import Model
from recognizer.parts.mapping import untaught_readings
from recognizer.sides import opposite_columns

MOST_COMPONENTS = 200
SIGNS_THAT_SPAN = 100  # with fewer, a predicted sign may look like a taught one from a glove that was turned
HABIT_VARIANCE = 0.04  # another day or hand adds this to a state's level, even once its drift is undone
# The least spreads of a wearing's gains and offsets. Fingers differ far more between hands than motion sensors do.
LEAST_SPREADS, LEAST_INERTIAL_SPREADS = np.array([[0.3], [1.0]]), np.array([[0.15], [0.35]])
FINGER_POSE_VARIANCE, ARM_POSE_VARIANCE = 0.09, 0.2  # between two tries at one pose
# How many standard deviations past its limits a channel is astray. A model with few signs allows far more, since a new
# sign may bend a finger that lay still in all of those.
FAR_BEYOND, PARTIAL_FAR_BEYOND = 2.0, 30.0
FEW_SIGNS, FEW_TAKES = 8, 40
REACH = 5.0  # standard deviations: no reading counts as farther out than this


@dataclass(frozen=True, eq=False)
class Taught:
    """Levels are standardised by the centre and the scale."""

    channels: tuple[str, ...]
    centre: Floats  # (channels,), as is the scale
    scale: Floats
    limits: Floats  # (2, channels)
    means: Floats  # (components, channels), as are the variances
    variances: Floats
    spreads: Floats  # (2, channels)
    poses: dict[str, Floats]
    is_partial: bool  # much of what the wearer signs will be like nothing in it

    @classmethod
    def of(cls, model: Model, among: tuple[str, ...] | None) -> "Taught":
        """Covers the glove's channels that moved in training. `among` narrows them further."""
        spec, levels, glove = model.features, model.levels, set(model.features.glove_channels)
        glove = glove if among is None else glove.intersection(among)
        kept = [
            at for at, name in enumerate(spec.channels) if name in glove and spec.limits[0, at] < spec.limits[1, at]
        ]
        channels, centre, scale = tuple(spec.channels[at] for at in kept), spec.centre[kept], spec.scale[kept]
        means, variances = levels.means[:, kept], levels.variances[:, kept]
        if model.sides_swap:  # the decoder tells the arms apart in each take, so either way round is as taught
            other = opposite_columns(channels)
            means = np.vstack([means, ((centre + scale * means)[:, other] - centre) / scale])
            variances = np.vstack([variances, (variances * scale**2)[:, other] / scale**2])
        # Neighbouring states are alike, so a large model's are merged.
        count = min(len(means), MOST_COMPONENTS)
        groups = np.arange(len(means)) * count // len(means)
        sizes = np.bincount(groups)[:, None]
        merged = sums_by(groups, means, count) / sizes
        variances = sums_by(groups, variances + np.square(means - merged[groups]), count) / sizes + HABIT_VARIANCE
        if model.borrowed and len(model.taught_signs) < SIGNS_THAT_SPAN:
            others, misses = (each[..., kept] for each in untaught_readings(model.borrowed, MOST_COMPONENTS))
            merged = np.vstack([merged, (others - centre) / scale])
            variances = np.vstack([variances, np.tile(np.square(misses / scale) + HABIT_VARIANCE, (len(others), 1))])
        poses = {
            pose: (np.array([held.get(name, np.nan) for name in channels]) - centre) / scale
            for pose, held in model.poses.items()
        }
        inertial = np.array([channel(name).inertial for name in channels], bool)
        spreads = np.maximum(levels.spreads[:, kept], np.where(inertial, LEAST_INERTIAL_SPREADS, LEAST_SPREADS))
        signs, takes = len(model.topology.signs), sum(model.trained_on.sentences.values())
        is_partial = signs < FEW_SIGNS or takes < FEW_TAKES or signs < len(model.signs)
        return cls(channels, centre, scale, spec.limits[:, kept], merged, variances, spreads, poses, is_partial)

    def standardised(self, readings: Floats) -> Floats:
        return (readings - self.centre) / self.scale

    def beyond_range(self, readings: Floats) -> Floats:
        """In standard deviations. It is negative for a reading within the range."""
        levels = self.standardised(readings)
        return np.maximum(self.limits[0] - levels, levels - self.limits[1])

    def astray(self, readings: Floats) -> tuple[str, ...]:
        """The channels that are mostly far outside their range."""
        beyond = self.beyond_range(readings)
        far = beyond > (PARTIAL_FAR_BEYOND if self.is_partial else FAR_BEYOND)
        return tuple(compress(self.channels, 2 * far.sum(axis=0) > (~np.isnan(beyond)).sum(axis=0)))

    def log_densities(self, levels: Floats) -> Floats:
        """Of (..., channels) levels under each component. A missing level counts for nothing."""
        read = ~np.isnan(levels)
        near = np.where(read, np.clip(levels, -REACH, REACH), 0)
        terms = np.concatenate([near * near, near, read], axis=-1, dtype=np.float32)
        return np.asarray(terms @ self._coefficients)

    @cached_property
    def _coefficients(self) -> Floats:
        means, variances = self.means, self.variances
        constants = -(means**2 / variances + np.log(variances)) / 2
        return np.ascontiguousarray(np.hstack([-0.5 / variances, means / variances, constants]).T, np.float32)

    @cached_property
    def precision(self) -> Floats:
        """The inverse covariance of the whole mixture, over all wearings."""
        loose = self.variances.mean(axis=0) + self.spreads[1] ** 2
        return np.linalg.inv(np.atleast_2d(np.cov(self.means.T)) + np.diag(loose))

    @cached_property
    def pose_variances(self) -> Floats:
        fingers = [channel(name).kind is Kind.SHAPE for name in self.channels]
        return np.where(fingers, FINGER_POSE_VARIANCE, ARM_POSE_VARIANCE)

    @cached_property
    def narrowest(self) -> Floats:
        """The least spread of each channel that the mixture can tell from none."""
        return np.asarray(np.sqrt(np.quantile(self.variances, 0.25, axis=0)))


taught_of = lru_cache(maxsize=2)(Taught.of)
