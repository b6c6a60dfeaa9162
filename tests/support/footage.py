"""Real videos of signs, sped up, for a camera to send."""

import time
from itertools import cycle

from device.camera.pictures import within
from tests.support.cameras import jpeg, pictures_of
from tests.support.data import shared

VIDEO_HZ, PIXELS = 30, 480


class Footage:
    """The middle half of each video, where its sign is. One plays over and over until the next is cued."""

    def __init__(self, pace):
        videos = map(pictures_of, sorted(shared("video/signs").glob("*.mp4")))
        middles = (pictures[len(pictures) // 4 : -len(pictures) // 4] for pictures in videos)
        self._clips = cycle([[jpeg(within(each, PIXELS)) for each in middle] for middle in middles])
        self._pace = pace
        self.cue()

    def cue(self):
        self._playing = next(self._clips), time.monotonic()

    def picture(self):
        clip, began = self._playing
        return clip[int((time.monotonic() - began) * VIDEO_HZ * self._pace) % len(clip)]
