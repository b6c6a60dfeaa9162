"""A recording whose sensors were saved apart, as phone loggers do, joined on one clock."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from calibration.importing.clocks import in_seconds
from calibration.importing.facts import key_of
from calibration.importing.log import Clock, Log
from calibration.importing.report import Report
from device.data.errors import HandsayError
from device.data.frames import LONGEST_GAP_SECONDS, Floats

INERTIAL = r"acc(el(erometer|eration)?)?|gyro?(scope)?"
OTHERS = (
    r"mag(netometer|netic[ _]?field)?|gravity|orientation(euler)?|rotation[ _]?vector|quaternions?|wrist[ _]?motion"
)
SENSOR = re.compile(
    rf"(?<![a-z])((total|linear|watch|raw)[ _]?)?({INERTIAL}|{OTHERS}|emg|flex)([ _]?uncalibrated)?(?![a-z])", re.I
)
RATE = re.compile(r"[\d.]+ ?hz", re.IGNORECASE)  # which may be in each sensor's name


def is_inertial(sensor: str) -> bool:
    return bool(re.search("(?i)acc|gyr", sensor))


def recordings_among(paths: Iterable[Path]) -> Iterator[tuple[Path, dict[str, Path]]]:
    """Groups of files whose paths differ only in a sensor's name, each with the path that they share."""
    groups: defaultdict[Path, dict[str, Path]] = defaultdict(dict)
    for path in paths:
        if found := SENSOR.search(path.stem):
            rest = RATE.sub("", path.stem[: found.start()] + path.stem[found.end() :]).strip(" _-.")
            groups[path.with_name(rest + path.suffix) if rest else path.absolute().parent][key_of(found[0])] = path
        elif found := SENSOR.fullmatch(path.parent.name):
            groups[path.parent.parent / path.name][key_of(found[0])] = path
    return ((whole, parts) for whole, parts in groups.items() if len(parts) > 1 and any(map(is_inertial, parts)))


def joined(path: Path, parts: Mapping[str, Log], report: Report) -> Log:
    """One log, with the times and the labels of the sensor that has the most rows."""
    main = max(parts.values(), key=lambda log: len(log.values))
    channels = tuple(
        name if sensor[:3] in name and sensor[:3].isalpha() and _only_in(name, parts) else f"{sensor}_{name}"
        for sensor, log in parts.items()
        for name in log.channels
    )
    report.understood(path, f"one recording of {', '.join(parts)}")
    clocks = [log.clock for log in parts.values() if log.clock]
    same_times = all(np.array_equal(each.ticks, clocks[0].ticks) for each in clocks)
    if len({len(log.values) for log in parts.values()}) == 1 and same_times:
        return Log(path, channels, np.hstack([log.values for log in parts.values()]), main.clock, main.marks)
    if not main.clock or len(clocks) < len(parts) or any((np.diff(each.ticks) < 0).any() for each in clocks):
        raise HandsayError(f"{path}: its sensors have unequal numbers of rows, and no steady clock to match them by")
    origin = main.clock.ticks[0]
    times, columns = in_seconds(path, main.clock, report), []
    for (sensor, log), clock in zip(parts.items(), clocks, strict=True):
        columns.append(_at(times, in_seconds(path, clock, report, origin), log.values))
        if np.isnan(columns[-1]).all():
            raise HandsayError(f"{path}: {sensor} was not recorded at the same time as the other sensors")
    return Log(path, channels, np.hstack(columns), Clock("seconds", times), main.marks)


def _only_in(name: str, parts: Mapping[str, Log]) -> bool:
    return sum(name in log.channels for log in parts.values()) == 1


def _at(times: Floats, own: Floats, values: Floats) -> Floats:
    """The values interpolated at `times`, with NaN wherever the sensor was silent for long."""
    after = np.searchsorted(own, times).clip(0, len(own) - 1)
    nearest = np.minimum(np.abs(own[after] - times), np.abs(own[np.maximum(after - 1, 0)] - times))
    between = np.column_stack([np.interp(times, own, column) for column in values.T])
    return np.where(nearest[:, None] > LONGEST_GAP_SECONDS, np.nan, between)
