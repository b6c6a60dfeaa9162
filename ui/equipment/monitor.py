"""The live channels, with their rate and dropped frames."""

from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np

from device.controls.bindings import Control
from device.data.frames import Frames
from device.source import Dropped
from ui.conversation.messages import Report, report
from ui.drawing.canvas import Canvas
from ui.drawing.style import CAUTION, QUIET, SMALL, WHOLE, cut_top, side_by_side
from ui.hub.frontend import RECENT_SECONDS, Picture, Status
from ui.hub.hub import SENSED, Hub
from ui.hub.interruption import WEARERS
from ui.hud.camera_view import draw_view
from ui.hud.traces import draw_traces, page_of


@dataclass
class Counts:
    frames: int = 0
    damaged: int = 0
    missed: int = 0


def monitor(hub: Hub, seconds: float = inf, can_go_back: bool = False) -> list[object]:
    """Returns what else happened meanwhile."""
    overheard: list[object] = []
    counts, page, ends_at, reported_at, done = Counts(), 0, inf, -inf, False
    while not done:
        for event in hub.events(busy=seconds < inf):
            match event:
                case Frames():
                    counts.frames += len(event)
                case Dropped(count, missed=True):
                    counts.missed += count
                case Dropped(count):
                    counts.damaged += count
                case Control.NEXT | Control.PREVIOUS:
                    page += 1 if event is Control.NEXT else -1
                case Control.STOP | Control.SELECT | Control.BUTTON | Control.PRESS if can_go_back:
                    done = True
                case Control.PRESS:
                    hub.cue(["HELLO"])
                case Control.QUIT:
                    done = True
                    hub.put_back([event] * can_go_back)
                case _ if not isinstance(event, WEARERS | SENSED):
                    overheard.append(event)
        now = hub.status.now
        ends_at = min(ends_at, now + seconds)
        done = done or now >= ends_at
        due = done or now - reported_at >= 1
        reported_at = now if due else reported_at
        picture = Picture(partial(_draw, hub.status, counts, page, can_go_back), page, moving=True)
        hub.show(picture, [_summary(hub.status, counts)] if due else [])
    return overheard


def _rate(status: Status) -> float:
    frames = Frames.joined(status.recent_frames) if status.recent_frames else None
    return frames[frames.times > status.now - RECENT_SECONDS].rate_hz if frames else 0.0


def _summary(status: Status, counts: Counts) -> Report:
    latest = {}
    if status.recent_frames:
        last = status.recent_frames[-1]
        latest = {
            name: None if np.isnan(value) else value for name, value in zip(last.channels, last.values[-1], strict=True)
        }
    return report("monitor", rate_hz=round(_rate(status), 1), **vars(counts), channels=latest)


def _draw(status: Status, counts: Counts, page: int, can_go_back: bool, canvas: Canvas) -> None:
    if can_go_back:
        canvas.back(Control.STOP, highlighted=True)
    canvas.title("Sensors")
    figures, plot = cut_top(WHOLE, 24)
    rate = f"{_rate(status):.0f} Hz   ·   " * status.has_glove
    counted = f"{rate}{counts.frames:,} frames   ·   {counts.damaged} damaged   ·   {counts.missed} missed"
    canvas.text(counted, figures, SMALL, CAUTION if counts.damaged or counts.missed else QUIET)
    if status.link and not status.link.up:
        canvas.notice(status.link.reason, plot)
        return
    if "camera" in status.parts:
        plot, view = side_by_side(plot, [2, 1]) if status.has_glove else (plot, plot)
        draw_view(canvas, view, status)
    if status.recent_frames:
        channels, place = page_of(status.recent_frames[-1].channels, page)
        draw_traces(canvas, plot, status, channels)
        canvas.target(plot, Control.NEXT, repeats=True)
        canvas.footer(
            f"{place}   ·   Click, or Up, Down: more channels   ·   {'Esc: back' if can_go_back else 'Q: quit'}"
        )
