"""A table of landmarks in any layout, under the names and in the units of the camera's own."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from calibration.importing.landmarks.hands import FRACTIONS, POINTS, Landmarks, absent
from calibration.importing.landmarks.long import PART, named, widened
from calibration.importing.landmarks.named import landmarks_named
from calibration.importing.landmarks.unnamed import landmarks_among
from calibration.importing.log import FRAME_NUMBERS, Clock, Given
from calibration.importing.report import Report
from calibration.importing.roles import FRAME
from calibration.importing.table import Table, as_text, changes_in
from device.data.channels import BODY_CHANNELS, CAMERA, source_of
from device.data.errors import HandsayError
from device.data.frames import Floats

GLOVE_WORDS = re.compile("flex|bend|acc|gyr")


def as_camera(table: Table, given: Given, report: Report) -> Table | None:
    """None if it holds no hand's landmarks, or names them as a takes table does."""
    if given.layout.channels or any(source_of(name) == CAMERA for name in table.names):
        return None
    wide = widened(table)
    found = landmarks_named(wide.names, wide.values) if wide else _in_rows(table, report)
    if not found:
        if wide:
            raise HandsayError(f"{table.path} has a row for each point, but not the {POINTS} points of a hand")
        return None
    table = wide or table
    if not table.clock and (numbers := _frame_numbers(table)) is not None:
        table = replace(table, clock=Clock(FRAME_NUMBERS, numbers))
    parts = named(PART, table.others)
    if not wide and len(found.hands) == 1:
        table, found = _with_hands_paired(table, found, parts)
    names, values = _channels(_in_fractions(table, found, given, report))
    beside = [place for place, name in enumerate(table.names) if GLOVE_WORDS.search(name)]
    report.understood(table.path, "a camera's landmarks, of which the hands, nose and shoulders are kept")
    names, values = [*names, *(table.names[place] for place in beside)], np.hstack([values, table.values[:, beside]])
    return replace(table.without(parts), names=names, values=values)  # `hand` said whose points, not which is dominant


def _in_rows(table: Table, report: Report) -> Landmarks | None:
    if len(table.names) < 2 * POINTS:
        return None
    if found := landmarks_named(table.names, table.values):
        return found
    stems = [re.sub(r"\d+", "", name) for name in table.names]
    stem = Counter(stems).most_common(1)[0][0]
    numbered = [place for place, each in enumerate(stems) if each == stem and not GLOVE_WORDS.search(stem)]
    if found := landmarks_among(table.values[:, numbered], surely=table.path.suffix == ".npy"):
        report.assumed(table.path, f"{len(numbered):,} numbers a frame are MediaPipe's landmarks")
    return found


def _frame_numbers(table: Table) -> Floats | None:
    columns = (table.others[name] for name in named(FRAME, table.others))
    numbers = (column.to_numpy() for column in columns if column.dtype.is_float())
    return next(
        (each for each in numbers if np.isfinite(each).all() and np.mean(np.diff(each, append=np.inf) > 0) > 0.4), None
    )


def _with_hands_paired(table: Table, found: Landmarks, parts: list[str]) -> tuple[Table, Landmarks]:
    """Two rows of one frame are its two hands."""
    if not table.clock or not (parts or table.clock.name == FRAME_NUMBERS):
        return table, found
    starts = np.diff(table.clock.ticks, prepend=np.nan) != 0
    for name in table.facts.keys() - parts:
        starts |= changes_in(table.others[name])
    frame, slot = np.cumsum(starts) - 1, (~starts).astype(int)
    if starts.all() or np.bincount(frame).max() > 2:
        return table, found
    for name in parts:
        side = as_text(table.others[name]).str.contains("(?i)^(l|1)").fill_null(False).to_numpy().astype(int)
        if len(np.unique(2 * frame + side)) == len(frame):
            slot = side
    hands = np.full((2, frame[-1] + 1, *found.hands[0].shape[1:]), np.nan)
    hands[slot, frame] = found.hands[0]
    body = None if found.body is None else found.body[starts]
    return table.only(np.flatnonzero(starts)), Landmarks(list(hands), body)


def _in_fractions(table: Table, found: Landmarks, given: Given, report: Report) -> Landmarks:
    parts = [np.where(absent(points)[:, None, None], np.nan, points) for points in found.parts]
    hands = parts[: len(found.hands)]
    if any((np.abs(hand[..., :2]) > FRACTIONS).any() for hand in hands):
        if not given.picture:
            raise HandsayError(f"{table.path} gives landmarks in pixels: give the picture's size, as --picture 640x480")
        for points in parts:
            points[..., :2] /= given.picture
            if (np.abs(points[..., 2:]) > FRACTIONS).any():  # depth is on the width's scale
                points[..., 2:] /= given.picture[0]
    wrists = np.concatenate([hand[:, 0, :2] for hand in hands])
    if (wrists == 0).any() and not np.nan_to_num(wrists).any():
        report.assumed(
            table.path, "the landmarks are measured from the wrist, so they show no place or path of the hand"
        )
    return Landmarks(hands, None if found.body is None else parts[-1])


def _channels(found: Landmarks) -> tuple[list[str], Floats]:
    names = [
        f"{CAMERA}.hand{slot}_{axis}{point}"
        for slot, hand in enumerate(found.hands)
        for point in range(POINTS)
        for axis in "xyz"[: hand.shape[2]]
    ]
    if found.body is not None:
        names += BODY_CHANNELS
    return names, np.hstack([part.reshape(len(part), -1) for part in found.parts])
