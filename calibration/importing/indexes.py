"""Side files that label other files: Edge Impulse's info.labels, and tables such as Google's train.csv."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from calibration.exchange.sizing import MAX_BYTES
from calibration.importing.facts import fact_named
from calibration.importing.log import LABEL_FACTS, Facts, Log, Marks
from calibration.importing.report import Report
from device.data.errors import HandsayError
from device.data.spreadsheet import find_sheet
from device.data.text_files import read_lines, read_text

USUAL_NAMES = ("info.labels", "train.csv", "supplemental_metadata.csv", "labels.csv", "metadata.csv")
LEVELS_ABOVE = 3
FILE_COLUMN = re.compile(r'(^|[,;|\t])[" ]*(path|(file|video)([ _]?(path|name))?)[" ]*([,;|\t]|$)')
MOST_COLUMNS, HEADER_BYTES = 16, 1000
SPELLED_COLUMNS = {"file_id", "sequence_id", "phrase"}  # of Google's fingerspelling set


@dataclass(frozen=True)
class Entry:
    facts: Facts  # with a take, they are of that take alone
    rows: tuple[int, int] | None = None  # or of these rows


class _Span(msgspec.Struct, rename="camel"):
    label: str
    start_index: int
    end_index: int  # the last row, not the one after it


class _Label(msgspec.Struct):
    label: str = ""
    labels: list[_Span] = []


class _Sample(msgspec.Struct):
    path: str
    label: _Label = msgspec.field(default_factory=_Label)


class _Samples(msgspec.Struct):
    files: list[_Sample]


def indexed(paths: Sequence[Path], named: Collection[Path], report: Report) -> dict[Path, list[Entry]]:
    """The files to read, each with what an index says of it. Naming an index adds the files that it lists."""
    files: dict[Path, list[Entry]] = {path: [] for path in paths}
    by_place = {os.path.abspath(path): path for path in paths}  # noqa: PTH100, as pathlib is slow for so many
    by_name = defaultdict(list)
    for path in paths:
        for name in {path.name, path.stem}:
            by_name[name].append(path)
    above = {
        folder
        for parent in {path.parent for path in paths}
        for folder in (parent.absolute() / "_").parents[:LEVELS_ABOVE]
    }
    near = [path for folder in sorted(above) for name in USUAL_NAMES if str(path := folder / name) not in by_place]
    for index in [*near, *paths]:
        if not (listed := _listed(index)):
            continue
        found = {}
        for name, entries in listed.items():
            place = os.path.abspath(index.parent / name)  # noqa: PTH100
            namesakes = by_name.get(name, ())
            if meant := by_place.get(place) or (namesakes[0] if len(namesakes) == 1 else None):
                found[meant] = entries
            elif index in named and Path(place).is_file():
                found[index.parent / name] = entries
        if index in named and not found:
            raise HandsayError(
                f"{index} lists other files, such as {next(iter(listed))[:80]}, and none of them is there"
            )
        if index in files:
            del files[index]
            report.dropped(
                index, "files that an index lists, and that are absent or not logs", len(listed) - len(found)
            )
        for path in found:
            report.understood(path, f"labels from {index.name}")
        files |= found
    return files


def labelled(log: Log, entries: list[Entry]) -> Log:
    """The log with its index's labels, which overrule the log's own."""
    takes = {entry.facts["take"]: entry.facts for entry in entries if "take" in entry.facts}
    numbered = [(row, facts["take"]) for row, facts in log.marks if "take" in facts]
    marks: Marks = []
    if takes and any(take in takes for _, take in numbered):
        marks = [(row, takes.get(take, {"label": "", "signs": ""})) for row, take in numbered]
    elif any(entry.rows for entry in entries):
        spans = sorted((entry.rows, dict(entry.facts)) for entry in entries if entry.rows and entry.rows[0] >= 0)
        marks = [(0, {"label": ""}), *((end, {"label": ""}) for (_, end), _ in spans)]
        marks += [(first, facts) for (first, _), facts in spans]
    elif len({(entry.facts.get("label"), entry.facts.get("signs")) for entry in entries}) > 1:
        raise HandsayError(f"{log.path} has several labels in its index, and no column of takes to tell them apart")
    elif entries:
        marks = [(0, entries[0].facts)]
    told = {fact for _, facts in marks for fact in facts} - {"take"}
    told |= {"label", "signs", "class"} if told & LABEL_FACTS else set()
    own = [(row, {fact: text for fact, text in facts.items() if fact not in told}) for row, facts in log.marks]
    return replace(log, marks=[*own, *marks])


def _listed(path: Path) -> dict[str, list[Entry]]:
    listed = defaultdict(list)
    if path.suffix.lower() in (".labels", ".csv", ".tsv") and path.is_file():
        for name, entry in _in_json(path) if path.suffix == ".labels" else _in_table(path):
            listed[name.replace("\\", "/").replace("\0", "")].append(entry)
    return listed


def _in_json(path: Path) -> Iterator[tuple[str, Entry]]:
    try:
        samples = msgspec.json.decode(read_text(path, MAX_BYTES), type=_Samples).files
    except (msgspec.DecodeError, RecursionError) as error:
        raise HandsayError(f"{path} is not a list of labels as Edge Impulse writes it ({error})") from None
    for sample in samples:
        for span in sample.label.labels:
            yield sample.path, Entry({"label": span.label}, (span.start_index, span.end_index + 1))
        if not sample.label.labels:
            yield sample.path, Entry({"label": sample.label.label})


def _in_table(path: Path) -> Iterator[tuple[str, Entry]]:
    """The entries of an index table: a few columns that name a file and its label, and a row a file or take."""
    columns = _header_of(path)
    where = next((name for name in columns if FILE_COLUMN.fullmatch(name)), None)
    facts = {fact: name for name in reversed(columns) if (fact := fact_named(name))}
    facts |= {"take": "sequence_id"} if "sequence_id" in columns else {}
    if not where or not facts.keys() & LABEL_FACTS or len(columns) > MOST_COLUMNS:
        return
    rows = [row for _, row in find_sheet(path, read_lines(path, MAX_BYTES), [where]).rows()]
    if 2 * len({(row[where], row[facts.get("take", where)]) for row in rows}) <= len(rows):  # it is a log itself
        return
    for row in rows:
        said = {fact: re.sub(r"^(\d+)\.0$", r"\1", row[name]) for fact, name in facts.items()}
        if SPELLED_COLUMNS.issubset(columns):
            said["signs"] = " ".join("".join(said.pop("label").split()))
        yield row[where], Entry(said)


def _header_of(path: Path) -> list[str]:
    """The first line to name a column of files. Every table is looked into, so this is quick and rough."""
    with suppress(OSError), path.open("rb") as file:
        for line in file.read(HEADER_BYTES).replace(b"\0", b"").decode("ascii", "ignore").lower().splitlines():
            if FILE_COLUMN.search(line):
                return [cell.strip('" ') for cell in re.split("[,;|\t]", line)]
    return []
