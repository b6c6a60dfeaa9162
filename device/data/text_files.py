"""Reads the files that people type or save, within a limit of size. Every text format comes this way."""

import gzip
import io
import tomllib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from device.data.errors import HandsayError

MAX_LINES = 20_000_000
MAX_PIPED_BYTES = 300_000_000  # a pipe does not say how long it is, so this much is held before it is refused
MAX_GZIP_RATIO = 200  # sensor tables shrink up to about 20 times
MAX_GZIP_LINES_PER_BYTE = 10  # and a row to a few bytes
ALWAYS_UNZIPPED_BYTES, ALWAYS_UNZIPPED_LINES = 50_000_000, 1_000_000
MAX_TOML_DOTS = 300  # in a line: tomllib's time and memory grow with the square of a dotted key's length
CHUNK_BYTES = 1 << 20


def read_toml(path: Path, max_bytes: int) -> dict[str, Any]:
    """With its keys in lower case. Raises ValueError if it is not TOML."""
    lines = read_lines(path, max_bytes)
    if any(line.count(".") > MAX_TOML_DOTS for line in lines):
        raise ValueError(f"a line has over {MAX_TOML_DOTS} dots: break it up")
    try:
        return _in_lower_case(tomllib.loads("\n".join(lines)))
    except RecursionError:
        raise ValueError("its brackets are nested too deep") from None


def read_text(path: Path, max_bytes: int) -> str:
    return "\n".join(read_lines(path, max_bytes))


def read_lines(path: Path, max_bytes: int, max_lines: int = MAX_LINES) -> list[str]:
    """The lines of a text file, gzipped or not."""
    return lines_in(path, read_bytes(path, max_bytes, max_lines))


def read_bytes(path: Path, max_bytes: int, max_lines: int = MAX_LINES) -> bytes:
    limit = max_bytes if path.is_file() else min(max_bytes, MAX_PIPED_BYTES)
    if path.stat().st_size > limit:
        raise _too_large(path, limit, "bytes")
    with path.open("rb") as file:
        data = _gathered(path, file, lambda: (limit, max_lines))
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(path, io.BytesIO(data), max_bytes, max_lines)
    if data.startswith(b"PK\x03\x04"):
        raise HandsayError(f"{path} is a workbook or a zip file: save it as CSV, or unpack it")
    return data


def check_size(path: Path, max_bytes: int) -> None:
    """For a regular file that may be huge: none of it is kept."""
    if path.stat().st_size > max_bytes:
        raise _too_large(path, max_bytes, "bytes")
    lines = 0
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(CHUNK_BYTES):
            if (lines := lines + _line_ends(chunk)) > MAX_LINES:
                raise _too_large(path, MAX_LINES, "lines")


def is_parquet(path: Path) -> bool:
    return begins_with(path, b"PAR1")


def begins_with(path: Path, mark: bytes) -> bool:
    """A pipe is not looked into, since that would use up its start."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(mark)) == mark


def lines_in(path: Path, data: bytes) -> list[str]:
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    text = min(readings, key=lambda each: each.encoding != "utf_8", default=None)  # no file is UTF-8 by chance
    if text is None:
        raise HandsayError(f"{path} is not a text file: save it as CSV or plain text, in UTF-8")
    return str(text).replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _in_lower_case(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.lower(): _in_lower_case(each) for key, each in value.items()}
    return list(map(_in_lower_case, value)) if isinstance(value, list) else value


def _unzipped(path: Path, zipped: io.BytesIO, max_bytes: int, max_lines: int) -> bytes:
    def limits() -> tuple[int, int]:
        """They grow with what has been unzipped, so that even a large bomb is stopped near its start."""
        return (
            min(max_bytes, max(ALWAYS_UNZIPPED_BYTES, MAX_GZIP_RATIO * zipped.tell())),
            min(max_lines, max(ALWAYS_UNZIPPED_LINES, MAX_GZIP_LINES_PER_BYTE * zipped.tell())),
        )

    try:
        return _gathered(path, gzip.GzipFile(fileobj=zipped), limits)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HandsayError(f"{path} is a damaged gzip file ({error})") from None
    except HandsayError as error:
        raise HandsayError(f"{error} once unzipped, the limit for a gzip file of its kind and size") from None


def _gathered(path: Path, file: io.BufferedIOBase, limits: Callable[[], tuple[int, int]]) -> bytes:
    data, lines = io.BytesIO(), 0
    while chunk := file.read(CHUNK_BYTES):
        data.write(chunk)
        lines += _line_ends(chunk)
        for count, limit, unit in zip((data.tell(), lines), limits(), ("bytes", "lines"), strict=True):
            if count > limit:
                raise _too_large(path, limit, unit)
    return data.getvalue()


def _line_ends(chunk: bytes) -> int:
    """NumPy counts them five times as fast as bytes do."""
    codes = np.frombuffer(chunk, np.uint8)
    return int(max((np.count_nonzero(codes == end) for end in b"\n\r" if end in chunk), default=0))


def _too_large(path: Path, limit: int, unit: str) -> HandsayError:
    return HandsayError(f"{path} is too large: it holds over {limit:,} {unit}")
