"""Which columns of numbers are no sensor's: clocks, counters, ids, class numbers and a logger's own notes."""

import re
from dataclasses import replace

import numpy as np

from calibration.importing.clocks import counts_rows, is_clock, ticks_along, ticks_in_unix_time
from calibration.importing.facts import ONLY_IN_COMMENTS, fact_named, key_of
from calibration.importing.log import LABEL_FACTS, Clock
from calibration.importing.report import Report
from calibration.importing.table import Table
from device.data.channels import Kind, channel
from device.data.frames import Floats
from device.protocols.text import unnamed

NUMBERED = r"(_?(id|idx|index|no|num|number|count(er)?))?"
FRAME = re.compile(rf"frames?{NUMBERED}")
ID = re.compile(rf"{FRAME.pattern}|(row|packet|line|seq|sample|sequence){NUMBERED}|(\w+_)?id|idx|unnamed_0")
MAYBE_COUNTER = re.compile(r"index|n|no|i|step|count(er)?|")  # `index` is also a finger
LOGGERS_OWN = re.compile(
    r"(\w+_)?(hz|fps|latency|rssi|checksum|crc|confidence)(_ms)?|(dt|delta_?t(ime)?|interval|period|duration)(_?[mu]?s)?"
)
ROWS_TO_GUESS = 10
MOST_CLASSES, MOST_HANDS = 1000, 2
ROWS_OF_A_CLASS = 4


def with_readings_alone(table: Table, report: Report) -> Table:
    nameless = table.nameless
    if nameless:
        table = _without_class_numbers(table, report)
    clocks, aside, facts = list[Clock](), [], {}
    for place, name in enumerate(table.names):
        values, key = table.values[:, place], key_of(name)
        at_an_end = place in (0, len(table.names) - 1) and len(table.names) > 1 and len(table) >= ROWS_TO_GUESS
        guessing = at_an_end and (nameless or (place == 0 and _says_nothing(name)))
        if (guessing or MAYBE_COUNTER.fullmatch(key)) and not is_clock(name) and counts_rows(values):
            report.assumed(table.path, f"{name} counts rows, and is no sensor")
        elif is_clock(name) or ticks_in_unix_time(values) or (guessing and not clocks and ticks_along(values)):
            if not is_clock(name):
                report.assumed(table.path, f"{name} is a clock; to say otherwise, name it with --glove-settings")
            if np.isfinite(values).all() and np.ptp(values) > 0:
                clocks.append(Clock(name, values))
            elif not table.clock:
                report.assumed(table.path, f"{name} is of no use as a clock: it is blank, unreadable or stuck")
        elif (fact := fact_named(name)) and fact != "hand":
            facts[name] = fact
        elif ONLY_IN_COMMENTS["rate"].fullmatch(key) or ID.fullmatch(key) or LOGGERS_OWN.fullmatch(key):
            report.understood(table.path, f"{name} is the logger's own, and no sensor")
        elif fact and len(np.unique(values)) <= MOST_HANDS:
            report.assumed(table.path, f"{name} numbers the hand, and is no sensor")
        else:
            continue
        aside.append(name)
    clocks.sort(key=lambda clock: bool(np.mean(np.diff(clock.ticks) >= 0) < 0.9))  # a loop_time does not rise
    return replace(table.setting_aside(aside, facts), clock=next(iter(clocks), table.clock))


def _says_nothing(name: str) -> bool:
    """Whether the name is an unknown word, such as "time" in another language."""
    return len(name) > 3 and name.isalpha() and channel(name).kind is Kind.POSITION and not channel(name).inertial


def _without_class_numbers(table: Table, report: Report) -> Table:
    """Sets aside unnamed columns of class numbers. If there are two, the one with more values numbers the takes."""
    places = [0, 1, len(table.names) - 1] if len(table.names) > 2 and len(table) >= ROWS_TO_GUESS else []
    found = [place for place in dict.fromkeys(places) if _numbers_classes(table.values, place)]
    if found[:1] == [1] and not (counts_rows(table.values[:, 0]) or ticks_along(table.values[:, 0])):
        found = found[1:]
    if not found or len(found) + 2 > len(table.names):
        for place in (place for place in places[::2] if np.array_equal(np.unique(table.values[:, place]), (0, 1))):
            advice = f"if it holds labels, give --label-column {place + 1}"
            report.assumed(table.path, f"column {place + 1}, which is only 0 or 1, is a switch; {advice}")
        return table
    found.sort(key=lambda place: (len(np.unique(table.values[:, place])), -place))
    facts = {f"column {place + 1}": "take" for place in found}
    if not LABEL_FACTS & {*table.facts.values(), *(fact for _, said in table.marks for fact in said)}:
        facts[f"column {found[0] + 1}"] = "class"
    for name, fact in facts.items():
        looks = "looks like labels, as --label-column would make it" if fact == "class" else "numbers the takes"
        report.assumed(table.path, f"{name} {looks}; if it is a sensor, name it with --glove-settings")
    names = [f"column {place + 1}" if place in found else name for place, name in enumerate(table.names)]
    table = replace(table, names=names).setting_aside(facts, facts)
    return replace(table, names=unnamed(len(table.names)))


def _numbers_classes(values: Floats, place: int) -> bool:
    """Whether a column holds class numbers: small whole numbers with few gaps, which behave as no sensor would."""
    numbers = values[:, place]
    if not (0 <= numbers.min() < numbers.max() < MOST_CLASSES) or (numbers % 1).any():
        return False
    classes, runs = len(np.unique(numbers)), 1 + np.count_nonzero(np.diff(numbers))
    if 2 * classes <= numbers.max() or 2 * classes > len(numbers) or counts_rows(numbers):
        return False
    sample = values[:: len(values) // 100 + 1]
    whole = ~(sample % 1).any(axis=0) & (np.ptp(sample, axis=0) > 0) & (np.abs(sample).max(axis=0) < 4 * classes)
    if whole.sum() > 2:  # a glove whose sensors have only a few levels
        return False
    if runs == classes:
        return bool(runs * ROWS_OF_A_CLASS <= len(numbers))
    # Two numbers that take turns may be a switch, and a coarse sensor steps to its neighbouring levels.
    leaps = np.mean(np.abs(np.diff(numbers)[np.diff(numbers) != 0]) > 1) > 0.1
    lasting = runs * ROWS_OF_A_CLASS <= len(numbers)
    return bool(classes > 2 and leaps and (lasting or whole.sum() == 1))
