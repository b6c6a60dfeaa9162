"""Videos as a stand-in for the camera and its wearer, played in real time."""

import queue
import re
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from device.camera.feed import Grabbed
from device.camera.formats import is_video
from device.camera.tracker import Image
from device.camera.video import Video
from device.data.errors import HandsayError
from device.data.takes import base_glosses, glosses
from device.source import Performing

STILL_SECONDS = 1 / 15
NAP_SECONDS = 0.02
LATE_SECONDS = 0.1

Showing = Generator[Image | Grabbed | Performing | None, None, None]


class Player:
    """Loops its first video until a cue comes. A cued video plays once, and its first picture then stays."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._cues: queue.SimpleQueue[tuple[Sequence[str], bool]] = queue.SimpleQueue()
        self._cued: Path | None = None

    def cue(self, signs: Sequence[str], again: bool) -> None:
        self._cues.put((signs, again))

    def open(self) -> "Player":
        videos = self._videos()
        if self._cues.empty():
            Video(self._cued or videos[0]).close()
        self._showing = self._show(videos)
        return self

    def read(self) -> Image | Grabbed | Performing | None:
        return next(self._showing)

    def close(self) -> None:
        self._showing.close()

    def _videos(self) -> list[Path]:
        if not self._path.is_dir():
            return [self._path]
        found = [path for path in self._path.glob("*") if is_video(path) and not path.name.startswith(".")]
        if not found:
            raise HandsayError(f"there are no videos in {self._path}")
        return sorted(found)

    def _show(self, videos: list[Path]) -> Showing:
        while True:
            while self._cues.empty():
                yield from self._hold(self._cued) if self._cued else self._play(videos[0])
            self._cued = self._choose(videos, *self._cues.get())
            yield Performing(self._cued.stem)
            try:
                yield from self._play(self._cued)
            except HandsayError:
                yield Performing("")  # somebody is waiting for the end
                raise
            yield Performing("")

    def _choose(self, videos: list[Path], signs: Sequence[str], again: bool) -> Path:
        if again and self._cued:
            return self._cued
        for wanted in (_key(" ".join(signs)), _key(" ".join(base_glosses(signs)))):
            if named := [path for path in videos if wanted and _key(path.stem) == wanted]:
                return named[0]
        return videos[(videos.index(self._cued) + 1) % len(videos) if self._cued in videos else 0]

    def _play(self, path: Path) -> Showing:
        """Play until the video ends or the next cue comes."""
        with closing(Video(path)) as video:
            began = shown = time.monotonic()
            for seconds in video.times():
                yield from self._wait(began + seconds)
                if not self._cues.empty():
                    return
                now = time.monotonic()
                # A slow machine skips pictures to catch up, but never all of them.
                if not seconds or now - began - seconds < LATE_SECONDS or now - shown > LATE_SECONDS:
                    shown = now
                    yield video.picture
            yield from self._wait(began + seconds + 1 / video.rate)

    def _hold(self, path: Path) -> Showing:
        with closing(Video(path)) as video:
            first = video.picture()
        while self._cues.empty():
            yield first
            yield from self._wait(time.monotonic() + STILL_SECONDS)

    def _wait(self, until: float) -> Showing:
        while self._cues.empty() and (left := until - time.monotonic()) > 0:
            time.sleep(min(left, NAP_SECONDS))
            yield None


def _key(name: str) -> str:
    """The same for THANK-YOU and thank_you, and for C A T and cat."""
    return re.sub(r"[\W_]", "", "".join(glosses(name)))
