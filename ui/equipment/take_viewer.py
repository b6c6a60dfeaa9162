"""One take on show: as a picture, or played on the HUD."""

from functools import partial
from io import BytesIO

import numpy as np
import pygame
from pygame import Rect

from device.controls.bindings import Control
from device.data.frames import Frames
from device.data.takes import Take
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CAUTION, FAULT, LARGE, MARGIN, QUIET, SMALL, TINY
from ui.hub.frontend import Picture
from ui.hub.hub import Hub
from ui.hud.traces import LABEL_WIDTH, MAX_POINTS, page_of, plot_frames

PLOT = Rect(14, 84, 612, 340)
# In the picture, which grows to give every channel a lane.
LANES_A_COLUMN, MAX_COLUMNS = 24, 4
LANE_HEIGHT, COLUMN_WIDTH, HEAD_HEIGHT, AXIS_HEIGHT = 36, 860, 92, 34


def plot_png(take: Take) -> bytes:
    channels, frames = take.frames.channels, _thinned(take.frames)
    columns = min(-(-len(channels) // LANES_A_COLUMN), MAX_COLUMNS)
    lanes = -(-len(channels) // columns)
    width = columns * (COLUMN_WIDTH + MARGIN) + MARGIN
    canvas = Canvas(size=(width, HEAD_HEIGHT + lanes * LANE_HEIGHT + 16 + AXIS_HEIGHT))
    canvas.text(_label(take), Rect(MARGIN, 6, COLUMN_WIDTH - 160, 46), LARGE, left=True)
    canvas.text(_facts(take), Rect(MARGIN, 54, COLUMN_WIDTH, 30), SMALL, QUIET, left=True)
    if take.simulated:
        canvas.text("SIMULATED", Rect(MARGIN + COLUMN_WIDTH - 150, 6, 150, 46), BODY, CAUTION)
    for column, first in enumerate(range(0, len(channels), lanes)):
        named = channels[first : first + lanes]
        box = Rect(MARGIN + column * (COLUMN_WIDTH + MARGIN), HEAD_HEIGHT, COLUMN_WIDTH, len(named) * LANE_HEIGHT + 16)
        _plot(canvas, box, take, frames, named)
    picture = BytesIO()
    pygame.image.save(canvas.surface, picture, "png")
    return picture.getvalue()


def replay(hub: Hub, take: Take) -> None:
    """At the speed that it was made. The last picture stays until the viewer quits."""
    times, page = take.frames.times - take.frames.times[0], 0
    started_at, playing = None, True
    while True:
        for event in hub.events(busy=playing):
            match event:
                case Control.NEXT | Control.PREVIOUS:
                    page += 1 if event is Control.NEXT else -1
                case Control.PRESS | Control.BUTTON | Control.REPEAT | Control.RESTART:
                    started_at, playing = None, True
                case Control.QUIT:
                    return
        reports = []
        if started_at is None:
            started_at = hub.status.now
            reports.append(report("replay", take=take.name, signs=take.signs, seconds=take.frames.seconds))
        shown = int(np.searchsorted(times, hub.status.now - started_at, side="right"))
        if playing and shown == len(times):
            playing = False
            reports.append(report("replayed", frames=shown))
        hub.show(Picture(partial(_draw, take, shown, page), (shown, page)), reports)


def _draw(take: Take, shown: int, page: int, canvas: Canvas) -> None:
    channels, place = page_of(take.frames.channels, page)
    canvas.title(take.name)
    canvas.text(_label(take), Rect(14, 48, 612, 32), BODY)
    _plot(canvas, PLOT, take, _thinned(take.frames[:shown]), channels)
    canvas.footer(f"{place}   ·   Up, Down: channels   ·   Click, or Space: again   ·   Q: quit")
    canvas.target(PLOT, Control.PRESS)


def _plot(canvas: Canvas, box: Rect, take: Take, frames: Frames, named: tuple[str, ...]) -> None:
    """`frames` on the whole take's time axis, which is written under the box."""
    seconds = take.frames.seconds
    canvas.outline(box)
    plot_frames(canvas, box, frames, (frames.times - take.frames.times[0]) / (seconds or 1), named)
    left, right = box.left + 8 + LABEL_WIDTH, box.right - 8
    for share in np.linspace(0, 1, 5):
        x = round(left + share * (right - left))
        canvas.curve([(x, box.bottom - 6), (x, box.bottom + 2)], QUIET, 1)
        canvas.text(
            f"{round(share * seconds, 2):g} s", Rect(min(x - 30, box.right - 50), box.bottom + 2, 60, 20), TINY, QUIET
        )
    height = (box.height - 16) / len(named)
    for lane in np.flatnonzero(np.isnan(take.frames.select(named)).all(axis=0)):
        canvas.text("no readings", Rect(left, box.top + 8 + lane * height, right - left, height), TINY, FAULT)


def _thinned(frames: Frames) -> Frames:
    """Few enough frames to be drawn. Each stretch keeps its lowest and highest reading, so that spikes show."""
    if len(frames) < MAX_POINTS:
        return frames
    times, values = [], []
    for rows in np.array_split(np.arange(len(frames) - 1), MAX_POINTS // 2 - 1):
        stretch = frames.values[rows]
        ends = np.nan_to_num(stretch, nan=np.inf).argmin(axis=0), np.nan_to_num(stretch, nan=-np.inf).argmax(axis=0)
        values.append(np.take_along_axis(stretch, np.sort(ends, axis=0), axis=0))
        times += [frames.times[rows[0]], frames.times[rows[len(rows) // 2]]]
    return Frames(frames.channels, np.array([*times, frames.times[-1]]), np.concatenate([*values, frames.values[-1:]]))


def _label(take: Take) -> str:
    return " ".join(take.signs) or "(no label)"


def _facts(take: Take) -> str:
    facts = {"take": take.name, "signer": take.signer, "session": take.session, "hand": take.hand}
    return "     ".join([*(f"{name} {fact}" for name, fact in facts.items() if fact), f"{len(take.frames):,} frames"])
