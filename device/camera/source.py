"""A camera as a source of frames: tracks its newest picture on a thread, and reopens it whenever it is lost."""

import math
import re
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from device.camera.feed import Captured, Ended, Feed, OpenFeed, Reader
from device.camera.pace import Pace
from device.camera.pictures import decoded, upright, view_of
from device.camera.player import Player
from device.camera.simulated import SimulatedCamera
from device.camera.streams import HttpStream, LinkStream, link_and_baud
from device.camera.tracker import Tracker
from device.camera.view import Mounting
from device.camera.watchdog import Watchdog
from device.camera.webcam import Webcam, opens_at_once
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.simulation.motion import Poses
from device.source import LinkChanged, Post, SourceEvent
from device.workers import start_worker

RETRY_SECONDS = 0.5
POLL_SECONDS = 0.05
STOP_SECONDS = 1.5
MAX_STUCK_READERS = 8

NewTracker = Callable[[], Tracker]


class Camera:
    """`source` is a number, a video, a folder of videos, an MJPEG address, serial:PORT[@BAUD], ble:NAME or sim."""

    def __init__(
        self, source: str, mounting: Mounting, new_tracker: NewTracker | None, must_exist: bool = False
    ) -> None:
        self._stand_in: Player | SimulatedCamera | None = None
        self._open, is_local = self._opener(source)
        self._mounting, self._opens_at_start = mounting, must_exist and is_local
        self._wanted_tracker = new_tracker
        self._tracker_is_stale = True
        self._first: Feed | None = None
        self._stuck: list[Reader] = []
        self._tracker: Tracker | None = None
        self._tracker_fault = ""
        self._watchdog, self._pace = Watchdog(), Pace()
        self._state: LinkChanged | None = None
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, post: Post) -> None:
        """Views are posted among the usual events."""
        self._listener = post
        self._first = self._open(self._closing) if self._opens_at_start else None
        self._thread = start_worker("camera", self._run, self._post, self._closing)

    def close(self) -> None:
        self._closing.set()
        if thread := self._thread:
            self._thread = None
            thread.join(2 * STOP_SECONDS)  # it may be in the middle of a download

    def set_tracker(self, new_tracker: NewTracker | None) -> None:
        self._wanted_tracker, self._tracker_is_stale = new_tracker, True

    def set_mounting(self, mounting: Mounting) -> None:
        self._mounting = mounting

    def cue(self, signs: Sequence[str] = (), again: bool = False) -> None:
        """A take begins now. Only videos heed it."""
        if isinstance(self._stand_in, Player):
            self._stand_in.cue(signs, again)

    def perform(self, poses: Poses, began: float) -> None:
        """The hand follows these poses from that time on. Only the simulated camera heeds it."""
        if isinstance(self._stand_in, SimulatedCamera):
            self._stand_in.perform(poses, began)

    def _opener(self, source: str) -> tuple[OpenFeed, bool]:
        """How to open the source, and whether a failure at the start is more likely a mistake than a delay."""
        if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,4})", source):
            return lambda _: Webcam(int(number[1])), opens_at_once()
        if source.lower().startswith(("http://", "https://")):
            return lambda _: HttpStream(source), False
        if source.startswith(("serial:", "ble:")):
            link, baud = link_and_baud(source)
            return lambda unwanted: LinkStream(link, baud, unwanted), False
        stand_in = self._stand_in = SimulatedCamera() if source == "sim" else Player(Path(source))
        return lambda _: stand_in.open(), True

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                self._swap_tracker()  # first, so that no video plays unseen
                self._stuck = [each for each in self._stuck if not each.stop(0)]
                if len(self._stuck) < MAX_STUCK_READERS:
                    self._read_until_lost()
                self._closing.wait(RETRY_SECONDS)
        except Exception:
            self._tracker_is_stale = True  # the likeliest to be at fault
            self._report("the camera failed")
            raise
        if self._first:
            self._first.close()

    def _read_until_lost(self) -> None:
        first, self._first = self._first, None
        self._stuck.append(reader := Reader((lambda _: first) if first else self._open, self._pace))
        try:
            self._report(self._follow(reader))
        finally:
            reader.stop(STOP_SECONDS)

    def _follow(self, reader: Reader) -> str:
        """Track its pictures until the camera is lost, and return the reason."""
        self._watchdog.reopening(time.monotonic())
        while not self._closing.is_set():
            self._swap_tracker()
            now = time.monotonic()  # time spent in tracking is no silence of the camera's
            for arrival in reader.take(POLL_SECONDS):
                if isinstance(arrival, Ended):
                    return arrival.reason
                if isinstance(arrival, Captured):
                    self._see(arrival)
                else:
                    if arrival.signs and self._tracker:
                        self._tracker.restart()  # another video may show another signer
                    self._post(arrival)
            if not self._stand_in and (complaint := self._watchdog.complaint(now, reader.opened_at)):
                return complaint
        return ""

    def _see(self, captured: Captured) -> None:
        image = decoded(captured.picture) if isinstance(captured.picture, bytes) else captured.picture
        if image is None or not (self._stand_in or self._watchdog.is_fresh(image, captured.time)):
            return
        image, tracked = upright(image, self._mounting), None
        self._report("")
        if self._tracker:
            tracked = self._tracker.track(image)
            self._post(Frames(self._tracker.channels, np.array([captured.time]), np.array([tracked.readings], float)))
        self._post(view_of(image, tracked))

    def _swap_tracker(self) -> None:
        if self._tracker_is_stale:
            self._tracker_is_stale, new_tracker = False, self._wanted_tracker
            self._tracker, self._tracker_fault = None, ""
            try:
                self._tracker = new_tracker() if new_tracker else None
            except HandsayError as error:
                self._tracker_fault = str(error)
                self._report("")
            self._pace.rate_hz = self._tracker.rate_hz if self._tracker else math.inf

    def _report(self, trouble: str) -> None:
        reason = trouble or self._tracker_fault
        if (state := LinkChanged(not reason, reason)) != self._state:
            self._state = state
            self._post(state)

    def _post(self, event: SourceEvent) -> None:
        if not self._closing.is_set():
            self._listener(event)
