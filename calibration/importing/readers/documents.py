"""JSON and CBOR, such as Edge Impulse's: a list of frames is a take, and what stands around it tells of it."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from calibration.exchange.sizing import check_take_count
from calibration.importing.facts import facts_in
from calibration.importing.log import LABEL_FACTS, Facts, Given, Marks, NotALog
from calibration.importing.readers.cells import table_of_frame
from calibration.importing.readers.grid import WIDEST_GLOVE
from calibration.importing.report import Report
from calibration.importing.sensors import SENSOR
from calibration.importing.table import Table
from device.data.errors import HandsayError
from device.data.spreadsheet import check_column_count
from device.protocols.text import unnamed
from device.protocols.text_shapes import parse_line

CBOR_MARK, CBOR_LISTS_AND_MAPS = b"\xd9\xd9\xf7", range(0x80, 0xC0)  # the first bytes of each
POINTS_OF_A_PART = (21, 33, 468, 478)
FEWEST_FRAMES = 3  # a list of two may be a frame's two hands
FEWEST_IN_A_COLUMN = 10  # a shorter list of numbers may be a frame's fingers
ITEMS_SAMPLED = 5
NAME_LISTS = ("sensors", "columns", "channels", "axes")
WRAPPERS = ("payload", "data", "values", "frames", "samples", "readings", "landmarks", "sequence", "train", "test")


@dataclass(frozen=True)
class _Series:
    frames: list[Any]
    facts: Facts
    key: str = ""  # the nearest that is not a mere wrapper
    names: tuple[str, ...] = ()


def document_in(lines: list[str]) -> object:
    """The JSON in these lines, or None. JSON lines that a live glove could send are read as a capture instead."""
    first = next((line.strip() for line in lines[:10] if line.strip()), "")
    if not first.startswith(("{", "[")):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads("\n".join(lines))
    with suppress(ValueError, RecursionError):
        record = json.loads(first)
        if isinstance(record, dict) and (
            _facts_of(record) or _holds_series(record) or len(_row_of(record)) > WIDEST_GLOVE
        ):
            return [json.loads(line) for line in lines if line.strip()]
    return None


def cbor_in(path: Path, data: bytes) -> object:
    """A recorder may write several documents end to end, and pad the last."""
    import cbor2

    file = io.BytesIO(data := data.removeprefix(CBOR_MARK))
    try:
        documents = [cbor2.load(file)]
        while file.tell() < len(data) and data[file.tell()] in CBOR_LISTS_AND_MAPS:
            documents.append(cbor2.load(file))
    except (cbor2.CBORError, ValueError, RecursionError, MemoryError) as error:
        raise HandsayError(f"{path} is a damaged CBOR file ({error})") from None
    return documents if len(documents) > 1 else documents[0]


def read_document(path: Path, document: object, given: Given, report: Report) -> Table:
    try:
        found = list(_series_in(document, _Series([], {})))
        check_take_count(path, len(found))
        frames = [_frame_of(path, series) for series in found]
        "".join(text for series in found for text in (series.key, *series.facts.values())).encode()
    except UnicodeError:
        raise HandsayError(f"{path} has text with half of a character's code") from None
    except (RecursionError, TypeError, OverflowError, pl.exceptions.PolarsError):
        raise HandsayError(f"{path} is nested too deep, or its frames are not alike") from None
    if not found:
        raise NotALog(f"{path} holds no samples: it has no list of frames")
    keys, marks = {series.key for series in found}, Marks()
    by_sensor = len(keys) == len(found) > 1 and all(map(SENSOR.fullmatch, keys))
    by_label = len(keys) > 1 and not by_sensor and not any(each.facts.keys() & LABEL_FACTS for each in found)
    if by_label:
        report.assumed(path, "the key above each list of frames is its label; if not, give --label-from or --label")
    for number, (series, row) in enumerate(zip(found, np.cumsum([0, *map(len, frames)]).tolist(), strict=False)):
        if by_sensor:
            frames[number] = frames[number].with_columns(sensor=pl.lit(series.key))
            marks.append((0, series.facts))
        else:
            take = {"take": str(number)} if len(found) > 1 else {}
            marks.append((row, {**series.facts, **take, **({"label": series.key} if by_label else {})}))
    report.understood(path, "lists of frames")
    whole = pl.concat(frames, how="diagonal_relaxed")
    table = table_of_frame(path, whole, given, report)
    if len(table) < len(whole) and len(found) > 1:
        raise HandsayError(f"{path} has frames whose values are not usable numbers")
    return replace(table, marks=marks)


def _series_in(node: object, around: _Series) -> Iterator[_Series]:
    if isinstance(node, dict):
        lists = (node[key] for key in NAME_LISTS if isinstance(node.get(key), list))
        names = tuple(str(each.get("name") if isinstance(each, dict) else each) for each in next(lists, ()))
        facts = {**around.facts, **_facts_of(node)}
        for key in ("meta", "metadata", "info"):
            facts |= _facts_of(node[key]) if isinstance(node.get(key), dict) else {}
        around = replace(around, facts=facts, names=names or around.names)
        if columns := _columns_in(node):
            rows = [list(row) for row in zip(*columns.values(), strict=True)]
            yield replace(around, frames=rows, names=tuple(map(str, columns)))
            return
        for key, inner in node.items():
            yield from _series_in(inner, around if str(key).lower() in WRAPPERS else replace(around, key=str(key)))
    elif isinstance(node, list) and node and isinstance(node[0], dict | list):
        if any(map(_holds_series, _some(node))):
            for inner in node:
                yield from _series_in(inner, around)
        elif len(node) >= FEWEST_FRAMES and any(map(_has_numbers, _some(node))):
            yield replace(around, frames=node)


def _some(items: list[Any]) -> list[Any]:
    return items[:: len(items) // ITEMS_SAMPLED + 1]


def _holds_series(node: object) -> bool:
    if isinstance(node, dict):
        return bool(_columns_in(node)) or any(map(_holds_series, node.values()))
    if not isinstance(node, list) or not node or not isinstance(node[0], dict | list):
        return False
    are_points = len(node) in POINTS_OF_A_PART and (len(node[0]) <= 3 or {"x", "y"} <= set(map(str, node[0])))
    return (len(node) >= FEWEST_FRAMES and not are_points) or any(map(_holds_series, _some(node)))


def _has_numbers(node: object) -> bool:
    if isinstance(node, dict | list):
        return any(map(_has_numbers, node.values() if isinstance(node, dict) else node))
    return isinstance(node, int | float) or (isinstance(node, str) and node.lstrip("-").replace(".", "").isdigit())


def _columns_in(node: dict[Any, Any]) -> dict[Any, list[Any]]:
    """Lists of numbers side by side, as in {"ax": [...], "ay": [...]}. Those of two hands' landmarks are not."""
    lists = {key: each for key, each in node.items() if isinstance(each, list) and len(each) >= FEWEST_IN_A_COLUMN}
    lists = {key: each for key, each in lists.items() if isinstance(each[0], int | float)}
    lengths = set(map(len, lists.values()))
    return lists if len(lists) > 1 and len(lengths) == 1 and not lengths & {21, 42, 63} else {}


