"""A real glove: reads its link on a thread, stamps the frames, and reopens the link when it is lost."""

import threading
import time
from collections.abc import Callable
from contextlib import closing

import numpy as np

from device.frames import Frames
from device.gloves.source import LinkChanged, Post
from device.links.link import Link, LinkLost
from device.protocols.decoder import Decoder, Sample

RETRY_SECONDS = 0.25
SILENT_SECONDS = 1.5
MAX_BURST_SECONDS = 0.25


class LinkedGlove:
    def __init__(self, open_link: Callable[[], Link], new_decoder: Callable[[], Decoder]) -> None:
        self._open_link, self._new_decoder = open_link, new_decoder
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        self._state: LinkChanged | None = None

    def start(self, post: Post) -> None:
        self._post = post
        self._thread = threading.Thread(target=self._run, args=(self._open_link(),), name="glove", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()

    def _run(self, first: Link | None) -> None:
        while not self._closing.is_set():
            try:
                with closing(first or self._open_link()) as link:
                    first = None
                    self._report(LinkChanged(up=True))
                    self._read(link)
            except LinkLost as lost:
                self._report(LinkChanged(up=False, reason=str(lost)))
                self._closing.wait(RETRY_SECONDS)

    def _read(self, link: Link) -> None:
        decoder, last_frame, trouble = self._new_decoder(), time.monotonic(), ""
        while not self._closing.is_set():
            results = decoder.feed(link.read())
            now = time.monotonic()
            if samples := [result for result in results if isinstance(result, Sample)]:
                # Frames that arrive together were measured one after another.
                times = np.linspace(max(last_frame, now - MAX_BURST_SECONDS), now, len(samples) + 1)[1:]
                self._report(LinkChanged(up=True))
                self._post(Frames(samples[0].channels, times, np.array([sample.values for sample in samples])))
                last_frame, trouble = now, ""
            elif results and not isinstance(results[-1], Sample):
                trouble = results[-1].reason
            if now - last_frame > SILENT_SECONDS:
                self._report(LinkChanged(up=False, reason=trouble or "the glove is silent"))

    def _report(self, state: LinkChanged) -> None:
        if state != self._state:
            self._state = state
            self._post(state)
