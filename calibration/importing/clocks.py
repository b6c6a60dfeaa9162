"""Finding a log's timestamps, and their unit."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from calibration.importing.facts import key_of
from calibration.importing.log import Clock
from calibration.importing.report import Report
from device.data.frames import Floats
from device.protocols.layout import CLOCK

UNITS = {"seconds": 1.0, "milliseconds": 1e-3, "microseconds": 1e-6, "nanoseconds": 1e-9}
SPELLINGS = {
    "seconds": "s|secs?|seconds",
    "milliseconds": "ms|msec|millis|milliseconds",
    "microseconds": "us|µs|usec|micros|microseconds",
    "nanoseconds": "ns|nanos|nanoseconds",
}
ANY_UNIT = "|".join(SPELLINGS.values())
NAMED = re.compile(
    rf"{CLOCK.pattern}|t|seconds|(\w+_)?(time_?stamps?|time|datetime|elapsed|epoch?|uptime|millis|micros|ts)"
    rf"(_?({ANY_UNIT}))?(_(pc|host|device|arduino|utc|unix|local))?"
)
TIME_OF_DAY = r"([0-9]{1,2}):([0-9]{2}):([0-9]{2}(?:[.,][0-9]+)?)"
UNIX_SECONDS = 1e9  # any date since 2001 is more
DAY = 86_400


def is_clock(name: str) -> bool:
    return bool(NAMED.fullmatch(key_of(name)))


def seconds_of_day(texts: pl.Series) -> Floats:
    """Seconds since midnight, from any spelling of a date and time. They keep rising past the next midnight."""
    parts = texts.str.extract_groups(TIME_OF_DAY).struct.unnest().select(pl.all().str.replace(",", "."))
    seconds = parts.cast(pl.Float64).to_numpy() @ np.array([3600.0, 60.0, 1.0])
    return seconds + DAY * np.cumsum(np.diff(seconds, prepend=seconds[0]) < -DAY / 2)


def in_seconds(path: Path, clock: Clock, report: Report, origin: float | None = None) -> Floats:
    """The clock's times in seconds since its first tick, or since `origin`."""
    name = key_of(clock.name)
    spelled = r"(\w+_|time|timestamp)?({})(_\w+)?"
    if unit := next((unit for unit, each in SPELLINGS.items() if re.fullmatch(spelled.format(each), name)), None):
        report.understood(path, f"timestamps in {unit}")
    else:
        unit = _likely_unit(clock.ticks)
        report.assumed(path, f"{clock.name} is in {unit}")
    return (clock.ticks - (clock.ticks[0] if origin is None else origin)) * UNITS[unit]


def _likely_unit(ticks: Floats) -> str:
    """The one that makes between 1 and 1,000 frames a second. A coarse clock gives several frames one tick."""
    steps = np.diff(ticks)
    step = np.median(steps[steps > 0]) * (steps > 0).mean() if (steps > 0).any() else 0.0
    return next((unit for unit, size in UNITS.items() if step * size <= 1), "nanoseconds")


def counts_rows(ticks: Floats) -> bool:
    return len(ticks) > 2 and bool(np.mean(np.diff(ticks) == 1) >= 0.8)


def ticks_along(ticks: Floats) -> bool:
    """Whether it rises as no sensor would: evenly and all the time."""
    steps = np.diff(ticks)
    if np.mean(steps > 0) < 0.9:
        return False
    step = np.median(steps)
    return bool(np.mean(np.abs(steps - step) <= step / 2) >= 0.75)


def ticks_in_unix_time(ticks: Floats) -> bool:
    return bool(
        len(ticks) > 1 and ticks[0] > UNIX_SECONDS and ticks[-1] > ticks[0] and np.mean(np.diff(ticks) >= 0) >= 0.9
    )