def _facts_of(node: dict[Any, Any]) -> Facts:
    plain = (f"{key}={value}" for key, value in node.items() if isinstance(value, str | int | float))
    return {fact: value for pair in plain for fact, value in facts_in(pair).items() if fact != "take"}


def _frame_of(path: Path, series: _Series) -> pl.DataFrame:
    if isinstance(series.frames[0], list):
        with suppress(ValueError, TypeError):
            values = np.array(series.frames, float).reshape(len(series.frames), -1)
            names = series.names if len(set(series.names)) == values.shape[1] else unnamed(values.shape[1])
            return pl.DataFrame(values, list(names), orient="row")
        if not any(isinstance(each, dict | list) for frame in _some(series.frames) for each in frame):
            raise HandsayError(f"{path} has frames that are not all the same count of numbers")
    rows = [_row_of(frame if isinstance(frame, dict) else {"points": frame}) for frame in series.frames]
    names = tuple(dict.fromkeys(name for row in rows for name in row))
    check_column_count(path, len(names))
    return pl.DataFrame([pl.Series(name, [row.get(name) for row in rows], strict=False) for name in names])


def _row_of(record: dict[Any, Any]) -> dict[str, float | str]:
    """One frame's record, with its numbers named as a live glove's would be."""
    parsed = parse_line(json.dumps(record))
    numbers = dict(zip(parsed[0].labels or (), parsed[1], strict=False)) if parsed else {}
    return {**numbers, **{str(key).lower(): value for key, value in record.items() if isinstance(value, str)}}
