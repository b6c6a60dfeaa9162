"""What a caller hands over, checked once. The wrong type is a TypeError, and unusable contents a HandsayError."""

from collections.abc import Iterable
from dataclasses import replace
from types import UnionType
from typing import Any

import numpy as np

from calibration.exchange.numbers import MAX_READING
from calibration.exchange.take_index import HANDS, LABELS
from device.data.channels import channel_name
from device.data.errors import HandsayError
from device.data.frames import Floats, Frames
from device.data.takes import MAX_TAKE_SECONDS, Take, glosses
from recognizer.recipe import USUAL, Recipe

Signs = str | Iterable[str]  # "RENT HOW-MUCH" or ["RENT", "HOW-MUCH"], in any letter case


def expect(given: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(given, kind):
        raise TypeError(f"expected {wanted}, but got {type(given).__name__}")


def signs_of(signs: Signs) -> tuple[str, ...]:
    return glosses(signs if isinstance(signs, str) else " ".join(signs))


def recipe_of(recipe: Recipe | None) -> Recipe:
    expect(recipe, Recipe | None, "a handsay.Recipe")
    return (recipe or USUAL).checked()


def takes_of(takes: Take | Iterable[Take]) -> list[Take]:
    if isinstance(takes, str) or hasattr(takes, "columns") or not isinstance(takes, Take | Iterable):
        expect(takes, Take, "takes, such as read_takes or takes_from_frame gives")
    return [take_of(each) for each in ([takes] if isinstance(takes, Take) else takes)]


def take_of(take: Take) -> Take:
    """Checks a take as a table's would be checked. If nothing needs tidying, the same object is returned."""
    expect(take, Take, "one Take, such as take_from_array gives")
    frames, signs = frames_of(take.frames, f"take {take.name}"), signs_of(take.signs)
    if frames.seconds > MAX_TAKE_SECONDS:
        limit = f"over the limit of {MAX_TAKE_SECONDS}; is time in seconds?"
        raise HandsayError(f"take {take.name} lasts {frames.seconds:.0f} s, {limit}")
    if (hand := HANDS.get(take.hand.lower())) is None:
        raise HandsayError(f"the hand of take {take.name} must be left or right")
    labels: dict[str, Any] = {name: str(getattr(take, name)) for name in ("name", "signer", "session")}
    sound = replace(take, frames=frames, signs=signs, hand=hand, **labels)
    return take if vars(sound) == vars(take) else sound


def frames_of(frames: Frames, owner: str) -> Frames:
    expect(frames, Frames, "Frames(channels, times, values)")
    values, times = readings_of(frames.values, owner), _numbers(frames.times, f"the times of {owner}")
    if isinstance(frames.channels, str):
        raise TypeError("expected a list of channel names, but got str")
    channels = tuple(channel_name(str(name)) for name in frames.channels)
    if not len(set(channels)) == len(channels) == values.shape[1]:
        problem = f"{values.shape[1]} columns and {len(set(channels))} different channel names"
        raise HandsayError(f"{owner} has {problem}: its values must be (frames, channels)")
    if unfit := {"", "time", *LABELS}.intersection(channels):
        raise HandsayError(f"{owner} cannot have a channel named {min(unfit)!r}")
    if times.shape != (len(values),) or not np.isfinite(times).all() or (np.diff(times) < 0).any():
        raise HandsayError(f"the times of {owner} must be one number for each frame, and never run backwards")
    if (np.abs(values) > MAX_READING).any():
        raise HandsayError(f"{owner} has a reading that is infinite or over {MAX_READING:g}: use NaN for a missing one")
    same_names = isinstance(frames.channels, tuple) and channels == frames.channels
    return (
        frames if same_names and values is frames.values and times is frames.times else Frames(channels, times, values)
    )


def readings_of(values: object, owner: str) -> Floats:
    readings = _numbers(values, f"the values of {owner}")
    if readings.ndim != 2 or not readings.shape[1]:
        raise HandsayError(f"the values of {owner} must be (frames, channels), and not of shape {readings.shape}")
    return readings


def _numbers(values: object, what: str) -> Floats:
    try:
        return np.asarray(values, float)
    except (ValueError, TypeError) as error:
        raise HandsayError(f"{what} are not an array of numbers ({error})") from None
