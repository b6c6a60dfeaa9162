"""Brings a take's frames to a network as they come. How they are cut into pushes changes only rounding."""

from typing import NamedTuple

import numpy as np

from device.data.frames import Frames
from recognizer.arrays import Floats
from recognizer.base.features import HISTORY
from recognizer.base.gauge import Gauge
from recognizer.base.linking import Linker
from recognizer.base.points import CHANNELS
from recognizer.base.tracks import BRIDGED_SECONDS, RATE_HZ, Tracks
from recognizer.base.travel import Travel
from recognizer.decoding import Span

GATHERED_SECONDS = 0.3  # a few frames cost no more than one
STILL_SECONDS = 1.0  # for which a take of one picture is held


class Linked(NamedTuple):
    times: Floats  # from the take's first frame
    tracks: Tracks
    last: bool = False


class LinkStream:
    def __init__(self, gauge: Gauge) -> None:
        self._linker = Linker(gauge)
        self._gathered: list[Frames] = []
        self._start = self._end = 0.0
        self._count = 0
        self.travel = Travel()

    def push(self, frames: Frames) -> Linked | None:
        if len(frames):
            self._start, self._end = self._start if self._count else float(frames.times[0]), float(frames.times[-1])
            self._count += len(frames)
            self._gathered.append(frames)
            if frames.times[-1] - self._gathered[0].times[0] >= GATHERED_SECONDS:
                return self._linked()
        return None

    def finish(self) -> Linked:
        if self._count == 1:
            self._gathered = [_held(self._gathered[0])]
        (times, tracks, _), (last_times, last_tracks) = self._linked(), self._linker.finish()
        self.travel.add(last_tracks)
        return Linked(np.append(times, last_times), tracks.then(last_tracks), last=True)

    def span_of(self, start: float, end: float) -> Span:
        """From seconds into the take to the frames' own clock."""
        return min(self._start + float(start), self._end), min(self._start + float(end), self._end)

    def _linked(self) -> Linked:
        if not self._gathered:
            return Linked(np.empty(0), Tracks.empty())
        frames, self._gathered = Frames.joined(self._gathered), []
        times, tracks = self._linker.push(frames.times - self._start, frames.select(CHANNELS))
        self.travel.add(tracks)
        return Linked(times, tracks)


def linked_take(gauge: Gauge, frames: Frames) -> Linked:
    """A whole take at once."""
    stream = LinkStream(gauge)
    first, last = stream.push(frames), stream.finish()
    return Linked(np.append(first.times, last.times), first.tracks.then(last.tracks), True) if first else last


def resampled_take(gauge: Gauge, frames: Frames, rate_hz: int) -> Tracks:
    due = Window(rate_hz, 1).push(linked_take(gauge, frames))
    return due.tracks if due else Tracks.empty()


def _held(frames: Frames) -> Frames:
    times = frames.times[0] + np.arange(0, STILL_SECONDS, 1 / RATE_HZ)
    return Frames(frames.channels, times, frames.values.repeat(len(times), axis=0))


class Due(NamedTuple):
    tracks: Tracks
    first_frame: int  # those before it are only history


class Window:
    """Tracks at a network's rate, with as much of their past as the features need."""

    def __init__(self, rate_hz: int, stride: int) -> None:
        """Until the take ends, frames are given `stride` at a time."""
        self._rate_hz, self._stride = rate_hz, stride
        self._times: Floats = np.empty(0)
        self._linked = self._tracks = Tracks.empty()
        self._forgotten = self._given = 0  # frames of the tracks

    def push(self, linked: Linked) -> Due | None:
        self._resample(linked)
        end = self._forgotten + len(self._tracks)
        end -= 0 if linked.last else end % self._stride
        if end <= self._given:
            return None
        due = Due(self._tracks[: end - self._forgotten], self._given - self._forgotten)
        needed = max(end - HISTORY, 0)
        self._tracks, self._forgotten, self._given = self._tracks[needed - self._forgotten :], needed, end
        return due

    def _resample(self, linked: Linked) -> None:
        times, tracks = np.append(self._times, linked.times), self._linked.then(linked.tracks)
        if not len(times):
            return
        until = times[-1] if linked.last else times[-1] - BRIDGED_SECONDS - 1 / RATE_HZ
        done = self._forgotten + len(self._tracks)
        wanted = np.arange(done, np.floor(until * self._rate_hz) + 1) / self._rate_hz
        needed = max(int(times.searchsorted((done + len(wanted)) / self._rate_hz - BRIDGED_SECONDS)) - 1, 0)
        self._times, self._linked = times[needed:], tracks[needed:]
        self._tracks = self._tracks.then(tracks.resampled(times, wanted))
