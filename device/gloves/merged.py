"""Several gloves as one source, on one clock."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from device.data.frames import Frames
from device.source import Advice, FrameSource, LinkChanged, Post, SourceEvent


def prefix_of(name: str) -> str:
    return f"{name}_" if name else ""


class MergedGloves:
    """Frames come at the first glove's times, with the others' readings interpolated. It is up while all are."""

    def __init__(self, gloves: Mapping[str, FrameSource]) -> None:
        self._gloves = gloves
        self._lock = threading.Lock()
        self._links: dict[str, LinkChanged] = {}
        self._reported: LinkChanged | None = None
        self._advice: dict[tuple[str, str], str] = {}  # by subject and glove
        self._waiting: dict[str, Frames] = {}

    def start(self, post: Post) -> None:
        self._post = post
        for name, glove in self._gloves.items():
            glove.start(partial(self._receive, name))

    def close(self) -> None:
        for glove in self._gloves.values():
            glove.close()

    def _receive(self, name: str, event: SourceEvent) -> None:
        with self._lock:
            if isinstance(event, Frames):
                self._add(name, replace(event, channels=tuple(prefix_of(name) + each for each in event.channels)))
            elif isinstance(event, LinkChanged):
                self._change(name, event)
            elif isinstance(event, Advice):
                self._advise(name, event)
            else:
                self._post(event)

    def _advise(self, name: str, advice: Advice) -> None:
        """It stands while it holds for any of the gloves."""
        self._advice[advice.subject, name] = advice.message
        standing = (text for (subject, _), text in self._advice.items() if subject == advice.subject and text)
        self._post(Advice(advice.subject, next(standing, "")))

    def _change(self, name: str, link: LinkChanged) -> None:
        self._links[name] = link
        self._waiting.clear()
        down = [f"{each or 'first'}: {state.reason}" for each, state in self._links.items() if not state.up]
        whole = LinkChanged(not down, "; ".join(down))
        if whole != self._reported and (down or len(self._links) == len(self._gloves)):
            self._reported = whole
            self._post(whole)

    def _add(self, name: str, frames: Frames) -> None:
        if not (self._reported and self._reported.up):
            return
        earlier = self._waiting.get(name)
        self._waiting[name] = Frames.joined([earlier, frames] if earlier else [frames])
        if len(self._waiting) < len(self._gloves):
            return
        leader, *_ = self._gloves
        if not len(self._waiting[leader]):
            return
        parts = [self._waiting[each] for each in self._gloves]
        known_until = min(part.times[-1] for part in parts)
        times = parts[0].times[parts[0].times <= known_until]
        if len(times):
            columns = [np.interp(times, part.times, column) for part in parts for column in part.values.T]
            self._post(Frames(tuple(each for part in parts for each in part.channels), times, np.column_stack(columns)))
            for each, part in self._waiting.items():
                used = int(part.times.searchsorted(times[-1], side="right"))
                self._waiting[each] = part[used if each == leader else max(used - 1, 0) :]
