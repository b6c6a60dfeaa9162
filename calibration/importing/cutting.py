"""Cuts a log into takes, and gives them times."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.exchange.sizing import check_take_count
from calibration.importing.clocks import in_seconds
from calibration.importing.log import FRAME_NUMBERS, Facts, Given, Log
from calibration.importing.report import Report
from calibration.importing.rests import repetitions
from device.data.channels import CAMERA, source_of
from device.data.errors import HandsayError
from device.data.frames import Floats, Frames
from device.data.takes import MAX_TAKE_SECONDS

ASSUMED_HZ, ASSUMED_CAMERA_HZ = 50.0, 30.0
RATES_HZ = (0.01, 100_000.0)
LONG_SECONDS = 20.0  # longer than any phrase
PIECE_SECONDS = 3.0
PAUSE_SECONDS = 1.5  # as long as the silence that ends a live link
PAUSE_STEPS = 5


@dataclass(frozen=True)
class Piece:
    facts: Facts
    row: int  # its first
    frames: Frames
    found_at: float | None = None  # seconds into the log, if it was found between rests


def cut(log: Log, given: Given, report: Report) -> Iterator[Piece]:
    """A take ends where a fact is set again or the clock jumps. A long stretch is cut at its rests, or evenly."""
    if log.examples:
        yield from _examples(log, report)
        return
    by_number = log.clock and log.clock.name == FRAME_NUMBERS
    seconds = in_seconds(log.path, log.clock, report) if log.clock and not by_number else None
    count = 0
    for start, end, facts in _stretches(log):
        marked = bool(facts.get("take"))
        if seconds is None:
            numbers = log.clock.ticks[start:end] - log.clock.ticks[0] if log.clock else np.arange(start, end)
            times = numbers / _rate(log, facts, end - start, given, report)
        else:
            times = seconds[start:end]
        edges = [0, *(_jumps(times, pauses_too=not marked) if log.clock else ()), end - start]
        if len(edges) > 2:
            report.assumed(log.path, "a take ends where the clock pauses or runs back")
        check_take_count(log.path, count := count + len(edges) - 1)
        for first, last in pairwise(edges):
            frames = Frames(log.channels, _spread(times[first:last]), log.values[start + first : start + last])
            spans, found = _spans(log, frames, MAX_TAKE_SECONDS if marked else LONG_SECONDS, given, report)
            for begin, stop in spans:
                began = float(frames.times[begin])
                own = Frames(log.channels, np.round(frames.times[begin:stop] - began, 6), frames.values[begin:stop])
                yield Piece(facts, start + first + begin, own, began if found else None)


def _examples(log: Log, report: Report) -> Iterator[Piece]:
    check_take_count(log.path, len(log.values))
    report.assumed(log.path, "each row is an example of a held shape, and a take of its own")
    for start, end, facts in _stretches(log):
        for row in range(start, end):
            yield Piece(facts, row, Frames(log.channels, np.zeros(1), log.values[row : row + 1]))


def _spans(
    log: Log, frames: Frames, longest: float, given: Given, report: Report
) -> tuple[list[tuple[int, int]], bool]:
    """The frames of each take of an unbroken recording, and whether they were found between rests."""
    if given.take_seconds or frames.seconds <= longest:
        return _even(frames, given.take_seconds), False
    unbroken = f"an unbroken recording of over {LONG_SECONDS:g} s"
    if found := repetitions(frames, LONG_SECONDS):
        report.assumed(log.path, f"{unbroken} is cut at its rests; to cut it evenly, give --take-seconds")
        report.dropped(log.path, "frames of rest between takes", len(frames) - sum(end - first for first, end in found))
        return found, True
    advice = f"is cut into takes of about {PIECE_SECONDS:g} s; --take-seconds sets the length"
    report.assumed(log.path, f"{unbroken} with no clear rests {advice}")
    return _even(frames, PIECE_SECONDS), False


def _stretches(log: Log) -> Iterator[tuple[int, int, Facts]]:
    facts: dict[str, str] = {}
    start = 0
    for row, said in sorted(log.marks, key=lambda mark: mark[0]):
        if row >= len(log.values) and said.keys() & facts.keys():  # the heading of a take that never came
            continue
        if start < row < len(log.values):
            yield start, row, dict(facts)
            start = row
        facts |= said
    yield start, len(log.values), facts


def _rate(log: Log, facts: Facts, count: int, given: Given, report: Report) -> float:
    if given.rate:
        return given.rate
    for fact in ("rate", "interval", "duration"):
        if fact in facts:
            found = re.match(r"\d+([.,]\d+)?", facts[fact])
            number = float(found[0].replace(",", ".")) if found else 0.0
            rate = number if fact == "rate" else number and (1000 if fact == "interval" else count) / number
            if not RATES_HZ[0] <= rate <= RATES_HZ[1]:
                raise HandsayError(f"{log.path} gives its {fact} as {facts[fact][:30]!r}: give --rate")
            report.understood(
                log.path, f"{rate:g} frames a second" if fact != "duration" else "the rate, from its duration"
            )
            return rate
    advice = "give --rate if not, or live signing will seem too quick or too slow"
    rate = ASSUMED_CAMERA_HZ if source_of(log.channels[0]) == CAMERA else ASSUMED_HZ
    report.assumed(log.path, f"{rate:g} frames a second; {advice}")
    return rate


def _jumps(times: Floats, pauses_too: bool) -> list[int]:
    steps = np.diff(times)
    usual = np.median(steps[steps > 0]) if (steps > 0).any() else 0.0
    longest = max(PAUSE_SECONDS, PAUSE_STEPS * usual) if pauses_too else MAX_TAKE_SECONDS
    return (np.flatnonzero((steps < 0) | (steps > min(longest, MAX_TAKE_SECONDS / 2))) + 1).tolist()


def _spread(times: Floats) -> Floats:
    """Spaces out frames that share a timestamp, as happens with a burst or a coarse clock."""
    distinct, firsts = np.unique(times, return_index=True)
    if len(distinct) in (1, len(times)):
        return times
    last = distinct[-1] + (len(times) - 1 - firsts[-1]) * (distinct[-1] - distinct[0]) / firsts[-1]
    return np.interp(np.arange(len(times)), [*firsts, len(times) - 1], [*distinct, last])


def _even(frames: Frames, seconds: float | None) -> list[tuple[int, int]]:
    whole = frames.seconds * len(frames) / max(1, len(frames) - 1)
    count = max(1, min(round(whole / seconds), len(frames) // 2)) if seconds else 1
    return list(pairwise(len(frames) * number // count for number in range(count + 1)))
