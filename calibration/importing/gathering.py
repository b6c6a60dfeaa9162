"""Reads the files of an import, and puts together those that make one recording."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.importing.files import files_in
from calibration.importing.indexes import indexed, labelled
from calibration.importing.interpreting import log_of
from calibration.importing.log import Clock, Given, Log, NotALog
from calibration.importing.readers.arrays import Frame, table_of_frames, takes_among
from calibration.importing.reading import read_file
from calibration.importing.report import Report
from calibration.importing.sensors import joined, recordings_among
from device.camera.formats import is_video
from device.data.channels import CAMERA, source_of
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.messages import counted, some
from device.data.takes import Take
from device.protocols.text import unnamed

Progress = Callable[[Collection[Path]], Iterable[Path]]
Watch = Callable[[Sequence[Path]], AbstractContextManager[Callable[[Path], Frames]]]  # from videos to their readings
Contents = dict[Path, Log | list[Take]]

SIDE_FILE = re.compile("(?i)calib|config|settings|summary|stats|meta_?data|scaler")


def gathered(
    sources: Sequence[Path],
    given: Given,
    outputs: Collection[Path],
    progress: Progress,
    watch: Watch | None,
    report: Report,
) -> tuple[Contents, list[str]]:
    """Returns what each file holds, and a message for each file that could not be read."""
    named, problems = set(sources), list[str]()
    files = indexed(files_in(sources, outputs, report), named, report)
    contents: Contents = {}
    frames: dict[Path, Frame] = {}
    strays: dict[Path, NotALog] = {}
    with watch(list(filter(is_video, files))) if watch else nullcontext() as readings:
        for path in progress(files):
            with noting(path, problems):
                try:
                    content = (
                        _log_of_video(path, readings(path), report)
                        if readings and is_video(path)
                        else read_file(path, given, report)
                    )
                except NotALog as error:
                    if path in named or files[path]:
                        raise
                    strays[path] = error
                    continue
                if isinstance(content, Frame):
                    frames[path] = content
                elif files[path] and isinstance(content, Log):
                    contents[path] = labelled(content, files[path])
                else:
                    contents[path] = content
    for path, parts in takes_among(frames):
        with noting(path, problems):
            try:
                contents[path] = log_of(
                    table_of_frames(path, [frames.pop(part) for part in parts], given), given, report
                )
            except NotALog as error:
                strays[path] = error
    for path, sensors in list(recordings_among(_written(contents))):
        logs = {sensor: log for sensor, part in sensors.items() if isinstance(log := contents.pop(part), Log)}
        with noting(path, problems):
            contents[path] = joined(path, logs, report)
    for path, stray in strays.items():
        report.dropped(path, "files that are not logs")
        if not contents:
            problems.append(str(stray))
    for path in _unlike_the_others(_written(contents)):
        if path not in named:
            report.dropped(path, "files whose columns are unlike all the others'; name one to import it")
            del contents[path]
    contents |= _sharing_names(_without_file_classes(_written(contents), report), report)
    return _with_hands(contents, problems, report), problems


@contextmanager
def noting(path: Path, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except HandsayError as error:
        problems.append(str(error) if str(path) in str(error) else f"{path}: {error}")
    except OSError as error:
        problems.append(f"{path}: {error.strerror}")


def _written(contents: Contents) -> dict[Path, Log]:
    return {path: each for path, each in contents.items() if isinstance(each, Log) and not is_video(path)}


def _unlike_the_others(logs: dict[Path, Log]) -> list[Path]:
    """Files such as a calibration or a summary, whose columns are unlike those that the other files share."""
    kinds = Counter(log.channels for log in logs.values())
    usual = {channels for channels, count in kinds.items() if count > 1}
    usual = usual or {log.channels for path, log in logs.items() if not SIDE_FILE.search(path.stem)}

    def is_like(own: tuple[str, ...], other: tuple[str, ...]) -> bool:
        if own == unnamed(len(own)) or other == unnamed(len(other)):
            return len(own) == len(other)
        return not set(own).isdisjoint(other)

    return [path for path, log in logs.items() if usual and not any(is_like(log.channels, each) for each in usual)]


def _without_file_classes(logs: dict[Path, Log], report: Report) -> dict[Path, Log]:
    """Drops an unnamed first or last column that is constant in each file but differs between them: a class."""
    nameless = [log for log in logs.values() if log.channels == unnamed(len(log.channels)) and len(log.channels) > 2]
    for place, word in (0, "first"), (-1, "last"):
        numbers = {float(log.values[0, place]) for log in nameless}
        if (
            len(numbers) > 1
            and all(map(float.is_integer, numbers))
            and not any(np.ptp(log.values[:, place]) for log in nameless)
        ):
            for log in nameless:
                report.assumed(log.path, f"the {word} column numbers the file's class, and is no sensor")
                values = np.delete(log.values, place, axis=1)
                marks = [(0, {"heading": f"{log.values[0, place]:g}"}), *log.marks]
                logs[log.path] = replace(log, channels=log.channels[:-1], values=values, marks=marks)
            break
    return logs


def _sharing_names(logs: dict[Path, Log], report: Report) -> dict[Path, Log]:
    """A capture that missed the glove's header line borrows its channel names from the other files."""
    named = {log.channels for log in logs.values() if log.channels != unnamed(len(log.channels))}
    shared = {}
    for path, log in logs.items():
        alike = [channels for channels in named if len(channels) == len(log.channels)]
        if log.channels not in named and len(alike) == 1:
            report.assumed(path, "unnamed values are the channels that the other files name")
            log = replace(log, channels=alike[0])
        shown = 4 if source_of(log.channels[0]) == CAMERA else 16
        report.understood(path, f"{counted(len(log.channels), 'channel')}: {some(log.channels, shown)}")
        shared[path] = log
    return shared


def _log_of_video(path: Path, frames: Frames, report: Report) -> Log:
    report.understood(path, "a video, of which only the tracker's readings are kept")
    report.understood(path, f"{counted(len(frames.channels), 'channel')}: {some(frames.channels, 4)}")
    if 0 < np.mean(~np.isnan(frames.of_hands().values).all(axis=1)) < 0.5:
        report.assumed(path, "it is of use, though a hand was found in under half of its pictures")
    return Log(path, frames.channels, frames.values, Clock("seconds", frames.times), [])


def _with_hands(contents: Contents, problems: list[str], report: Report) -> Contents:
    logs = (each for each in contents.values() if isinstance(each, Log) and source_of(each.channels[0]) == CAMERA)
    handless = [log.path for log in logs if not Frames(log.channels, np.zeros(len(log.values)), log.values).has_hands]
    if len(handless) == len(contents):
        problems += [f"no hand was found in {path}" for path in handless]
    for path in handless:
        report.dropped(path, f"{'videos' if is_video(path) else 'files'} in which no hand was found")
        del contents[path]
    return contents
