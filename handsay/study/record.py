"""One participant's record: events, sensor frames and pictures on one clock, in a SQLite file that only grows."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any

from calibration.corpus.packing import packed, unpacked
from calibration.profile import Profile
from device.data.errors import HandsayError
from device.data.frames import Frames
from handsay.study.plan import NAME

VERSION = 1
TABLES = {
    "events": "time REAL NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL",
    "frames": "turn INTEGER NOT NULL, channels TEXT NOT NULL, times BLOB NOT NULL, readings BLOB NOT NULL",
    "pictures": "time REAL NOT NULL, camera TEXT NOT NULL, jpeg BLOB NOT NULL",
}
STATEMENTS = [
    *(f"CREATE TABLE IF NOT EXISTS {name} ({columns})" for name, columns in TABLES.items()),
    "CREATE INDEX IF NOT EXISTS pictures_in_time ON pictures (camera, time)",
    "CREATE INDEX IF NOT EXISTS frames_by_turn ON frames (turn)",
    *(
        f"CREATE TRIGGER IF NOT EXISTS no_{verb}_of_{name} BEFORE {verb} ON {name}"
        " BEGIN SELECT RAISE(ABORT, 'the record is append-only'); END"
        for name in TABLES
        for verb in ("update", "delete")
    ),
]
SCHEMA = f"BEGIN IMMEDIATE; {'; '.join(STATEMENTS)}; PRAGMA user_version = {VERSION}; COMMIT;"
EVENTS_REFUSED = (
    "SELECT 1 FROM events WHERE kind = 'consent'"
    " AND json_extract(data, '$.kind') = 'events' AND NOT json_extract(data, '$.given')"
)
MAX_LAG_SECONDS = 1.0  # between a reading and its reaching the loop
CAMERAS = ("hat", "face")


@dataclass(frozen=True)
class Event:
    time: float  # seconds on the participant's clock, which runs on over their sittings
    kind: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Picture:
    time: float
    camera: str  # one of CAMERAS
    jpeg: bytes


Entry = Event | Picture | tuple[int, Frames]


@dataclass(frozen=True)
class Record:
    """All of a participant's data in a study lies in `folder`. Any thread may call any method."""

    folder: Path

    @classmethod
    def of(cls, profile: Profile, study: str, participant: str) -> "Record":
        if not NAME.fullmatch(participant):
            raise HandsayError(
                f"{participant!r} cannot be a pseudonym: use up to 40 letters, digits and dashes, as in P07"
            )
        return cls(profile.studies / study / participant)

    @classmethod
    def all_of(cls, profile: Profile, study: str) -> list["Record"]:
        return [cls(path.parent) for path in sorted((profile.studies / study).glob("*/record.sqlite"))]

    @property
    def participant(self) -> str:
        return self.folder.name

    def append(self, *entries: Entry) -> None:
        """Writes all of the entries to disk, or none. Frames are given with their turn's number."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._transaction(create=True) as database:
            for entry in entries:
                match entry:
                    case Event(time, kind, data):
                        database.execute("INSERT INTO events VALUES (?, ?, ?)", (time, kind, json.dumps(data)))
                    case Picture(time, camera, jpeg):
                        database.execute("INSERT INTO pictures VALUES (?, ?, ?)", (time, camera, jpeg))
                    case turn, frames:
                        database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", (turn, *packed(frames)))

    def events(self) -> list[Event]:
        """In the order in which they were written."""
        rows = self._rows("SELECT time, kind, data FROM events ORDER BY rowid")
        details = json.loads(f"[{','.join(data for _, _, data in rows)}]")  # one call is much quicker than one a row
        return [Event(time, kind, data) for (time, kind, _), data in zip(rows, details, strict=True)]

    def frames(self, turn: int, start: float = 0.0, stop: float = inf) -> Frames | None:
        return self.frames_of_turns({turn: (start, stop)}).get(turn)

    def frames_of_turns(self, signing_times: Mapping[int, tuple[float, float]]) -> dict[int, Frames]:
        """In early records, two sittings can share a turn number. The start and stop then tell which is meant."""
        query, found = "SELECT channels, times, readings FROM frames WHERE turn = ? ORDER BY rowid", {}
        with self._transaction() as database:
            may_be_shared = bool(database.execute(EVENTS_REFUSED).fetchall())
            for turn, (start, stop) in signing_times.items():
                candidates = [unpacked(*row) for row in database.execute(query, [turn])]
                for frames in candidates:
                    in_time = start - MAX_LAG_SECONDS < frames.times[0] and frames.times[-1] < stop + MAX_LAG_SECONDS
                    if in_time or not (may_be_shared or len(candidates) > 1):
                        found[turn] = frames
        return found

    def last_turn(self) -> int:
        """A sitting without consent to events leaves only readings, so both are looked at."""
        turns = "SELECT max(turn) FROM frames UNION ALL SELECT max(json_extract(data, '$.turn')) FROM events"
        return max(turn or 0 for (turn,) in self._rows(turns))

    def pictures(self, camera: str, start: float = 0.0, end: float = inf) -> Iterator[Picture]:
        with self._transaction() as database:
            query = "SELECT time, camera, jpeg FROM pictures WHERE camera = ? AND time BETWEEN ? AND ? ORDER BY time"
            yield from (Picture(*row) for row in database.execute(query, (camera, start, end)))

    def end_time(self) -> float:
        latest = self._rows("SELECT max(time) FROM events UNION ALL SELECT max(time) FROM pictures")
        newest = self._rows("SELECT channels, times, readings FROM frames ORDER BY rowid DESC LIMIT 1")
        return max([*(time or 0.0 for (time,) in latest), *(float(unpacked(*row).times[-1]) for row in newest)])

    def _rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        path = self.folder / "record.sqlite"
        try:
            with closing(sqlite3.connect(path if create or path.exists() else ":memory:", 30)) as database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise HandsayError(f"{path} is from a newer handsay: upgrade to open it")
                if version == 0:
                    database.executescript(SCHEMA)
                with database:
                    yield database
        except sqlite3.Error as error:
            raise HandsayError(f"cannot use the record {path}: {error}") from None
