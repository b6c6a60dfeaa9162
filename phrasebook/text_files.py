"""Reads the files that people type or save, within a limit of size. Every text format comes this way."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from phrasebook import PhrasebookError

MAX_GZIP_RATIO = 200  # sensor tables shrink up to about 20 times
ALWAYS_UNZIPPED_BYTES = 50_000_000


def read_text(path: Path, max_bytes: int) -> str:
    return "\n".join(read_lines(path, max_bytes))


def read_lines(path: Path, max_bytes: int) -> list[str]:
    """The lines of a text file, gzipped or not."""
    return lines_in(path, read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    size = path.stat().st_size
    with path.open("rb") as file:
        zipped = file.peek(2)[:2] == b"\x1f\x8b"
        limit = min(max_bytes, max(ALWAYS_UNZIPPED_BYTES, MAX_GZIP_RATIO * size)) if zipped else max_bytes
        try:
            data = b"" if size > limit else (gzip.GzipFile(fileobj=file) if zipped else file).read(limit + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise PhrasebookError(f"{path} is a damaged gzip file ({error})") from None
    if max(size, len(data)) > limit:
        raise PhrasebookError(f"{path} is too large: it holds over {limit:,} bytes")
    if data.startswith(b"PK\x03\x04"):
        raise PhrasebookError(f"{path} is a workbook or a zip file: save it as CSV")
    return data


def lines_in(path: Path, data: bytes) -> list[str]:
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    text = min(readings, key=lambda each: each.encoding != "utf_8", default=None)  # no file is UTF-8 by chance
    if text is None:
        raise PhrasebookError(f"{path} is not a text file: save it as CSV or plain text, in UTF-8")
    return str(text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
