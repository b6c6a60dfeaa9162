"""A wearer's own takes, in SQLite. Frames are kept raw, and a take is on disk once `add` returns."""

import hashlib
import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from calibration import CalibrationError
from device.frames import Frames
from device.takes import POSE_PREFIX, Take, glosses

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
PRAGMA user_version = {VERSION};
COMMIT;
"""
FLOAT = "<f8"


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


class TakeStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, takes: Iterable[Take]) -> list[int]:
        """Store all of them or none, and return the ids of those that were not there already."""
        added = []
        with self._transaction(create=True) as database:
            for take in takes:
                frames, signs = take.frames, " ".join(take.signs)
                times, readings = frames.times.astype(FLOAT).tobytes(), frames.values.astype(FLOAT).tobytes()
                digest = hashlib.sha256(signs.encode() + times + readings).digest()
                facts = take.name, take.signer, take.session, take.hand, signs, frames.seconds, len(frames)
                cursor = database.execute(
                    "INSERT OR IGNORE INTO takes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
                    (*facts, time.time(), digest),
                )
                if cursor.rowcount and cursor.lastrowid:
                    added.append(cursor.lastrowid)
                    row = cursor.lastrowid, json.dumps(frames.channels), times, readings
                    database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", row)
        return added

    def records(self, deleted: bool = False) -> list[Record]:
        columns = ", ".join(Record.__annotations__)
        with self._transaction() as database:
            rows = database.execute(f"SELECT {columns} FROM takes WHERE deleted = ? ORDER BY id", [deleted])
            return [Record(*row) for row in rows]

    def takes(self, ids: Sequence[int] | None = None) -> dict[int, Take]:
        """By id, oldest first. Deleted takes are left out."""
        chosen = "" if ids is None else "AND id IN (SELECT value FROM json_each(:ids))"
        with self._transaction() as database:
            rows = database.execute(
                "SELECT id, name, channels, times, readings, signs, signer, session, hand"
                f" FROM takes JOIN frames ON take = id WHERE NOT deleted {chosen} ORDER BY id",
                {"ids": json.dumps(ids)},
            )
            return {
                id: Take(name, _frames(channels, times, readings), glosses(signs), *wearer)
                for id, name, channels, times, readings, signs, *wearer in rows
            }

    def label_counts(self) -> Counter[tuple[str, ...]]:
        """How many takes have each label, poses and unlabelled takes aside."""
        with self._transaction() as database:
            rows = database.execute("SELECT signs, count(*) FROM takes WHERE NOT deleted GROUP BY signs")
            return Counter(
                {glosses(signs): count for signs, count in rows if signs and not signs.startswith(POSE_PREFIX)}
            )

    def delete(self, ids: Iterable[int]) -> None:
        """They are only marked, so that a slip loses nothing."""
        with self._transaction() as database:
            database.executemany("UPDATE takes SET deleted = 1 WHERE id = ?", [(id,) for id in ids])

    @contextmanager
    def _transaction(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        """Reading a store that does not exist leaves no file behind."""
        if create:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path if create or self.path.exists() else ":memory:", 30)) as database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise CalibrationError(f"{self.path} is from a newer handsay: upgrade to open it")
                if version == 0:
                    database.executescript(SCHEMA)
                with database:
                    yield database
        except sqlite3.Error as error:
            raise CalibrationError(f"cannot use the store of takes, {self.path}: {error}") from None


def _frames(channels: str, times: bytes, readings: bytes) -> Frames:
    names = tuple(json.loads(channels))
    return Frames(names, np.frombuffer(times, FLOAT), np.frombuffer(readings, FLOAT).reshape(-1, len(names)))
