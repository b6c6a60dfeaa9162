"""A wearer's own takes, in SQLite. Frames are kept raw, and a take is on disk once `add` returns."""

import hashlib
import json
import shutil
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from calibration import CalibrationError
from calibration.corpus.packing import packed, unpacked
from calibration.durable import make_folder
from device.takes import POSE_PREFIX, Take, glosses, is_simulated

VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS takes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, signer TEXT NOT NULL, session TEXT NOT NULL,
    hand TEXT NOT NULL, signs TEXT NOT NULL, seconds REAL NOT NULL, frame_count INTEGER NOT NULL,
    added_at REAL NOT NULL, digest BLOB NOT NULL UNIQUE, deleted INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS frames (
    take INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
    channels TEXT NOT NULL, times BLOB NOT NULL, readings BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS relabelled (
    digest BLOB PRIMARY KEY, take INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE);
PRAGMA user_version = {VERSION};
COMMIT;
"""
# A commit is the removal of the journal. Only EXTRA syncs that, and on macOS only fullfsync reaches the disk.
SETTINGS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
WAIT_SECONDS = 60  # for another process to finish
NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")  # a quota, or a limit on file size, shows as the second


@dataclass(frozen=True)
class Record:
    """A take without its frames."""

    id: int
    name: str
    signer: str
    session: str  # the take's calibration is the poses of this signer and session
    hand: str
    signs: str
    seconds: float
    frame_count: int
    added_at: float  # Unix time

    @property
    def simulated(self) -> bool:
        return is_simulated(self.signer)

    @property
    def is_pose(self) -> bool:
        return self.name.startswith(POSE_PREFIX) or self.signs.startswith(POSE_PREFIX)


class TakeStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, takes: Iterable[Take]) -> list[int]:
        """Store all of them or none, and return the ids of those that were not there already."""
        added = []
        with self._change(create=True) as database:
            for take in takes:
                frames, signs = take.frames, " ".join(take.signs)
                channels, times, readings = packed(frames)
                digest = _digest(signs, times, readings)
                if database.execute("SELECT 1 FROM relabelled WHERE digest = ?", [digest]).fetchone():
                    continue
                facts = take.name, take.signer, take.session, take.hand, signs, frames.seconds, len(frames)
                cursor = database.execute(
                    "INSERT INTO takes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT (digest) DO NOTHING",
                    (*facts, time.time(), digest),
                )
                if cursor.rowcount and cursor.lastrowid:
                    added.append(cursor.lastrowid)
                    row = cursor.lastrowid, channels, times, readings
                    database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", row)
        return added

    def records(self, deleted: bool = False) -> list[Record]:
        columns = ", ".join(Record.__annotations__)
        with self._connection() as database:
            rows = database.execute(f"SELECT {columns} FROM takes WHERE deleted = ? ORDER BY id", [deleted])
            return [Record(*row) for row in rows]

    def takes(self, ids: Sequence[int] | None = None) -> dict[int, Take]:
        """By id, oldest first. Deleted takes are left out."""
        chosen = "" if ids is None else "AND id IN (SELECT value FROM json_each(:ids))"
        with self._connection() as database:
            rows = database.execute(
                "SELECT id, name, channels, times, readings, signs, signer, session, hand"
                f" FROM takes JOIN frames ON take = id WHERE NOT deleted {chosen} ORDER BY id",
                {"ids": json.dumps(ids)},
            )
            return {
                id: Take(name, unpacked(channels, times, readings), glosses(signs), *wearer)
                for id, name, channels, times, readings, signs, *wearer in rows
            }

    def label_counts(self) -> Counter[tuple[str, ...]]:
        """How many takes have each label, poses and unlabelled takes aside."""
        with self._connection() as database:
            rows = database.execute("SELECT signs, count(*) FROM takes WHERE NOT deleted GROUP BY signs")
            return Counter(
                {glosses(signs): count for signs, count in rows if signs and not signs.startswith(POSE_PREFIX)}
            )

    def relabel(self, id: int, signs: Sequence[str]) -> None:
        """`add` goes on knowing the take by every label that it has had."""
        label = " ".join(signs)
        with self._change() as database:
            if not (frames := database.execute("SELECT times, readings FROM frames WHERE take = ?", [id]).fetchone()):
                raise CalibrationError(f"there is no take {id}")
            database.execute("UPDATE takes SET signs = ? WHERE id = ?", [label, id])
            database.execute("INSERT OR IGNORE INTO relabelled VALUES (?, ?)", [_digest(label, *frames), id])

    def delete(self, ids: Iterable[int]) -> None:
        """They are only marked, so that a slip loses nothing."""
        with self._change() as database:
            database.executemany("UPDATE takes SET deleted = 1 WHERE id = ?", [(id,) for id in ids])

    def undelete(self, ids: Iterable[int]) -> None:
        with self._change() as database:
            database.executemany("UPDATE takes SET deleted = 0 WHERE id = ?", [(id,) for id in ids])

    def purge(self) -> int:
        """Overwrite the deleted takes in the file, and return how many there were."""
        with self._change() as database:
            count = database.execute("DELETE FROM takes WHERE deleted").rowcount
        self._shrink()
        return count

    def erase(self, ids: Iterable[int]) -> None:
        """Overwrite just these takes in the file, whether or not they are marked as deleted."""
        with self._change() as database:
            database.executemany("DELETE FROM takes WHERE id = ?", [(id,) for id in ids])
        self._shrink()

    def _shrink(self) -> None:
        """What was erased is zeros by now. Shrinking the file needs room for a copy, and can wait for the next time."""
        with self._connection() as database, suppress(sqlite3.OperationalError):
            database.execute("VACUUM")

    @contextmanager
    def _change(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        with self._connection(create) as database, database:
            database.execute("BEGIN IMMEDIATE")  # a reader that turns writer is refused, not made to wait
            yield database

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        """Reading a store that does not exist leaves no file behind."""
        if create:
            make_folder(self.path.parent)
        target = self.path if create or self.path.exists() else ":memory:"
        try:
            with closing(sqlite3.connect(target, WAIT_SECONDS, isolation_level=None)) as database:
                database.executescript(SETTINGS)
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise CalibrationError(f"{self.path} is from a newer handsay: upgrade to open it")
                if version < VERSION:
                    database.executescript(SCHEMA)
                yield database
        except sqlite3.Error as error:
            raise explained(error, self.path) from None


def explained(error: sqlite3.Error, path: Path) -> CalibrationError:
    name = getattr(error, "sqlite_errorname", "")
    if name in NO_ROOM or (name == "SQLITE_CANTOPEN" and _is_full(path.parent)):
        return CalibrationError(
            f"the disk is full, or takes no more writes, so nothing was added to or changed in {path}."
            " What it held is safe: free some space and try again"
        )
    if name.startswith("SQLITE_BUSY"):
        return CalibrationError(f"another program is keeping {path} busy: try again when it has finished")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return CalibrationError(f"{path} is damaged ({error}): bring a backup back with `handsay restore`")
    return CalibrationError(f"cannot use {path}: {error}")


def _is_full(folder: Path) -> bool:
    return folder.is_dir() and not shutil.disk_usage(folder).free


def _digest(signs: str, times: bytes, readings: bytes) -> bytes:
    return hashlib.sha256(signs.encode() + times + readings).digest()
