"""Picks the reader for a file by what it holds, whatever its name."""

import codecs
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from calibration.exchange.cells import without_totals
from calibration.exchange.parquet import column_names, open_parquet
from calibration.exchange.sizing import read_within_limits
from calibration.exchange.tables import REQUIRED, read_table, takes_in_text
from calibration.importing.facts import fact_named
from calibration.importing.interpreting import log_of
from calibration.importing.landmarks.named import is_of_face
from calibration.importing.log import Given, Log
from calibration.importing.readers import arrays
from calibration.importing.readers.capture import read_capture
from calibration.importing.readers.cells import table_of_frame
from calibration.importing.readers.columns import read_columns
from calibration.importing.readers.documents import cbor_in, document_in, read_document
from calibration.importing.readers.grid import find_grid
from calibration.importing.readers.grt import is_grt, read_grt
from calibration.importing.report import Report
from calibration.importing.table import Table
from device.data.errors import HandsayError
from device.data.spreadsheet import find_sheet
from device.data.takes import Take
from device.data.text_files import PARQUET_MARK, begins_with, is_parquet, lines_in


def read_file(path: Path, given: Given, report: Report) -> Log | list[Take] | arrays.Frame:
    if begins_with(path, arrays.MAGIC):
        array = arrays.read_array(path, given)
        return log_of(array, given, report) if isinstance(array, Table) else array
    if is_parquet(path):
        if _is_takes_table(column_names(path), given):
            report.understood(path, "a takes table")
            return read_table(path)
        with open_parquet(path, unwanted=lambda name: name == "row_id" or is_of_face(name)) as table:
            frame = without_totals(table.collect())
        return log_of(table_of_frame(path, frame, given, report), given, report)
    data = read_within_limits(path, lambda columns: _is_takes_table(columns, given))
    if not data or data.isspace():
        raise HandsayError(f"{path} is empty")
    if data.startswith((arrays.MAGIC, PARQUET_MARK)):
        raise HandsayError(f"{path} must be a plain file, neither gzipped nor piped: it is Parquet or a NumPy array")
    if ".cbor" in map(str.lower, path.suffixes[-2:]):
        return log_of(read_document(path, cbor_in(path, data), given, report), given, report)
    lines: list[str] = []
    with suppress(HandsayError):  # boot noise is not text
        lines = lines_in(path, data)
    if (document := document_in(lines)) is not None:
        return log_of(read_document(path, document, given, report), given, report)
    if is_grt(lines):
        report.understood(path, "a GRT data set")
        frame, examples = read_grt(path, lines)
        return replace(log_of(table_of_frame(path, frame, given, report), given, report), examples=examples)
    if _has_takes_header(path, lines, given):
        report.understood(path, "a takes table")
        del lines
        return takes_in_text(path, data)
    if grid := find_grid(lines, label_by_place=bool(given.label_column)):
        return log_of(read_columns(path, lines, grid, given, report), given, report)
    if given.label_column:
        raise HandsayError(f"{path} has no column {given.label_column} to take labels from")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # PowerShell saves a port's output so
        data = "\n".join(lines).encode()
    del lines
    return log_of(read_capture(path, data, given, report), given, report)


def _has_takes_header(path: Path, lines: list[str], given: Given) -> bool:
    with suppress(HandsayError):
        return _is_takes_table(find_sheet(path, lines, REQUIRED).columns, given)
    return False


def _is_takes_table(columns: list[str], given: Given) -> bool:
    other_labels = given.label_column or ("signs" not in columns and "label" in map(fact_named, columns))
    return set(REQUIRED) <= set(columns) and not other_labels
