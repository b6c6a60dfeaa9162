"""A turn's readings as labelled lines, few and short enough to draw."""

import math
from typing import Any

from device.data.channels import CAMERA, Kind, channel
from device.data.frames import Frames

MAX_POINTS = 300
# A tracker gives over a hundred channels. These few show when and where the hands moved.
WRISTS = {
    f"{CAMERA}.hand{hand}_{axis}0": f"hand {hand + 1} {way}"
    for hand in (0, 1)
    for axis, way in (("x", "across"), ("y", "down"))
}


def traces_of(frames: Frames | None) -> list[dict[str, Any]]:
    """Points are [time, reading] pairs. Sources take turns in the frames, so each channel is thinned on its own."""
    if not frames:
        return []
    traces = []
    for name, column in zip(frames.channels, frames.values.T, strict=True):
        if name in WRISTS or not (channel(name).kind is Kind.LANDMARK or channel(name).of_body):
            pairs = zip(frames.times.tolist(), column.tolist(), strict=True)
            if points := [pair for pair in pairs if math.isfinite(pair[1])]:
                traces.append(
                    {"label": WRISTS.get(name, name), "points": points[:: math.ceil(len(points) / MAX_POINTS)]}
                )
    return traces
