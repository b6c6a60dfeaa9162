"""A wearer's own takes, in SQLite. Frames are kept raw."""

import hashlib
import json
import sqlite3
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from calibration.corpus.database import reading, shrink, writing
from calibration.corpus.packing import packed, unpacked
from device.data.takes import POSE_PREFIX, Take, glosses, is_simulated

LIVE, DELETED, UNDONE = range(3)  # an undone take is listed as deleted, but may be added again
_IS_DELETED = "(:deleted IS NULL OR :deleted = (deleted > 0))"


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
    deleted: int = LIVE

    @property
    def undone(self) -> bool:
        return self.deleted == UNDONE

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
        """Adds all the takes or none, without a step in the history. Returns the ids of those that were new."""
        with writing(self.path) as database:
            return insert_takes(database, takes)

    def records(self, deleted: bool | None = False) -> list[Record]:
        """Oldest first. With `deleted=None`, both the live takes and the deleted ones."""
        query = f"SELECT {', '.join(Record.__annotations__)} FROM takes WHERE {_IS_DELETED} ORDER BY id"
        with reading(self.path) as database:
            return [Record(*row) for row in database.execute(query, {"deleted": deleted})]

    def takes(self, ids: Sequence[int] | None = None, deleted: bool | None = False) -> dict[int, Take]:
        """By id, oldest first."""
        chosen = "" if ids is None else "AND id IN (SELECT value FROM json_each(:ids))"
        with reading(self.path) as database:
            rows = database.execute(
                "SELECT id, name, channels, times, readings, signs, signer, session, hand"
                f" FROM takes JOIN frames ON take = id WHERE {_IS_DELETED} {chosen} ORDER BY id",
                {"ids": json.dumps(ids), "deleted": deleted},
            )
            return {
                id: Take(name, unpacked(channels, times, readings), glosses(signs), *wearer)
                for id, name, channels, times, readings, signs, *wearer in rows
            }

    def label_counts(self) -> Counter[tuple[str, ...]]:
        """How many takes have each label, poses and unlabelled takes aside."""
        with reading(self.path) as database:
            rows = database.execute("SELECT signs, count(*) FROM takes WHERE NOT deleted GROUP BY signs")
            return Counter(
                {glosses(signs): count for signs, count in rows if signs and not signs.startswith(POSE_PREFIX)}
            )

    def erase(self, ids: Collection[int]) -> None:
        """Overwrite these takes in the file, and with them all that the history holds of them."""
        if ids:
            with writing(self.path) as database:
                database.executemany("DELETE FROM takes WHERE id = ?", [(id,) for id in ids])
            shrink(self.path)


def insert_takes(database: sqlite3.Connection, takes: Iterable[Take]) -> list[int]:
    """Returns the new ids. A take is skipped if one with its readings has, or once had, its label."""
    added = []
    for take in takes:
        frames, signs = take.frames, " ".join(take.signs)
        channels, times, readings = packed(frames)
        digest = labelled_digest(signs, times, readings)
        if database.execute("SELECT 1 FROM relabelled WHERE digest = ?", [digest]).fetchone():
            continue
        database.execute("DELETE FROM takes WHERE digest = ? AND deleted = ?", [digest, UNDONE])
        facts = take.name, take.signer, take.session, take.hand, signs, frames.seconds, len(frames)
        cursor = database.execute(
            "INSERT INTO takes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (digest) DO NOTHING",
            (*facts, time.time(), digest, LIVE),
        )
        if cursor.rowcount and cursor.lastrowid:
            added.append(cursor.lastrowid)
            database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", (cursor.lastrowid, channels, times, readings))
    return added


def labelled_digest(signs: str, times: bytes, readings: bytes) -> bytes:
    return hashlib.sha256(signs.encode() + times + readings).digest()
