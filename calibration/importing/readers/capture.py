"""Serial captures: the lines that a glove sent, among its banners and noise."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

from calibration.exchange.numbers import MAX_READING
from calibration.importing.clocks import seconds_of_day
from calibration.importing.facts import is_comment
from calibration.importing.headings import Line, marks_between
from calibration.importing.log import Clock, Given, NotALog, readings_of
from calibration.importing.readers.line_labels import label_pattern
from calibration.importing.report import Report
from calibration.importing.table import Table
from device.data.errors import HandsayError
from device.data.frames import Floats
from device.data.text_files import lines_in
from device.protocols.decoder import Battery, Discarded, Sample
from device.protocols.lines import MAX_LINE_BYTES
from device.protocols.text import LINES_TO_LOCK, TextDecoder
from device.protocols.text_cycles import Cycles
from device.protocols.text_shapes import parse_line, words_between

# What the serial monitors of Arduino, PlatformIO and minicom put before each line.
STAMP = r"^\[?(?:\d{4}-\d\d-\d\d[ T])?(\d\d?:\d\d:\d\d(?:\.\d+)?)(?:\]|\s*-?>|\s)\s*"
PLAIN_VALUE = r"(-?[0-9]{1,14}(?:\.[0-9]{1,20})?)"
LINES_SAMPLED = 200
LINES_FOR_BULK = 30
LINES_TO_FIND_CYCLE = 500


def read_capture(path: Path, data: bytes, given: Given, report: Report) -> Table:
    """The live decoder judges and names the lines. Those that differ from a usual one only in their numbers are
    then read in bulk, which is ten times quicker."""
    raw = data.removeprefix(b"\xef\xbb\xbf").splitlines()
    texts = pl.Series([line.decode(errors="replace") for line in raw], dtype=pl.String)
    stamps = texts.str.extract(STAMP)
    if stamps.count() > len(texts) / 4:
        texts = texts.str.replace(STAMP, "")
        raw = [text.encode() for text in texts]
    others = {}
    if pattern := label_pattern(texts):
        report.assumed(path, "the word among each line's values is its label; if not, give --label-from or --label")
        others["label"], texts = texts.str.extract(pattern), texts.str.replace(pattern, "")
        raw = [text.encode() for text in texts]
    if gathered := _gathered(texts):
        report.understood(path, "each sample is spread over several lines")
        texts, lacking = gathered
        report.dropped_lines(path, "samples that lack a line", lacking)
        raw = [text.encode() for text in texts]
    usual = _usual_line(path, texts)
    decoder, reminder = TextDecoder(given.layout), f"{usual}\n".encode()
    match [each for each in decoder.feed(reminder * LINES_TO_LOCK) if not isinstance(each, Battery)][:1]:
        case [Discarded(reason)]:
            raise HandsayError(f"{path}: {reason}")
        case [Sample(channels)] if channels:
            pass
        case _:
            raise _no_samples(path)

    names = decoder.names
    sent = _in_bulk(usual, texts, len(names))
    good = ~np.isnan(sent[:, 0])
    between, damaged, chatter = list[tuple[int, str]](), list[int](), list[int]()
    for row in np.flatnonzero(~good).tolist():
        text, results = texts[row], decoder.feed(raw[row] + b"\n")
        if results and isinstance(results[0], Sample) and (parsed := parse_line(text)):
            sent[row], good[row] = parsed[1], True
            continue
        if is_comment(text) and "\N{REPLACEMENT CHARACTER}" in text:  # a recorder wrote it, and not in UTF-8
            with suppress(HandsayError):
                text = lines_in(path, raw[row])[0]
        if not gathered or text:
            between.append((row, text))
        if not is_comment(text) and text.strip(" \t,;\x1a"):
            (damaged if any(isinstance(each, Discarded) for each in results) else chatter).append(row + 1)
            decoder.feed(reminder)  # so that it never adopts another shape
    _, readings = readings_of(names, sent, given.layout)
    wild = good & (np.abs(readings) > MAX_READING).any(axis=1)
    rows = np.flatnonzero(good & ~wild)
    if len(rows) < 2:
        raise _no_samples(path)

    report.understood(path, "lines from a glove")
    follows = np.searchsorted(rows, [row for row, _ in between]).tolist()
    lines = [Line(row + 1, follow, text) for (row, text), follow in zip(between, follows, strict=True)]
    others = {name: column.gather(rows) for name, column in others.items()}
    marks, used = marks_between(path, lines, len(rows), bool(others), report)
    report.dropped_lines(path, "damaged lines", sorted({*damaged, *(np.flatnonzero(wild) + 1).tolist()} - used))
    report.dropped_lines(path, "lines that are not samples", [line for line in chatter if line not in used])
    clock = None if stamps.gather(rows).has_nulls() else Clock("seconds", seconds_of_day(stamps.gather(rows)))
    return Table(path, names, sent[rows], others, {name: name for name in others}, clock, marks)


def _gathered(texts: pl.Series) -> tuple[pl.Series, list[int]] | None:
    """Joins samples that take several lines, each on its last line. Also returns where a line was lost."""
    cycles, lines, lacking = Cycles(), list[str](), list[int]()
    if not any(cycles.feed(text[:MAX_LINE_BYTES]) for text in texts.head(LINES_TO_FIND_CYCLE)):
        return None
    cycles.rewind()
    for number, text in enumerate(texts, start=1):
        if gathered := cycles.feed(text[:MAX_LINE_BYTES]):
            lacking += [number] * gathered.lost
            text = gathered.samples[-1] if gathered.samples else ""
        lines.append(text if is_comment(text) or any(map(str.isdigit, text)) else "")
    return pl.Series(lines, dtype=pl.String), lacking


def _usual_line(path: Path, texts: pl.Series) -> str:
    """A line of the commonest shape. A fixed stride could fall in step with a status line, so it takes pairs."""
    starts = np.linspace(0, len(texts), min(len(texts), LINES_SAMPLED // 2), endpoint=False, dtype=int)
    shapes: Counter[tuple[str, ...]] = Counter()
    examples = {}
    for text in texts.gather(np.union1d(starts, np.minimum(starts + 1, len(texts) - 1))):
        if len(text) <= MAX_LINE_BYTES and (parsed := parse_line(text)) and len(parsed[1]) > 1:
            shapes[parsed[0].key] += len(parsed[1])
            examples[parsed[0].key] = text
    if not shapes:
        raise _no_samples(path)
    return examples[shapes.most_common(1)[0][0]]


def _in_bulk(usual: str, texts: pl.Series, count: int) -> Floats:
    """(lines, count), with NaN on the lines that are left to the decoder."""
    between = words_between(usual, parsed[1]) if (parsed := parse_line(usual)) else None
    if not between or len(texts) < LINES_FOR_BULK:
        return np.full((len(texts), count), np.nan)
    literals = (r"[ \t]+".join(map(pl.escape_regex, words)) for words in between)
    groups = texts.str.extract_groups(rf"^[ \t]*{PLAIN_VALUE.join(literals)}[ \t]*$")
    return groups.struct.unnest().cast(pl.Float64).to_numpy(order="c", writable=True)


def _no_samples(path: Path) -> NotALog:
    return NotALog(f"{path} holds no samples: no lines of two or more numbers repeat in it")
