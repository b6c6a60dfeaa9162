"""Frames as three columns of a database: channels, times and readings."""

import json

import numpy as np

from device.frames import Frames

FLOAT = "<f8"


def packed(frames: Frames) -> tuple[str, bytes, bytes]:
    return json.dumps(frames.channels), frames.times.astype(FLOAT).tobytes(), frames.values.astype(FLOAT).tobytes()


def unpacked(channels: str, times: bytes, readings: bytes) -> Frames:
    names = tuple(json.loads(channels))
    return Frames(names, np.frombuffer(times, FLOAT), np.frombuffer(readings, FLOAT).reshape(-1, len(names)))
