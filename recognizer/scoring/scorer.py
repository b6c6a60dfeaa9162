"""The weighted sum of all the streams' scores."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from device.data.channels import Source
from recognizer.arrays import Floats, Indices, Mask
from recognizer.scoring.encoder import Encoder
from recognizer.scoring.gaussians import Gaussians

FRAMES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Stream:
    name: str
    source: Source
    weight: float
    gaussians: Gaussians
    learned: bool = False  # each state has a mean of its own in it, which can follow the wearer


@dataclass(frozen=True, eq=False)
class Scorer:
    """An observation is a frame's features, followed by each encoder's description of it."""

    streams: tuple[Stream, ...]
    encoders: tuple[Encoder, ...] = ()

    @cached_property
    def reach(self) -> int:
        """How many frames before and after it an observation depends on."""
        return max((encoder.input.reach for encoder in self.encoders), default=0)

    @property
    def state_count(self) -> int:
        return len(self.streams[0].gaussians.subunits) if self.streams else 0

    def observe(
        self, features: Floats, rows: Indices | None = None, firsts: Indices | int = 0, ends: Indices | None = None
    ) -> Floats:
        """At those rows, or at all. If `features` holds several takes, `firsts` and `ends` bound each row's own."""
        rows = np.arange(len(features)) if rows is None else rows
        if not self.encoders:
            return features[rows]
        parts, lasts = [here := features[rows]], (len(features) if ends is None else ends) - 1
        for encoder in self.encoders:
            places = np.clip(rows + encoder.input.context[:, None], firsts, lasts).T
            few = len(features) < places.size  # as in one take, whose windows overlap
            around = encoder.input.rows(features)[places] if few else encoder.input.rows(features[places])
            parts.append(encoder.encode(around.reshape(len(rows), np.prod(around.shape[1:]))))
            parts[-1][np.isnan(here[:, encoder.input.columns]).all(axis=1)] = np.nan  # its whole source is missing
        return np.hstack(parts, dtype=np.float32)

    def score(self, observations: Floats, states: Indices | None = None) -> Floats:
        """How well each frame fits each of `states` (all by default): (frames, states), finite, in logs."""
        return self._score(observations, None, self._forms) if states is None else self.of_states(states)(observations)

    def _score(self, observations: Floats, states: Indices | None, forms: Floats | None) -> Floats:
        if len(observations) > FRAMES_AT_ONCE:
            blocks = np.array_split(observations, len(observations) // FRAMES_AT_ONCE + 1)
            return np.concatenate([self._score(block, states, forms) for block in blocks])
        if forms is not None and not np.isnan(observations).any():
            terms = [
                each.weight * each.gaussians.linear_terms(each.gaussians.project(observations)[0])
                for each in self.streams
            ]
            return np.hstack(terms) @ forms.T
        first, *others = (each.weight * each.gaussians.log_densities(observations, states) for each in self.streams)
        return sum(others, first)

    @cached_property
    def _forms(self) -> Floats | None:
        """If each stream has one covariance, one matrix product scores them all."""
        streams = [each.gaussians for each in self.streams]
        if any(len(each.covariances) > 1 for each in streams):
            return None
        return np.hstack([each.linear_forms[each.subunits] for each in streams])

    def embedded(self, observations: Floats) -> tuple[Floats, Floats]:
        """The frames in the space where wearers are adapted to, and 1 for each of their numbers that is known.

        It is the learned streams side by side, scaled so that a score is minus half the squared distance.
        """
        points, presence = [], []
        for stream in self._learned:
            projected, present = stream.gaussians.project(observations)
            points.append(projected @ stream.gaussians.whitening * stream.weight**0.5)
            presence.append(present[:, None].repeat(projected.shape[1], axis=1))
        return np.hstack(points), np.hstack(presence, dtype=np.float32)

    def embedded_states(self, states: Indices) -> Floats:
        """Their means in that space."""
        return self._embedded_means[states]

    @cached_property
    def _embedded_means(self) -> Floats:
        parts = [each.gaussians.means @ each.gaussians.whitening * each.weight**0.5 for each in self._learned]
        return np.hstack(parts, dtype=np.float32)

    @cached_property
    def embedded_variances(self) -> Floats:
        """How far an ordinary frame lies from its state along each axis of that space, squared."""
        return np.repeat([each.weight for each in self._learned], [each.gaussians.dimensions for each in self._learned])

    @cached_property
    def embedded_streams(self) -> Indices:
        """Which stream each axis of that space is from."""
        sizes = [each.gaussians.dimensions * each.learned for each in self.streams]
        return np.arange(len(sizes)).repeat(sizes)

    @cached_property
    def embedded_plain(self) -> Mask:
        """Which axes of that space are of the features themselves. The encoders' streams come last."""
        return self.embedded_streams < len(self.streams) - len(self.encoders)

    @property
    def fingerprint(self) -> int:
        """It changes with any state, so that what was learned for one model is not applied to another."""
        return zlib.crc32(b"".join(stream.gaussians.means.tobytes() for stream in self.streams))

    def adapted(
        self, observations: Floats, states: Indices, state_count: int, prior_frames: float | Floats
    ) -> "Scorer":
        """Known states move towards these frames. A new state gets a mean of its own, or the nearest subunit."""

        def moved(stream: Stream) -> Stream:
            counts, means = stream.gaussians.state_means(observations, states, state_count)
            if stream.learned:
                return replace(
                    stream, gaussians=stream.gaussians.moved_towards(means, counts / (counts + prior_frames))
                )
            return replace(stream, gaussians=stream.gaussians.with_tied_states(means))

        return replace(self, streams=tuple(map(moved, self.streams)))

    def of_states(self, states: Indices) -> Callable[[Floats], Floats]:
        """As `score`, for states that are scored again and again."""
        return partial(self._score, states=states, forms=None if self._forms is None else self._forms[states])

    def weighted(self, weights: Iterable[float]) -> "Scorer":
        streams = (replace(each, weight=float(weight)) for each, weight in zip(self.streams, weights, strict=True))
        return replace(self, streams=tuple(streams))

    @cached_property
    def _learned(self) -> list[Stream]:
        return [stream for stream in self.streams if stream.learned]
