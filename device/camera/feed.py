"""What every kind of camera does, and the thread that drains one."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

from device.camera.pace import Pace
from device.camera.tracker import Image
from device.data.errors import HandsayError
from device.source import Performing

Picture = Image | bytes  # a JPEG is decoded only if its turn comes
Grabbed = Callable[[], Image]  # converts a picture, if it is called before the next read


class Feed(Protocol):
    """Its constructor opens it, or raises HandsayError. Only one thread uses it."""

    def read(self) -> Picture | Grabbed | Performing | None:
        """Whatever comes next, or None if nothing has yet. It may raise HandsayError, and it may hang."""

    def close(self) -> None:
        """Closing twice is harmless."""


OpenFeed = Callable[[threading.Event], Feed]  # the event is set when the feed is no longer wanted


@dataclass(frozen=True, eq=False)
class Captured:
    picture: Picture
    time: float


@dataclass(frozen=True)
class Ended:
    reason: str


Arrival = Captured | Performing | Ended


class Reader:
    """Reads one opening of a feed as fast as it delivers, and keeps only the newest picture that the pace admits."""

    def __init__(self, open_feed: OpenFeed, pace: Pace) -> None:
        self.opened_at: float | None = None
        self._pace = pace
        self._arrivals: list[Arrival] = []
        self._changed, self._unwanted = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._run, args=(open_feed,), name="camera reader", daemon=True)
        self._thread.start()

    def take(self, seconds: float) -> list[Arrival]:
        """What has arrived, in order, after waiting this long if nothing has."""
        with self._changed:
            self._changed.wait_for(lambda: self._arrivals, seconds)
            arrivals, self._arrivals = self._arrivals, []
        return arrivals

    def stop(self, seconds: float) -> bool:
        """Returns whether it stopped in time. A reader that is stuck closes its feed once its read returns."""
        self._unwanted.set()
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, open_feed: OpenFeed) -> None:
        reason = "the camera has stopped"
        try:
            with closing(open_feed(self._unwanted)) as feed:
                self.opened_at = time.monotonic()
                while not self._unwanted.is_set():
                    item, now = feed.read(), time.monotonic()
                    if isinstance(item, Performing):
                        self._put(item)
                    elif item is not None and self._pace.admits(now):
                        self._put(Captured(item() if callable(item) else item, now))
        except Exception as error:  # whatever went wrong, the wearer is told and the camera is opened afresh
            reason = str(error) if isinstance(error, HandsayError) else f"reading the camera failed: {error!r}"
        finally:
            self._put(Ended(reason))

    def _put(self, arrival: Arrival) -> None:
        with self._changed:
            if isinstance(arrival, Captured):
                self._arrivals = [each for each in self._arrivals if not isinstance(each, Captured)]
            self._arrivals.append(arrival)
            self._changed.notify()
