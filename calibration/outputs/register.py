"""Which command wrote each output and each kept copy. It holds paths and digests, and none of their contents.

Errors are ignored here. Without the register, no copy is known to be safe to replace, so more copies are kept.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import astuple, dataclass
from os import fsdecode
from pathlib import Path
from typing import Any

from calibration.profile import home
from device.data.durable import make_folder

SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    path BLOB PRIMARY KEY, command TEXT NOT NULL, profile TEXT NOT NULL, digest BLOB NOT NULL, copy_of BLOB);
PRAGMA user_version = 1;
"""


@dataclass(frozen=True)
class Origin:
    command: str
    profile: str
    digest: bytes  # of the file as it was written


@dataclass(frozen=True)
class KeptCopy:
    path: Path
    of: Path
    origin: Origin  # empty, if handsay did not write it


UNKNOWN = Origin("", "", b"")
CONDEMNED = "(condemned)"  # in a command's place


def digest_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def origin_of(path: Path) -> Origin:
    rows = _query("SELECT command, profile, digest FROM files WHERE path = ?", [bytes(path)])
    return Origin(*rows[0]) if rows else UNKNOWN


def register(path: Path, origin: Origin, copy_of: Path | None = None) -> None:
    _query("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", [bytes(path), *astuple(origin), copy_of and bytes(copy_of)])


def condemn(path: Path) -> None:
    """Marks a file that holds withdrawn data, so that no copy is kept when it is replaced, unless it was edited."""
    if (origin := origin_of(path.resolve())).digest == digest_of(path):
        register(path.resolve(), Origin(CONDEMNED, origin.profile, origin.digest))


def is_condemned(path: Path) -> bool:
    return (origin := origin_of(path.resolve())).command == CONDEMNED and origin.digest == digest_of(path)


def forget(path: Path) -> None:
    """Leaves no trace of that file's name here, not even in the database's free space."""
    _query("DELETE FROM files WHERE ? IN (path, copy_of)", [bytes(path.resolve())])
    _query("VACUUM", [])


def kept_copies(of: Path | None = None) -> list[KeptCopy]:
    """Those that still exist, of that output or of all."""
    query = "SELECT path, copy_of, command, profile, digest FROM files WHERE copy_of = coalesce(?, copy_of)"
    rows = _query(query, [of and bytes(of)])
    copies = (KeptCopy(Path(fsdecode(path)), Path(fsdecode(output)), Origin(*origin)) for path, output, *origin in rows)
    return [copy for copy in copies if copy.path.is_file()]


def _query(query: str, values: Sequence[object]) -> list[Any]:
    with suppress(sqlite3.Error, OSError):
        make_folder(home())
        with closing(sqlite3.connect(home() / "outputs.sqlite")) as database, database:
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                database.executescript(SCHEMA)
            return database.execute(query, values).fetchall()
    return []
