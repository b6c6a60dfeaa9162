"""A wearer's own takes, in SQLite. Frames are kept raw, and a take is on disk once `add` returns."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from calibration import CalibrationError
from device.frames import Frames
from device.takes import Take, glosses

VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS takes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, signer TEXT NOT NULL, session TEXT NOT NULL,
    hand TEXT NOT NULL, signs TEXT NOT NULL, digest BLOB NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS frames (
    take INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
    channels TEXT NOT NULL, times BLOB NOT NULL, readings BLOB NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""
FLOAT = "<f8"


class TakeStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, takes: Iterable[Take]) -> int:
        """Store all of them or none, and return how many were not there already."""
        added = 0
        with self._transaction() as database:
            for take in takes:
                frames, signs = take.frames, " ".join(take.signs)
                blobs = (
                    json.dumps(frames.channels),
                    frames.times.astype(FLOAT).tobytes(),
                    frames.values.astype(FLOAT).tobytes(),
                )
                digest = hashlib.sha256(signs.encode() + blobs[1] + blobs[2]).digest()
                cursor = database.execute(
                    "INSERT OR IGNORE INTO takes VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                    (take.name, take.signer, take.session, take.hand, signs, digest),
                )
                if cursor.rowcount:
                    database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", (cursor.lastrowid, *blobs))
                    added += 1
        return added

    def takes(self) -> list[Take]:
        if not self.path.exists():
            return []
        with self._transaction() as database:
            rows = database.execute(
                "SELECT name, channels, times, readings, signs, signer, session, hand"
                " FROM takes JOIN frames ON take = id ORDER BY id"
            )
            return [
                Take(name, _frames(channels, times, readings), glosses(signs), *wearer)
                for name, channels, times, readings, signs, *wearer in rows
            ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database:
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
