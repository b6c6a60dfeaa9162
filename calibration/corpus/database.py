"""The SQLite file of a profile's takes and history. A change is on disk once its transaction has ended."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from device.data.durable import make_folder
from device.data.errors import DamagedFile, HandsayError

VERSION = 2  # the first had no history
TABLES = {
    "takes": """id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, signer TEXT NOT NULL, session TEXT NOT NULL,
        hand TEXT NOT NULL, signs TEXT NOT NULL, seconds REAL NOT NULL, frame_count INTEGER NOT NULL,
        added_at REAL NOT NULL, digest BLOB NOT NULL UNIQUE, deleted INTEGER NOT NULL DEFAULT 0""",
    "frames": """take INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
        channels TEXT NOT NULL, times BLOB NOT NULL, readings BLOB NOT NULL""",
    "relabelled": "digest BLOB PRIMARY KEY, take INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE",
    "actions": """id INTEGER PRIMARY KEY AUTOINCREMENT, command TEXT NOT NULL, made_at REAL NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0, taught TEXT NOT NULL DEFAULT ''""",
    # These two hold what an undo would put back. After the undo, they hold what a redo would put back.
    "take_changes": """take INTEGER REFERENCES takes ON DELETE CASCADE,
        action INTEGER REFERENCES actions ON DELETE CASCADE,
        signs TEXT NOT NULL, deleted INTEGER NOT NULL, alias BLOB, PRIMARY KEY (take, action)""",
    "file_changes": """action INTEGER REFERENCES actions ON DELETE CASCADE, name TEXT NOT NULL,
        other BLOB, expected BLOB, PRIMARY KEY (action, name)""",
    "contents": "digest BLOB PRIMARY KEY, content BLOB NOT NULL",
    "book_files": "path BLOB NOT NULL, exported_at REAL, own_rows BLOB NOT NULL",
    "staged": "folder TEXT NOT NULL",
}
# A commit is the removal of the journal. Only EXTRA syncs that, and on macOS only fullfsync reaches the disk.
SETTINGS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
WAIT_SECONDS = 60  # for another process to finish
NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")  # a quota, or a limit on file size, shows as the second


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that writes nothing, even if the file is older, empty or missing. So it works on a full disk."""
    with _connection(path if path.exists() else ":memory:", path) as database:
        if _version(database, path) < VERSION:
            known = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            database.execute("PRAGMA temp_store = MEMORY")
            for name in TABLES.keys() - known:
                database.execute(f"CREATE TEMP TABLE {name} ({TABLES[name]})")
        yield database


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction."""
    make_folder(path.parent)
    with _connection(path, path) as database, database:
        database.execute("BEGIN IMMEDIATE")  # a reader that turns writer is refused, not made to wait
        if _version(database, path) < VERSION:
            for name, columns in TABLES.items():
                database.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
            database.execute(f"PRAGMA user_version = {VERSION}")
        yield database


def shrink(path: Path) -> None:
    """Erased rows are already overwritten with zeros, so it does no harm if there is no room to shrink the file."""
    with _connection(path, path) as database, suppress(sqlite3.OperationalError):
        database.execute("VACUUM")


def explained(error: sqlite3.Error, path: Path) -> HandsayError:
    name = getattr(error, "sqlite_errorname", "")
    if name in NO_ROOM or (name == "SQLITE_CANTOPEN" and _is_full(path.parent)):
        return HandsayError(
            f"the disk is full, or takes no more writes, so nothing was added to or changed in {path}."
            " What it held is safe: free some space and try again"
        )
    if name.startswith("SQLITE_BUSY"):
        return HandsayError(f"another program is keeping {path} busy: try again when it has finished")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DamagedFile(f"{path} is damaged ({error}): bring a backup back with `handsay restore`")
    return HandsayError(f"cannot use {path}: {error}")


@contextmanager
def _connection(target: Path | str, path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(target, WAIT_SECONDS, isolation_level=None)) as database:
            database.executescript(SETTINGS)
            yield database
    except sqlite3.Error as error:
        raise explained(error, path) from None


def _version(database: sqlite3.Connection, path: Path) -> int:
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise HandsayError(f"{path} is from a newer handsay: upgrade to open it")
    return version


def _is_full(folder: Path) -> bool:
    return folder.is_dir() and not shutil.disk_usage(folder).free
