"""What the lines between a log's rows say of labels, and of where takes end."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from calibration.importing.facts import facts_in, is_comment
from calibration.importing.log import BLOCK, LABEL_FACTS, Marks
from calibration.importing.report import Report

SHORTEST_BLOCK = 4  # rows; lines that come more often only space the rows out
TAKE_NUMBER = r"(take|trial|rep(etition)?|sample|example|recording|run|gesture|sign)\W*\d+(\s*(/|of)\s*\d+)?"
DIVIDER = re.compile(rf"|{TAKE_NUMBER}|(start|begin|end|stop|done|new|next|recording)(ed|ing|ped)?\b.{{0,30}}", re.I)
CLASS_NUMBER = re.compile(r"(?i)(?:gesture|sign)\W*(\d+)")  # or a take's, in a file that is named for its sign
STATUS = re.compile(r"(?i).*\b(ready|calibrat|connect|init|error|warn|fail|wait|boot|batt|sensor|data|log)")
HEADING = re.compile(r"[^\W_][\w'-]*(,? [\w'-]+){0,5}[.?!]?")


class Line(NamedTuple):
    number: int
    row: int  # the one that follows it
    text: str  # empty for a repeated header


def marks_between(
    path: Path, lines: Sequence[Line], count: int, labelled: bool, report: Report
) -> tuple[Marks, set[int]]:
    """Marks for a log of `count` rows, and the numbers of the lines used. `labelled` says it has a label column."""
    worded = [line for line in lines if _bare(line.text)]
    told = _telling(worded, count)
    marks: Marks = [(line.row, facts_in(line.text)) for line in told]
    used = {line.number for line in told}
    rest = [line for line in worded if line.number not in used]
    if not labelled and not any(facts.keys() & LABEL_FACTS for _, facts in marks):
        headings = _headings(rest, count)
        fact = "label" if len({_heading(line).lower() for line in headings}) > 1 else "heading"
        if fact == "label":
            report.assumed(path, "the line above each block of rows is its label; if not, give --label-from or --label")
        marks += [(line.row, {fact: _heading(line)}) for line in headings]
        used |= {line.number for line in headings}
    dividers = [line for line in lines if line.number not in used and DIVIDER.fullmatch(_bare(line.text))]
    if rows := _spaced(sorted({line.row for line in dividers} - {row for row, _ in marks}), count):
        report.assumed(path, "a blank line, a divider or a repeated header ends a take")
        marks += [(row, {BLOCK: ""}) for row in rows]
        classes = ((line.row, CLASS_NUMBER.fullmatch(_bare(line.text))) for line in dividers)
        marks += [(row, {"heading": found[1]}) for row, found in classes if found]
        used |= {line.number for line in dividers}
    unread = [
        line.number for line in rest if line.number not in used and 0 < line.row < count and is_comment(line.text)
    ]
    report.dropped_lines(path, "comments that were not understood", unread)
    return marks, used


def _bare(text: str) -> str:
    return text[:200].strip(' \t,;|"#/*=-_<>[]:~\x1a').removesuffix("...")


def _telling(lines: list[Line], count: int) -> list[Line]:
    """Lines such as `# label=tea`. Those with no comment mark may be a glove's guesses, unless they head blocks."""
    telling = [line for line in lines if (":" in line.text or "=" in line.text) and facts_in(line.text)]
    unmarked = sorted({line.row for line in telling if not is_comment(line.text)})
    heads_blocks = unmarked[:1] == [0] and len(unmarked) * SHORTEST_BLOCK <= count
    return [line for line in telling if heads_blocks or line.row == 0 or is_comment(line.text)]


def _heading(line: Line) -> str:
    return re.sub(rf"(?i)\W*\b{TAKE_NUMBER}\W*|(?<=[^\W\d])[ _#-]+\d+$", "", _bare(line.text))


def _headings(lines: list[Line], count: int) -> list[Line]:
    """Lines of a few words that label the blocks of rows below them. The first block must have one too."""
    for marked in (True, False):
        alike = [line for line in lines if is_comment(line.text) == marked and line.row < count]
        named = [line for line in alike if HEADING.fullmatch(text := _heading(line)) and not STATUS.match(text)]
        last = {line.row: line for line in named if not DIVIDER.fullmatch(_heading(line))}
        if last:  # among other signs, STOP and START are signs too
            last = {line.row: line for line in named if " " not in _heading(line)} | last
        texts = {_heading(line) for line in last.values()}
        plain = len(texts) > 1 and all(re.fullmatch(r"[^\W\d][\w -]{0,30}", text) for text in texts)
        if 0 in last and 2 * len(last) <= count and (marked or plain):
            return sorted(last.values())
    return []


def _spaced(rows: list[int], count: int) -> list[int]:
    if np.median(np.diff([0, *(row for row in rows if 0 < row < count), count])) < SHORTEST_BLOCK:
        return []
    kept = [0]
    for row in rows:
        if kept[-1] + SHORTEST_BLOCK <= row <= count - SHORTEST_BLOCK:
            kept.append(row)
    is_stray = len(kept) == 2 and not 0.35 < kept[1] / count < 0.65  # two takes would be about as long as each other
    return [] if is_stray else kept[1:]
