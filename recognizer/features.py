"""Irregular raw frames to evenly spaced, standardised features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from device.data.frames import Frames
from device.data.takes import Take
from recognizer.arrays import Floats, Indices, Mask
from recognizer.hands.describe import describe
from recognizer.inputs import Inputs

# The model's rate is the sensor's own, unless a typical sign would then get a frame count outside this range.
FRAMES_PER_SIGN = (16, 28)
MAX_OVERSAMPLING = 16
HOLD_SECONDS = 0.5
DEAD_BEYOND = 1.0  # standard deviations past the limits
SPIKE_QUANTILE = 0.001
SPIKE_MARGIN = 1.0  # standard deviations beyond that quantile


@dataclass(frozen=True, eq=False)
class FeatureSpec(Inputs):
    """A feature row is each channel's standardised level, then each channel's change per frame."""

    rate_hz: float
    centre: Floats  # (channels,) in the sensor's units, as is scale
    scale: Floats
    limits: Floats  # (2, channels) standardised; what lies outside is a spike and is clipped

    @classmethod
    def fit(cls, takes: Sequence[Take], channels: tuple[str, ...]) -> "FeatureSpec":
        sensor_hz = np.median([take.frames.rate_hz for take in takes])
        sign_seconds = np.median([take.frames.seconds / len(take.signs) for take in takes])
        rate_hz = float(np.clip(sensor_hz * sign_seconds, *FRAMES_PER_SIGN) / sign_seconds)
        readings = np.concatenate([take.frames.select(channels) for take in takes])
        readings[:, np.isnan(readings).all(axis=0)] = 0.0
        bounds = np.nanquantile(readings, [SPIKE_QUANTILE, 1 - SPIKE_QUANTILE], axis=0)
        np.clip(readings, *bounds, out=readings)
        centre, spread = np.nanmean(readings, axis=0), np.nanstd(readings, axis=0)
        varies = bounds[1] > bounds[0]
        scale = np.where(varies, spread, 1.0)
        # A channel that never moved in training is pinned to zero: nothing is known of its other values.
        limits = ((bounds - centre) / scale + [[-SPIKE_MARGIN], [SPIKE_MARGIN]]) * varies
        return cls(channels, float(sensor_hz), rate_hz, centre, scale, limits)

    @cached_property
    def of_glove(self) -> Mask:
        """Which channels are the glove's, and moved in training."""
        return np.isin(self.channels, self.glove_channels) & (self.limits[1] > self.limits[0])

    @property
    def oversampling(self) -> int:
        """How many readings are averaged into one frame, so that a fast sensor does not alias."""
        return min(max(1, round(self.sensor_hz / self.rate_hz)), MAX_OVERSAMPLING)

    def extract(self, frames: Frames) -> Floats:
        stream = FeatureStream(self)
        return np.concatenate([stream.push(frames), stream.finish()])


class FeatureStream:
    """Features of one take as its frames arrive. How they are cut into pushes never changes the result.

    A missing reading repeats the one before it, for a moment. After that, or before its first, a channel is NaN.
    """

    def __init__(self, spec: FeatureSpec) -> None:
        self._spec = spec
        self._tick_hz = spec.rate_hz * spec.oversampling
        self._held: list[Frames] = []
        self._start = 0.0
        self._next_tick = 0
        nothing = np.empty((0, len(spec.channels)))
        self._last_time: Floats = np.empty(0)
        self._read_at = np.zeros(len(spec.channels))
        self._last_reading: Floats = nothing
        self._unaveraged: Floats = nothing
        self._last_levels: Floats = nothing

    def push(self, frames: Frames) -> Floats:
        """The rows that these frames complete: (rows, 2 x channels). They lag by one frame."""
        if self._spec.has_camera:  # its features need the whole take
            self._held.append(frames)
            frames = frames[:0]
        return self._rows(frames)

    def span_of(self, rows: Indices) -> tuple[float, float]:
        """From the start of the first of these rows to the end of the last, on the frames' clock."""
        start, end = np.minimum(np.array([rows[0], rows[-1] + 1]) / self._spec.rate_hz, self._last_time[0])
        return float(self._start + start), float(self._start + end)

    def _rows(self, frames: Frames) -> Floats:
        if not len(frames):
            return np.empty((0, 2 * len(self._spec.channels)))
        if not len(self._last_time):
            self._start = frames.times[0]
        spec = self._spec
        readings = frames.select(spec.channels)
        standardised = (readings - spec.centre) / spec.scale
        # A dead sensor reads a plain zero, which a live one of this range cannot.
        standardised[(readings == 0) & (np.abs(standardised) > DEAD_BEYOND + np.abs(spec.limits).max(axis=0))] = np.nan
        np.clip(standardised, *spec.limits, out=standardised)
        return self._with_changes(self._average(self._interpolate(frames.times - self._start, standardised)))

    def finish(self) -> Floats:
        """The rows still held back."""
        held = (
            [self._rows(describe(Frames.joined(self._held).in_order(), keep_body=self._spec.has_body))]
            if self._held
            else []
        )
        rest = self._unaveraged.mean(axis=0, keepdims=True) if len(self._unaveraged) else self._unaveraged
        last = rest if len(rest) else self._last_levels[-1:]
        return np.concatenate([*held, self._with_changes(np.concatenate([rest, last]))])

    def _interpolate(self, times: Floats, readings: Floats) -> Floats:
        times = np.concatenate([self._last_time, times])
        readings = self._hold_missing(times, np.concatenate([self._last_reading, readings]))
        self._last_time, self._last_reading = times[-1:], readings[-1:]
        # A tick falls due once a reading lies beyond it.
        ticks = np.arange(self._next_tick, times[-1] * self._tick_hz + 1) / self._tick_hz
        ticks = ticks[ticks < times[-1]]
        self._next_tick += len(ticks)
        after = np.searchsorted(times, ticks, side="right")
        share = (ticks - times[after - 1]) / (times[after] - times[after - 1])
        return readings[after - 1] + share[:, None] * (readings[after] - readings[after - 1])

    def _average(self, ticks: Floats) -> Floats:
        ticks = np.concatenate([self._unaveraged, ticks])
        group = self._spec.oversampling
        whole = len(ticks) - len(ticks) % group
        self._unaveraged = ticks[whole:]
        return ticks[:whole].reshape(-1, group, ticks.shape[1]).mean(axis=1)

    def _with_changes(self, levels: Floats) -> Floats:
        levels = np.concatenate([self._last_levels if len(self._last_levels) else levels[:1], levels])
        self._last_levels = levels[-2:]
        return np.concatenate([levels[1:-1], (levels[2:] - levels[:-2]) / 2], axis=1)

    def _hold_missing(self, times: Floats, readings: Floats) -> Floats:
        missing = np.isnan(readings)
        if not missing.any() and len(times) > 1:
            self._read_at[:] = times[-1]
            return readings
        last_read = np.maximum.accumulate(np.where(missing, 0, np.arange(len(readings))[:, None]), axis=0)
        read_at = np.where((last_read == 0) & bool(len(self._last_time)), self._read_at, times[last_read])
        self._read_at = read_at[-1]
        return np.where(
            times[:, None] - read_at > HOLD_SECONDS, np.nan, np.take_along_axis(readings, last_read, axis=0)
        )
