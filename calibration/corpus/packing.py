"""Frames as three columns of a database: channels, times and readings."""

import json

import numpy as np

from calibration import CalibrationError
from device.frames import Frames

FLOAT = "<f8"


def packed(frames: Frames) -> tuple[str, bytes, bytes]:
    return json.dumps(frames.channels), frames.times.astype(FLOAT).tobytes(), frames.values.astype(FLOAT).tobytes()


def unpacked(channels: str, times: bytes, readings: bytes) -> Frames:
    """SQLite has no checksums, so a damaged cell may come this far."""
    try:
        names, seconds = tuple(map(str, json.loads(channels))), np.frombuffer(times, FLOAT)
        return Frames(names, seconds, np.frombuffer(readings, FLOAT).reshape(len(seconds), len(names)))
    except (ValueError, TypeError, RecursionError) as error:
        raise CalibrationError(
            f"a stored take is damaged ({error}): bring a backup back with `handsay restore`"
        ) from None
