"""Videos to the readings that a live camera would have given."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from calibration import CalibrationError
from device import DeviceError
from device.camera.tracker import Tracker
from device.camera.view import Mounting
from device.frames import Frames
from device.takes import MAX_TAKE_SECONDS

if TYPE_CHECKING:
    from device.camera.video import Video

LONG_SECONDS = 30
LONG_RATE_HZ = 15

Tracking = Callable[[], tuple[Callable[[], Tracker], Mounting]]
Progress = Callable[[Collection[int]], Iterator[int]]


class Watcher:
    """`tracking` is asked only when a video comes, so that logs need neither OpenCV nor the hand models."""

    def __init__(self, tracking: Tracking, progress: Progress = iter, will_cut: bool = False) -> None:
        self._tracking, self._progress, self._will_cut = cache(tracking), progress, will_cut

    def readings(self, path: Path) -> Frames:
        from device.camera.video import Video

        try:
            video = Video(path)
        except DeviceError as error:
            raise CalibrationError(str(error)) from None
        with closing(video):
            if video.count / video.rate > MAX_TAKE_SECONDS and not self._will_cut:
                raise CalibrationError(f"{path} is over {MAX_TAKE_SECONDS} s long: cut it with --take-seconds")
            frames = self._track(video)
        if len(frames) < 2:
            raise CalibrationError(f"{path} holds only one picture")
        return frames

    def _track(self, video: "Video") -> Frames:
        from device.camera.pictures import upright

        new_tracker, mounting = self._tracking()
        tracker = new_tracker()  # afresh, or it would look for the last video's hands
        is_long, steps = video.count / video.rate > LONG_SECONDS, self._progress(range(video.count))
        times, rows, last_tick = [], [], -1
        for seconds in video.times():
            next(steps, None)  # the header's count may be wrong, so it only drives the progress
            tick = int((seconds + 0.5 / video.rate) * LONG_RATE_HZ)
            if tick > last_tick or not is_long:
                times.append(round(seconds, 4))
                rows.append(tracker.track(upright(video.picture(), mounting)).readings)
            last_tick = tick
        return Frames(tracker.channels, np.array(times), np.array(rows, float))
