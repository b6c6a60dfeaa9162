"""From rows and columns to a log, by the same rules for every kind of file."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from calibration.importing.boundaries import holds_examples, marks_of
from calibration.importing.facts import key_of
from calibration.importing.landmarks.tables import as_camera
from calibration.importing.log import Given, Log, NotALog, readings_of
from calibration.importing.report import Report
from calibration.importing.roles import with_readings_alone
from calibration.importing.sensors import joined
from calibration.importing.table import Table, as_text, changes_in
from device.data.errors import HandsayError
from device.protocols.text import unnamed

SENDER = re.compile(r"(sensor|device|imu|hand|glove)(_?(id|name|type))?")
MOST_SENDERS = 30
STEP = re.compile(r"(.*?)(\d{1,6})(\D*)")
FEWEST_STEPS = 10
MOST_UNNAMED = 100  # more than any glove sends


def log_of(table: Table, given: Given, report: Report) -> Log:
    table = with_readings_alone(table, report)
    if camera := as_camera(table, given, report):
        examples = holds_examples(camera) or len(camera) == 1
        return Log(table.path, tuple(camera.names), camera.values, camera.clock, marks_of(camera), examples)
    if parts := _by_sender(table):
        return joined(table.path, {name: _log_of_glove(part, given, report) for name, part in parts.items()}, report)
    return _log_of_glove(_unfolded(table, report), given, report)


def _log_of_glove(table: Table, given: Given, report: Report) -> Log:
    if len(table.names) > MOST_UNNAMED and set(table.names) <= set(unnamed(len(table.names) + 2)):
        advice = "if each row is a whole take, add a header such as ax_0,ay_0,ax_1,ay_1"
        raise HandsayError(f"{table.path} has {len(table.names):,} unnamed values a row, and no hand in them: {advice}")
    channels, readings = readings_of(table.names, table.values, given.layout)
    if not channels:
        raise NotALog(f"{table.path} has no columns of sensor readings")
    if len(table) < 2:
        raise NotALog(f"{table.path} holds no takes: it has only one row")
    return Log(table.path, channels, readings, table.clock, marks_of(table), holds_examples(table))


def _by_sender(table: Table) -> dict[str, Table]:
    """The rows of each sensor or hand, if a column says whose each row is, and they take turns."""
    for name, column in table.others.items():
        if not (found := SENDER.fullmatch(key_of(name))) or not 1 < column.n_unique() <= MOST_SENDERS:
            continue
        if found[1] == "sensor" or changes_in(column).mean() > 0.5:
            senders, parts = as_text(column).fill_null("").to_numpy(), {}
            for sender in dict.fromkeys(senders):
                part = table.without([name]).only(np.flatnonzero(senders == sender))
                unread = [each for each, read in zip(part.names, part.values.T, strict=True) if np.isnan(read).all()]
                if len(part) > 1 and len(unread) < len(part.names):
                    parts[found[1] * sender.isdigit() + key_of(sender)] = part.setting_aside(unread)
            return parts
    return {}


def _unfolded(table: Table, report: Report) -> Table:
    """Columns such as ax_0, ay_0, ax_1, ay_1 hold a whole take in each row."""
    steps: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for place, name in enumerate(table.names):
        if not (found := STEP.fullmatch(name)):
            return table
        steps[re.sub(r"(^|_)t?_|_t?$", r"\1", f"{found[1]}{found[3]}").strip("_")][int(found[2])] = place
    length = len(next(iter(steps.values()), ()))
    alike = len({frozenset(each) for each in steps.values()}) == 1 and len(steps) * length == len(table.names)
    # Two gloves of 14 sensors have such names too.
    if not alike or length < FEWEST_STEPS or len(steps) < (2 if length >= 2 * FEWEST_STEPS else 3) or table.clock:
        return table
    report.assumed(table.path, f"each row is a take of {length} frames")
    places = np.array([[each[step] for step in sorted(each)] for each in steps.values()]).T
    rows = np.arange(len(table)).repeat(length)
    return replace(
        table,
        names=list(steps),
        values=table.values[:, places].reshape(len(rows), len(steps)),
        others={name: column.gather(rows) for name, column in table.others.items() if name in table.facts},
        clock=None,
        marks=[
            *((row * length, facts) for row, facts in table.marks),
            *((row * length, {"take": str(row)}) for row in range(len(table))),
        ],
    )
