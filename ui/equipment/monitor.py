"""The live channels, with their rate and dropped frames."""

from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np

from device.controls.bindings import WINDOW_DEVICES, Control
from device.data.frames import Frames
from device.data.messages import counted
from device.source import ButtonPressed, Dropped
from ui.conversation.messages import Report, report
from ui.drawing.canvas import Canvas
from ui.drawing.style import CAUTION, QUIET, SMALL, WHOLE, cut_top, side_by_side
from ui.hub.frontend import RECENT_SECONDS, Picture, Status
from ui.hub.hub import SENSED, Hub
from ui.hub.interruption import WEARERS
from ui.hud.camera_view import draw_view
from ui.hud.traces import CHANNELS_A_PAGE, draw_traces, page_of


@dataclass
class Counts:
    frames: int = 0
    damaged: int = 0
    missed: int = 0
    presses: int = 0  # of buttons that are not bound yet, such as one on a new glove


def monitor(hub: Hub, seconds: float = inf, can_go_back: bool = False) -> list[object]:
    """Returns the events of the workers that came meanwhile, for a conversation to catch up on."""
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
                case ButtonPressed(control) if not control.startswith(WINDOW_DEVICES):
                    counts.presses += 1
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
    if not status.recent_frames or (status.link and not status.link.up):
        return 0.0
    frames = Frames.joined(status.recent_frames)
    return frames[frames.times > status.now - RECENT_SECONDS].rate_hz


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
    canvas.text(_figures(status, counts), figures, SMALL, CAUTION if counts.damaged or counts.missed else QUIET)
    hints = ["Esc: back" if can_go_back else "Q: quit"]
    if status.link and not status.link.up:
        canvas.notice(status.link.reason, plot)
    else:
        if "camera" in status.parts:
            plot, view = side_by_side(plot, [2, 1]) if status.has_glove else (plot, plot)
            draw_view(canvas, view, status)
        if status.recent_frames:
            channels, place = page_of(sent := status.recent_frames[-1].channels, page)
            draw_traces(canvas, plot, status, channels)
            if len(sent) > CHANNELS_A_PAGE:
                canvas.target(plot, Control.NEXT, repeats=True)
                hints = [place, "Click, or Up, Down: more channels", *hints]
    canvas.footer(*hints)


def _figures(status: Status, counts: Counts) -> str:
    figures = [f"{_rate(status):.0f} Hz"] if status.has_glove else []
    figures += [f"{counts.frames:,} frames", f"{counts.damaged} damaged", f"{counts.missed} missed"]
    if counts.presses:
        figures.append(counted(counts.presses, "button click"))
    return "   ·   ".join(figures)
