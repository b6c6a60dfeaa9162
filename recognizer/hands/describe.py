"""Replaces a take's detections with features. Who is dominant, and how large, is known only from the whole take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from device.data.channels import CAMERA, Kind, channel, source_of
from device.data.frames import Frames
from recognizer.arrays import Floats, Mask
from recognizer.hands import blobs, landmarks

PLACES = tuple(
    f"camera.{name}"
    for name in (
        "main_x",
        "main_y",
        "main_swing_x",
        "main_swing_y",
        "main_nearness",
        "other_x",
        "other_y",
        "other_seen",
    )
)
BRIDGED_SECONDS = 0.2  # farther than this from any sight of a hand, the camera has nothing to say
HEADS = ("camera.head_", "camera.nose_")


@dataclass(frozen=True)
class Detections:
    kind: Kind
    channels: Sequence[str]
    needed: Sequence[str]
    features: tuple[str, ...]
    describe: Callable[[Floats, Floats, np.random.Generator | None], tuple[Floats, Floats, Floats, Mask]]


DETECTIONS = (
    Detections(Kind.LANDMARK, landmarks.CHANNELS, landmarks.NEEDED, landmarks.FEATURES, landmarks.describe_landmarks),
    Detections(Kind.PATCH, blobs.CHANNELS, blobs.NEEDED, blobs.FEATURES, blobs.describe_blobs),
)


@cache
def detections_in(channels: tuple[str, ...]) -> Detections | None:
    """One slot's worth of channels is enough."""
    return next((found for found in DETECTIONS if set(found.needed[: len(found.needed) // 2]).issubset(channels)), None)


@cache
def described_channels(channels: tuple[str, ...]) -> tuple[str, ...]:
    if found := detections_in(channels):
        return (*(name for name in channels if channel(name).kind is not found.kind), *PLACES, *found.features)
    if PLACES[0] in channels:  # described already, so not to be measured from the head as well
        return channels
    return tuple(name for name in channels if not name.startswith(_head_of(channels) or "\0"))


def describe(frames: Frames, rng: np.random.Generator | None = None, keep_body: bool = False) -> Frames:
    """Frames without detections come back as they are. With `rng`, the hands are varied, for training.

    Beside tracked hands, the body's place says who signed and not what, and not every camera has it.
    """
    frames = frames.of_hands() if detections_in(frames.channels) and not keep_body else frames
    channels, found = described_channels(frames.channels), detections_in(frames.channels)
    if channels == frames.channels:
        return frames
    values = frames.select(channels)
    # With a whole take in hand, a motion sensor that never changed at all is known to have frozen.
    moving = [channel(name).inertial for name in channels]
    values[:, moving & (np.fmax.reduce(values, initial=np.nan) == np.fmin.reduce(values, initial=np.nan))] = np.nan
    if found:
        detections = frames.select(found.channels)
        looked = _rows_near_a_hand(frames.times, detections[:, [0, len(found.channels) // 2]])
        if looked.any():
            features, centres, sizes, seen = found.describe(frames.times[looked], detections[looked], rng)
            values[looked, -len(PLACES) - len(found.features) :] = np.hstack([_places(centres, sizes, seen), features])
    else:
        # Places are measured from the head, which leaves out where the signer stands.
        heads = [f"{_head_of(frames.channels)}{name[-1]}" if source_of(name) == CAMERA else "" for name in channels]
        values -= np.where(np.isin(heads, frames.channels), frames.select(heads), 0)
    return Frames(channels, frames.times, values)[np.asarray(~np.isnan(values).all(axis=1))]


def _head_of(channels: tuple[str, ...]) -> str:
    others = any(source_of(name) == CAMERA and channel(name).kind is not Kind.HEAD for name in channels)
    return next((head for head in HEADS if others and f"{head}x" in channels), "")


def _rows_near_a_hand(times: Floats, first_readings: Floats) -> Mask:
    sightings = times[~np.isnan(first_readings).all(axis=1)]
    if not len(sightings):
        return np.zeros(len(times), bool)
    after = np.minimum(sightings.searchsorted(times), len(sightings) - 1)
    nearest = np.minimum(np.abs(sightings[after] - times), np.abs(sightings[np.maximum(after - 1, 0)] - times))
    return (nearest <= BRIDGED_SECONDS) & (times >= sightings[0]) & (times <= sightings[-1])


def _places(centres: Floats, sizes: Floats, seen: Mask) -> Floats:
    """In hand sizes: from the picture's centre, from the hand's own mean place, and from one hand to the other."""
    size = np.median(sizes[:, 0])
    main, other = centres[:, 0] / size, centres[:, 1] / size
    sighted = np.flatnonzero(seen.any(axis=1))
    other_seen = np.interp(np.arange(len(seen)), sighted, seen[sighted, 1])
    return np.column_stack(
        [main, main - main.mean(axis=0), np.log(sizes[:, 0] / size), np.nan_to_num(other - main), other_seen]
    )
