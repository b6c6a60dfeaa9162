"""A real glove: reads its link on a thread, stamps the frames, and reopens the link whenever it is lost."""

import threading
import time
from contextlib import closing
from itertools import cycle, groupby

import numpy as np

from device.data.frames import Frames
from device.data.messages import some
from device.gloves.advising import Adviser
from device.gloves.connection import Connection
from device.gloves.spec import GloveSpec
from device.gloves.stamping import Stamper
from device.links.link import Link, LinkLost
from device.links.serial_link import BOOT_SECONDS
from device.protocols.catalogue import PROTOCOLS
from device.protocols.decoder import Battery, Discarded, Result, Sample
from device.source import Advice, BatteryChanged, ButtonPressed, Dropped, LinkChanged, Post

RETRY_SECONDS = 0.25
SILENT_SECONDS = 1.5  # the time that the slowest gloves take for three frames
LOCKING_SECONDS = 3.0  # a decoder is given this long to recognise the stream
REOPEN_SECONDS = 30.0
GATHER_SECONDS = 0.015  # a fast glove's frames are much cheaper in batches
NOISE_BYTES = 100


class LinkedGlove:
    """`needs` are the channels that the glove must send. They also name its values if those come with no labels."""

    def __init__(self, spec: GloveSpec, needs: tuple[str, ...] = (), must_exist: bool = False) -> None:
        self._spec, self._needs, self._must_exist = spec, needs, must_exist
        self._bauds = cycle(spec.bauds)
        self._baud = next(self._bauds)
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        self._state: LinkChanged | None = None
        self._battery: float | None = None
        self._held: frozenset[str] = frozenset()
        self._advice: dict[str, str] = {}

    def start(self, post: Post) -> None:
        self._post = post
        first = self._spec.open_link(self._baud) if self._must_exist else None
        self._thread = threading.Thread(target=self._run, args=(first,), name="glove", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()

    def _run(self, link: Link | None) -> None:
        mute = False
        while not self._closing.is_set():
            try:
                link = link or self._spec.open_link(self._baud, self._closing)
                with closing(Connection(link, self._spec.new_decoder(link, self._needs))) as connection:
                    if not mute:  # opening a mute link once more is no news
                        self._report(LinkChanged(up=True))
                    self._read(connection)
                mute = True
            except Exception as error:  # whatever went wrong, the wearer is told and the link is opened afresh
                mute = False
                reason = str(error) if isinstance(error, LinkLost) else f"reading the glove failed: {error!r}"
                if not self._closing.is_set():
                    self._report(LinkChanged(up=False, reason=reason))
            link = None
            self._closing.wait(RETRY_SECONDS)

    def _read(self, connection: Connection) -> None:
        """Delivers frames, and says why whenever they stop. It returns when the link should be opened afresh."""
        heard_at, bytes_by_then, trouble, text = time.monotonic(), 0, "", ""
        stamper, worked, quiet_until = Stamper(heard_at), False, heard_at
        adviser: Adviser | None = None
        self._advise(dict.fromkeys(self._advice, ""))
        while not self._closing.wait(GATHER_SECONDS):
            results = connection.read()
            now = time.monotonic()
            samples = [each for each in results if isinstance(each, Sample)]
            trouble = self._note(results) or trouble
            if samples and not (trouble := self._lacking(samples[-1].channels)):
                heard_at, bytes_by_then, worked = now, connection.bytes_read, True
                self._report(LinkChanged(up=True))
                adviser = adviser or Adviser(PROTOCOLS[connection.decoder.protocol or "text"].finds_own_range)
                self._advise(adviser.advice(samples, now))
                self._deliver(samples, stamper, now)
                continue
            unread = connection.bytes_read - bytes_by_then
            # A glove that wakes after a silence needs a few lines to be recognised, and is not noise meanwhile.
            quiet_until = quiet_until if unread else now
            if now - heard_at > (SILENT_SECONDS if worked or trouble else BOOT_SECONDS):
                noisy = not trouble and unread > NOISE_BYTES and now - quiet_until > LOCKING_SECONDS
                text = (text or connection.unread_text) if noisy else ""
                reason = (text or self._unreadable) if noisy else (trouble or "the glove is silent")
                if adviser:  # a glove on Bluetooth may restart with its port still open
                    adviser.restart()
                self._report(LinkChanged(up=False, reason=reason, silent=not noisy and not trouble))
                if noisy and not text and not worked and self._spec.is_serial:
                    self._baud = next(self._bauds)
                    return
                if now - heard_at > REOPEN_SECONDS and not (unread and now - quiet_until < LOCKING_SECONDS):
                    return

    @property
    def _unreadable(self) -> str:
        return "the glove sends nothing readable" + (": is the baud rate right?" if self._spec.is_serial else "")

    def _note(self, results: list[Result]) -> str:
        """Pass on all but the samples, and return the last complaint."""
        levels = [round(each.share, 2) for each in results if isinstance(each, Battery)]
        if levels and levels[-1] != self._battery:
            self._battery = levels[-1]
            self._post(BatteryChanged(self._spec.title, self._battery))
        self._advise({each.subject: each.message for each in results if isinstance(each, Advice)})
        if complaints := [each.reason for each in results if isinstance(each, Discarded)]:
            self._post(Dropped(len(complaints)))
        return complaints[-1] if complaints else ""

    def _advise(self, advice: dict[str, str]) -> None:
        for subject, message in advice.items():
            if message != self._advice.get(subject, ""):
                self._advice[subject] = message
                self._post(Advice(subject, message))

    def _lacking(self, channels: tuple[str, ...]) -> str:
        if not (missing := [name for name in self._needs if name not in channels]):
            return ""
        lack = f"the glove lacks channels that the model needs: {some(missing)}"
        unknown = [name for name in channels if name not in self._needs]  # most likely those, under new names
        return f"{lack}. It sends {some(unknown)} instead" if unknown else lack

    def _deliver(self, samples: list[Sample], stamper: Stamper, now: float) -> None:
        missed_before = stamper.missed
        for channels, group in groupby(samples, lambda sample: sample.channels):
            alike = list(group)
            self._post(Frames(channels, stamper.stamp(alike, now), np.array([each.values for each in alike], float)))
        if stamper.missed > missed_before:
            self._post(Dropped(stamper.missed - missed_before, missed=True))
        for sample in samples:
            for button in sorted(sample.buttons - self._held):
                self._post(ButtonPressed(f"{self._spec.title}: {button}"))
            self._held = sample.buttons

    def _report(self, state: LinkChanged) -> None:
        if state != self._state:
            self._state = state
            self._post(state)
