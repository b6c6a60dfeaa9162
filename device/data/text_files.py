"""Reads the files that people type or save, within a limit of size. Every text format comes this way."""

import codecs
import gzip
import io
import tomllib
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer
import numpy as np

from device.data.errors import HandsayError

MAX_LINES = 20_000_000
MAX_PIPED_BYTES = 300_000_000  # a pipe does not say how long it is, so this much is held before it is refused
MAX_GZIP_RATIO = 200  # sensor tables shrink up to about 20 times
MAX_GZIP_LINES_PER_BYTE = 10  # a real row never shrinks to less than a few bytes
ALWAYS_UNZIPPED_BYTES, ALWAYS_UNZIPPED_LINES = 50_000_000, 1_000_000
MAX_TOML_DOTS = 300  # in a line: tomllib's time and memory grow with the square of a dotted key's length
CHUNK_BYTES, BLOCK_BYTES = 1 << 20, 8 << 20
GZIP_MARK, ZIP_MARK, PARQUET_MARK = b"\x1f\x8b", b"PK\x03\x04", b"PAR1"


def read_toml(path: Path, max_bytes: int) -> dict[str, Any]:
    """The file's settings, with their keys in lower case. Raises ValueError if it is not TOML."""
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
    return joined(read_chunks(path, max_bytes, max_lines))


def joined(chunks: Iterable[bytes]) -> bytes:
    """Unlike bytes.join, it never holds them twice."""
    data = io.BytesIO()
    data.writelines(chunks)
    return data.getvalue()


def read_chunks(path: Path, max_bytes: int, max_lines: int = MAX_LINES) -> Iterator[bytes]:
    """A file's contents, unzipped if need be. It stops with an error as soon as a limit is passed."""
    if path.stat().st_size > max_bytes:
        raise _too_large(path, max_bytes, "bytes")
    with path.open("rb") as opened:
        file: BinaryIO = opened
        if not path.is_file():  # a pipe, in which there is no going back
            file = io.BytesIO(joined(_within(path, opened, lambda: (min(max_bytes, MAX_PIPED_BYTES), max_lines))))
        mark = file.read(len(ZIP_MARK))
        file.seek(0)
        if mark == ZIP_MARK:
            raise HandsayError(f"{path} is a workbook or a zip file: save it as CSV, or unpack it")
        if mark.startswith(GZIP_MARK):
            yield from _unzipped(path, file, max_bytes, max_lines)
        else:
            yield from _within(path, file, lambda: (max_bytes, max_lines))


def is_parquet(path: Path) -> bool:
    return begins_with(path, PARQUET_MARK)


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


def blocks_of_lines(path: Path, data: bytes) -> Iterator[list[str]]:
    """The lines that `lines_in` gives, a few megabytes at a time. UTF-16 cannot be cut at a byte, and comes whole."""
    start, is_utf_16 = 0, data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    while not is_utf_16 and (end := data.find(b"\n", start + BLOCK_BYTES) + 1):
        yield lines_in(path, data[start:end])[:-1]
        start = end
    yield lines_in(path, data[start:])


def _in_lower_case(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.lower(): _in_lower_case(each) for key, each in value.items()}
    return list(map(_in_lower_case, value)) if isinstance(value, list) else value


def _unzipped(path: Path, zipped: BinaryIO, max_bytes: int, max_lines: int) -> Iterator[bytes]:
    def limits() -> tuple[int, int]:
        """The limits grow with the bytes read so far, so that even a large bomb is stopped near its start."""
        return (
            min(max_bytes, max(ALWAYS_UNZIPPED_BYTES, MAX_GZIP_RATIO * zipped.tell())),
            min(max_lines, max(ALWAYS_UNZIPPED_LINES, MAX_GZIP_LINES_PER_BYTE * zipped.tell())),
        )

    # The last four bytes of a gzip file give its unzipped size. In one that was cut short, they may say anything.
    zipped.seek(max(0, zipped.seek(0, io.SEEK_END) - 4))
    if max_bytes < int.from_bytes(zipped.read(), "little") <= MAX_GZIP_RATIO * zipped.tell():
        raise HandsayError(f"{path} is too large, or was cut short: it claims over {max_bytes:,} bytes once unzipped")
    zipped.seek(0)
    try:
        yield from _within(path, gzip.GzipFile(fileobj=zipped), limits)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HandsayError(f"{path} is a damaged gzip file ({error})") from None
    except HandsayError as error:
        raise HandsayError(f"{error} once unzipped, the limit for a gzip file of its kind and size") from None


def _within(path: Path, file: BinaryIO | gzip.GzipFile, limits: Callable[[], tuple[int, int]]) -> Iterator[bytes]:
    size = lines = 0
    while chunk := file.read(CHUNK_BYTES):
        size, lines = size + len(chunk), lines + _line_ends(chunk)
        for count, limit, unit in zip((size, lines), limits(), ("bytes", "lines"), strict=True):
            if count > limit:
                raise _too_large(path, limit, unit)
        yield chunk


def _line_ends(chunk: bytes) -> int:
    """NumPy counts them five times as fast as bytes.count does."""
    codes = np.frombuffer(chunk, np.uint8)
    return int(max((np.count_nonzero(codes == end) for end in b"\n\r" if end in chunk), default=0))


def _too_large(path: Path, limit: int, unit: str) -> HandsayError:
    return HandsayError(f"{path} is too large: it holds over {limit:,} {unit}")
