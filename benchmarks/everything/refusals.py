"""How long the real command takes to refuse an input past each limit of docs/formats.md.

A fault that can lie anywhere in a file is put at its end. Inputs that are only skipped are not here.
"""

import gzip
import io
import struct
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks._timing import show
from benchmarks.everything.inputs import Inputs
from calibration.profile import Profile
from tests.support.commands import COMMAND

TABLE, LOG, BOOK = "recognize {}", "import {} --out refused.csv", "book check {}"
GRAMMAR, MODEL, BACKUP = (
    "recognize few.csv --grammar {}",
    "recognize few.csv --model {}",
    "restore {} --profile refused",
)
GLOVE, SOUND = "import few.csv --out refused.csv --glove-settings {}", "run --headless --captions {}"
MILLION, ROWS_A_TAKE = 1_000_000, 100
Maker = Callable[[Path], object]


class Case(NamedTuple):
    name: str
    command: str
    make: Maker
    complaint: str  # a part of the message, so that a refusal for some other reason does not count
    stored_as: str = ""  # in the profile, for a file that no command is given


def sparse(size: int, start: bytes = b"", end: bytes = b"") -> Maker:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            file.write(start)
            file.truncate(size)
            file.seek(size)
            file.write(end)

    return make


def holding(content: Callable[[], bytes], gzipped: bool = False) -> Maker:
    return lambda path: path.write_bytes(gzip.compress(content(), 1) if gzipped else content())


def text(start: str, pieces: Iterable[str], end: str = "") -> Maker:
    return lambda path: path.write_text(start + "".join(pieces) + end)


def table(rows: int, rows_a_take: int = ROWS_A_TAKE, last_take_rows: int = 0, channels: int = 12) -> pl.DataFrame:
    row = np.arange(rows)
    take = np.minimum(row, rows - last_take_rows) // rows_a_take
    readings = np.random.default_rng(0).integers(0, 1024, (channels, rows), np.int16)
    return pl.DataFrame(
        {"take": take, "time": (row - take * rows_a_take) / 50, **dict(zip("abcdefghijkl", readings, strict=False))}
    )


@cache
def overlong() -> pl.DataFrame:
    return table(MILLION, last_take_rows=31_000)


def as_csv(frame: Callable[[], pl.DataFrame], gzipped: bool = False) -> Maker:
    return holding(lambda: frame().write_csv().encode(), gzipped)


def many_takes() -> pl.DataFrame:
    return table(5 * 200_010, rows_a_take=5)


