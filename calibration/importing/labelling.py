"""Which of a take's possible labels is its own: the user's, the file's, or that of the file's name."""

from collections.abc import Sequence
from pathlib import Path

from calibration.importing.labels import Label, label_of, spelled
from calibration.importing.log import Facts, Given, Log
from calibration.importing.names import labels_by_name, labels_of_videos, word_in
from calibration.importing.report import Report
from calibration.importing.words import FILLER, is_worded
from device.camera.formats import is_video
from device.data.errors import HandsayError
from device.data.takes import NOT_SIGNING, glosses

UNKNOWN = "the signs are unknown, so it cannot train a model; give --label"


def labels_from_paths(logs: Sequence[Log], given: Given, report: Report) -> dict[Path, str]:
    """A label from the file's name or folder, for each log that needs one."""
    if given.label is not None:
        return {}
    written = [log for log in logs if not is_video(log.path)]
    videos = [log.path for log in logs if is_video(log.path) and (given.label_from or not _tells(log, "label"))]
    return _of_logs(written, given, report) | _of_videos(videos, given, report)


def label_of_take(path: Path, facts: Facts, named: str | None, given: Given, report: Report) -> Label:
    written = given.label if given.label is not None else named
    if given.spelled and is_video(path):
        return spelled(facts.get("label", "") if written is None else written)
    if written is None and "signs" in facts:
        return Label(glosses(facts["signs"]))
    if written is None:
        written = facts.get("label", facts.get("class", facts.get("heading", "")))
        report.understood(path, "labels from the file itself")
    label = label_of(written)
    if label.signs == (NOT_SIGNING,) != glosses(written):
        report.assumed(path, f"{written} means {NOT_SIGNING}")
    return label


def _tells(log: Log, *facts: str) -> bool:
    return any(not said.keys().isdisjoint(facts) for _, said in log.marks)


def _of_logs(logs: list[Log], given: Given, report: Report) -> dict[Path, str]:
    silent = [log for log in logs if given.label_from or not _tells(log, "label", "signs")]
    if not silent:
        return {}
    source, labels = labels_by_name([log.path for log in logs], given.label_from)
    named = {log.path: label for log, label in zip(logs, labels, strict=True)}
    if not given.label_from:
        guessed = [log.path for log in silent if _tells(log, "class")]
        if len({label for path in guessed if is_worded(label := named[path]) and not FILLER.fullmatch(label)}) > 1:
            advice = f"choose with --label-column or --label-from {source}"
            raise HandsayError(
                f"the labels of {guessed[0]} and others could be their {source}s or a column of numbers: {advice}"
            )
        silent = [log for log in silent if not _tells(log, "class") and (named[log.path] or not _tells(log, "heading"))]
    for log in silent:
        if not named[log.path]:
            report.assumed(log.path, UNKNOWN)
        elif not given.label_from:
            report.assumed(log.path, f"the {source} is the label; if not, give --label-from, --label-column or --label")
    return {log.path: named[log.path] for log in silent}


def _of_videos(paths: list[Path], given: Given, report: Report) -> dict[Path, str]:
    if given.spelled:  # any word may be spelled, even one that would be a filler in a log's name
        found = {path: ("name", word_in(path, given.label_from or "name")) for path in paths}
    else:
        found = labels_of_videos(paths, given.label_from)
    for path, (source, label) in found.items():
        if not label:
            report.assumed(path, UNKNOWN)
        elif not (given.label_from or given.spelled):
            report.assumed(path, f"the {source} is the label; if not, give --label-from, --label or --spelled")
    return {path: label for path, (_, label) in found.items()}
