"""Replaces files in one step with a transaction of the database that lies beside them.

The new files are written to a folder of their own, whose name the transaction commits. Only then are they moved into
place, which needs no free space. After a crash, a folder that was committed is finished and any other is thrown away.
"""

import shutil
import sqlite3
import uuid
from pathlib import Path

from calibration.corpus.database import reading
from device.data.durable import make_folder, sync

STAGING = ".staged"
REMOVAL = ".removed"  # ends the name of an empty file that stands for removing its namesake


class StagedFiles:
    def __init__(self, database_path: Path) -> None:
        self._folder = database_path.with_name(STAGING) / uuid.uuid4().hex

    def replacing(self, path: Path) -> Path:
        """Where to write what is to take its place."""
        make_folder(self._folder)
        return self._folder / path.name

    def put(self, path: Path, content: bytes | None) -> None:
        """With None, it is to be removed."""
        self.replacing(path.with_name(path.name + REMOVAL * (content is None))).write_bytes(content or b"")

    def contents(self) -> dict[str, bytes | None]:
        return {
            each.name.removesuffix(REMOVAL): None if each.suffix == REMOVAL else each.read_bytes()
            for each in self._folder.glob("*")
        }

    def commit_with(self, database: sqlite3.Connection) -> None:
        if self._folder.exists():
            for each in (*self._folder.iterdir(), self._folder):
                sync(each)
            database.execute("DELETE FROM staged")
            database.execute("INSERT INTO staged VALUES (?)", [self._folder.name])


def is_unsettled(database_path: Path) -> bool:
    return database_path.with_name(STAGING).exists()


def settle(database_path: Path) -> None:
    """Finishes or discards staged files. The caller holds the profile's lock. It is safe to run again."""
    if not is_unsettled(database_path):
        return
    with reading(database_path) as database:
        committed = {name for (name,) in database.execute("SELECT folder FROM staged")}
    staging = database_path.with_name(STAGING)
    for staged in [each for each in staging.glob("*/*") if each.parent.name in committed]:
        if staged.suffix == REMOVAL:
            database_path.with_name(staged.stem).unlink(missing_ok=True)
        else:
            staged.replace(database_path.with_name(staged.name))
    sync(database_path.parent)
    shutil.rmtree(staging)