def many_lines(gzipped: bool = False) -> Maker:
    """Short rows, so that 20 million of them are 330 MB. Its takes are within their limits."""

    def make(path: Path) -> None:
        rows = table(MILLION // 10, channels=1).with_columns(time=pl.col("time") % 1).write_csv(include_header=False)
        header, block = (
            gzip.compress(each.encode(), 1) if gzipped else each.encode() for each in ("take,time,a\n", rows)
        )
        with path.open("wb") as file:
            file.writelines([header, *[block] * 201])

    return make


def large_gzip(path: Path) -> None:
    """Only its start and its end are those of a real one, and nothing between them is read."""
    sparse(600 * MILLION, gzip.compress(b"take,time,a\n"), struct.pack("<I", 2100 * MILLION))(path)


def parquet(frame: Callable[[], pl.DataFrame]) -> Maker:
    return lambda path: frame().write_parquet(path)


def zeros(rows: int, columns: int) -> pl.DataFrame:
    column = pl.zeros(rows, pl.Int8, eager=True)
    return pl.DataFrame(dict.fromkeys(["take", "time", *map(str, range(columns - 2))], column))


def zipped(names: Iterable[str], content: bytes = b"", method: int = zipfile.ZIP_STORED) -> Maker:
    def make(path: Path) -> None:
        with zipfile.ZipFile(path, "w", method, compresslevel=1) as archive:
            for name in names:
                archive.writestr(name, content)

    return make


def large_array(path: Path) -> None:
    np.lib.format.write_array_header_1_0(
        header := io.BytesIO(), {"descr": "|u1", "fortran_order": False, "shape": (26 * MILLION, 10)}
    )
    sparse(261 * MILLION, header.getvalue())(path)


def long_description(path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, description=np.zeros(21 * MILLION, np.uint8))


def cases() -> list[Case]:
    wide = ",".join(["take", "time", *map(str, range(2000))]) + "\n"
    doubling = (f"<{level}> = <{level + 1}> <{level + 1}>;" for level in range(30))
    slow_wav = b"RIFF\0\0\0\0WAVEfmt " + struct.pack("<IHHIIHH", 16, 1, 1, 4000, 8000, 2, 16)
    return [
        Case("table of over 2 GB", TABLE, sparse(2001 * MILLION), "2,000,000,000 bytes"),
        Case("  gzipped", TABLE, large_gzip, "2,000,000,000 bytes"),
        Case("table of over 20 million lines", TABLE, many_lines(), "20,000,000 lines"),
        Case("  gzipped", TABLE, many_lines(gzipped=True), "20,000,000 lines"),
        Case("over 200,000 takes, in a million rows", TABLE, as_csv(many_takes), "200,000 takes"),
        Case("  gzipped", TABLE, as_csv(many_takes, gzipped=True), "200,000 takes"),
        Case("  as Parquet", TABLE, parquet(many_takes), "200,000 takes"),
        Case("  as a log", LOG, as_csv(lambda: many_takes().rename({"take": "trial"})), "200,000 takes"),
        Case("a take of over 600 s, last of a million rows", TABLE, as_csv(overlong), "limit of 600 s"),
        Case("  gzipped", TABLE, as_csv(overlong, gzipped=True), "limit of 600 s"),
        Case("  as Parquet", TABLE, parquet(overlong), "limit of 600 s"),
        Case("  by import", LOG, as_csv(overlong), "limit of 600 s"),
        Case("over 2,000 columns, in 40 MB", TABLE, text("", [wide] * 4500), "2,000"),
        Case("  gzipped", TABLE, holding(lambda: wide.encode() * 4500, gzipped=True), "2,000"),
        Case("a header line of over 200,000 characters, in 100 MB", TABLE, text("", ["x" * 100 * MILLION]), "200,000"),
        Case("Parquet of over 20 million rows", TABLE, parquet(lambda: zeros(21 * MILLION, 3)), "too large"),
        Case("Parquet of over 2,000 columns", TABLE, parquet(lambda: zeros(1000, 2001)), "too large"),
        Case("Parquet of over 250 million cells", TABLE, parquet(lambda: zeros(MILLION, 251)), "too large"),
        Case(".npy of over 250 million numbers", LOG, large_array, "too large"),
        Case("over 300 MB from a device", TABLE, lambda path: path.symlink_to("/dev/zero"), "300,000,000 bytes"),
        Case("gzip of over 200 times its size", TABLE, holding(lambda: bytes(200 * MILLION), True), "once unzipped"),
        Case("gzip of over 10 lines a byte", TABLE, holding(lambda: b"\n" * 40 * MILLION, True), "once unzipped"),
        Case("phrasebook of over 20 MB", BOOK, sparse(21 * MILLION), "20,000,000 bytes"),
        Case("  of over 2 million lines", BOOK, text("text,signs", ["\n" * 3 * MILLION]), "2,000,000 lines"),
        Case("  of over 2,000 columns", BOOK, text("text,signs,", [wide] * 1000), "2,000"),
        Case("  of over 100,000 rows", BOOK, text("text,signs\n", (f"{n},A\n" for n in range(500_000))), "too large"),
        Case(
            "  of over 100,000 ways, from shorthand",
            BOOK,
            text("text,signs\n", (f"{n},[A] [B] C{n}\n" for n in range(26_000))),
            "too large",
        ),
        Case("  of over 200 mistakes", BOOK, text("text,signs\n", ["Hi,[\n"] * 90_000), "200 more"),
        Case("phrase of over 1,000 ways", BOOK, text("text,signs\n", (f"Hi,S{n}\n" for n in range(1001))), "too large"),
        Case("  of over 200 ways in a row", BOOK, text("text,signs\nHi,", (f"[S{n}] " for n in range(39))), "200"),
        Case("  of over 300 characters", BOOK, text("text,signs\n", ["a" * 100_000], ",A"), "300 characters"),
        Case("  of over 40 signs", BOOK, text("text,signs\nHi,", ["A "] * 50_000), "40"),
        Case("JSGF of over 1 MB", GRAMMAR, sparse(MILLION + 1), "1,000,000 bytes"),
        Case(
            "  nested over 100 deep",
            GRAMMAR,
            text("public <a> = ", ["[" * 100_000, "ME", "]" * 100_000], ";"),
            "nested",
        ),
        Case("  of over 300,000 links", GRAMMAR, text("public ", doubling, "<30> = ME;"), "300,000 links"),
        Case("  with a name of over 1,000 characters", GRAMMAR, text("public <", ["a" * 900_000], "> = ME;"), "syntax"),
        Case(
            "model of over 20 times its size",
            MODEL,
            zipped("abcd", bytes(50 * MILLION), zipfile.ZIP_DEFLATED),
            "too large",
        ),
        Case("  with an index of over 1 MB", MODEL, zipped(f"{n:01000}" for n in range(2000)), "too many files"),
        Case("  with a description of over 20 MB", MODEL, long_description, "description is over"),
        Case("backup of over 50,000 files", BACKUP, zipped(map(str, range(50_001))), "50,000 files"),
        Case("  with an index of over 16 MB", BACKUP, zipped(f"{n:01000}" for n in range(17_000)), "too many files"),
        Case(
            "  of over 200 times its size",
            BACKUP,
            zipped("abcd", bytes(50 * MILLION), zipfile.ZIP_DEFLATED),
            "200 times",
        ),
        Case("settings.json of over 2 MB", "me", sparse(3 * MILLION), "2,000,000 bytes", "settings.json"),
        Case("transcript of over 20 MB", "notes", sparse(21 * MILLION), "20,000,000 bytes", "notes/9.jsonl"),
        Case("  of over 200,000 lines", "notes", text("", ["\n" * MILLION]), "200,000 lines", "notes/9.jsonl"),
        Case("glove settings of over 100 kB", GLOVE, sparse(MILLION), "100,000 bytes"),
        Case("  with a baud rate of over 100 million", GLOVE, text("baud = ", ["9" * 10]), "baud"),
        Case("  with a scale of over 10^15", GLOVE, text("[scale]\na = ", ["1e16"]), "scale"),
        Case("recipe of over 100 kB", "train --recipe {}", sparse(MILLION), "100,000 bytes"),
        Case("study file of over 200 kB", "study list {}", sparse(MILLION), "200,000 bytes"),
        Case("  with over 300 dots in a line", "study list {}", text("", ["a."] * 90_000, "a = 1"), "300 dots"),
        Case("WAV file of over 200 MB", SOUND, sparse(201 * MILLION), "200 MB"),
        Case("  of under 8,000 samples a second", SOUND, sparse(MILLION, slow_wav), "samples a second"),
    ]


def measure(inputs: Inputs) -> None:
    """`inputs` must have a model in its profile, and few.csv."""
    print("  refusing (target: 1 s)")
    for case in cases():
        profile = Profile.named("oversized") if case.stored_as else inputs.profile
        path = profile.folder / case.stored_as if case.stored_as else inputs.folder / "oversized"
        path.parent.mkdir(parents=True, exist_ok=True)
        case.make(path)
        arguments = [*COMMAND, "--profile", profile.name, *(word.format(path) for word in case.command.split())]
        start = time.perf_counter()
        done = subprocess.run(arguments, input="", capture_output=True, text=True, cwd=inputs.folder)
        took = time.perf_counter() - start
        path.unlink()
        assert done.returncode and case.complaint in done.stdout + done.stderr, f"{case.name}: {done.stderr[-500:]}"
        show(f"  {case.name}", took, "s")
