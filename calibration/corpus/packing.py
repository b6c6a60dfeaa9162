"""Frames as three columns of a database: channels, times and readings."""

import hashlib
import json

import numpy as np

from device.data.errors import DamagedFile
from device.data.frames import Frames

FLOAT = "<f8"


def packed(frames: Frames) -> tuple[str, bytes, bytes]:
    return json.dumps(frames.channels), frames.times.astype(FLOAT).tobytes(), frames.values.astype(FLOAT).tobytes()


def unpacked(channels: str, times: bytes, readings: bytes) -> Frames:
    """SQLite has no checksums, so a damaged cell may come this far."""
    try:
        names, seconds = tuple(map(str, json.loads(channels))), np.frombuffer(times, FLOAT)
        return Frames(names, seconds, np.frombuffer(readings, FLOAT).reshape(len(seconds), len(names)))
    except (ValueError, TypeError, RecursionError) as error:
        raise DamagedFile(f"a stored take is damaged ({error}): bring a backup back with `handsay restore`") from None


def readings_digest(frames: Frames) -> bytes:
    """A digest that ignores times, the order of channels and empty channels. It is empty if nothing was read."""
    read = np.flatnonzero(~np.isnan(frames.values).all(axis=0))
    if not (channels := sorted(frames.channels[column] for column in read)):
        return b""
    readings = np.nan_to_num(frames.select(channels), nan=np.inf) + 0.0  # NaN and zero each have several bit patterns
    return hashlib.sha256(json.dumps(channels).encode() + readings.tobytes()).digest()
