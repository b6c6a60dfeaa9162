"""A whole profile as one zip: a manifest, and the profile's files under `profile/`."""

import errno
import json
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from calibration.corpus.database import NO_ROOM, WAIT_SECONDS, explained
from calibration.profile import Profile
from calibration.recovery import DAMAGED
from device.data.errors import HandsayError

VERSION = 1
MANIFEST = "handsay-backup.json"
PREFIX = "profile/"
MAX_BYTES = 20_000_000_000
MAX_FILES = 50_000
SMALL_BYTES, MAX_RATIO = 50_000_000, 200  # past that size, an archive may unpack to this many times its own
SQLITE_MAGIC = b"SQLite format 3\0"
SQLITE_SIDE_FILES = ("-journal", "-wal", "-shm")


@dataclass(frozen=True)
class Packed:
    files: int
    left_out: list[str]  # links to folders, broken links, pipes and the like


def check_destination(profile: Profile, path: Path) -> None:
    if path.resolve().is_relative_to(profile.folder.resolve()):
        raise HandsayError(f"{path} is inside the profile: keep the backup somewhere else")


def back_up(profile: Profile, path: Path) -> Packed:
    """Other processes may go on using the profile: a change waits until this is done."""
    with profile.locked():
        folder = profile.folder.resolve()
        found = {
            each.relative_to(folder).as_posix(): each for each in sorted(folder.rglob("*")) if not _side_file(each)
        }
        kept = {
            name: each
            for name, each in found.items()
            if safe_name(name) and (each.is_file() or (each.is_dir() and not each.is_symlink()))
        }
        if not any(each.is_file() for each in kept.values()):
            raise HandsayError(f"the profile {profile.name} has nothing to back up yet")
        entries = _pack(kept, path, zipfile.ZIP_DEFLATED)
        if inflates_too_far(entries, path):  # `restore` would refuse it
            entries = _pack(kept, path, zipfile.ZIP_STORED)
    check_size(entries, f"the profile {profile.name}")
    left_out = [name for name, each in found.items() if name not in kept and (each.is_symlink() or each.exists())]
    return Packed(sum(not entry.is_dir() for entry in entries) - 1, left_out)


def safe_name(name: str) -> bool:
    """Whether it stays inside the folder that it is joined to."""
    parts = name.split("/")
    plain = not any(part in ("", ".", "..") or Path(part).name != part for part in parts)
    return plain and "\\" not in name and not any("\ud800" <= letter <= "\udfff" for letter in name)


def check_size(entries: Sequence[zipfile.ZipInfo], subject: str) -> None:
    if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise HandsayError(f"{subject} is over a backup's limit of {MAX_BYTES / 1e9:g} GB or {MAX_FILES:,} files")


def inflates_too_far(entries: Sequence[zipfile.ZipInfo], archive: Path) -> bool:
    return sum(entry.file_size for entry in entries) > max(SMALL_BYTES, MAX_RATIO * archive.stat().st_size)


def is_database(path: Path) -> bool:
    if path.suffix == ".sqlite":  # a new one is empty until its first commit
        return True
    if DAMAGED in path.suffix:  # a damaged database is copied byte for byte
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC


def check_database(database: sqlite3.Connection) -> bool:
    return database.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]


def _side_file(path: Path) -> bool:
    """Whether it is a database's journal. SQLite's own backup includes whatever was committed there."""
    owner = path.with_name(path.name.rpartition("-")[0] or path.name)
    return path.name.endswith(SQLITE_SIDE_FILES) and owner != path and owner.is_file() and is_database(owner)


def _pack(files: dict[str, Path], target: Path, compression: int) -> list[zipfile.ZipInfo]:
    with (
        tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as scratch,
        zipfile.ZipFile(target, "w", compression, compresslevel=3, strict_timestamps=False) as archive,
    ):
        for name, path in files.items():
            with suppress(FileNotFoundError):  # another process's temporary file
                source = _snapshot(path, Path(scratch, "copy")) if path.is_file() and is_database(path) else path
                archive.write(source, PREFIX + name)
        archive.writestr(MANIFEST, json.dumps({"version": VERSION, "files": archive.namelist()}, indent=2))
        return archive.infolist()


def _snapshot(path: Path, copy: Path) -> Path:
    """The database as it stood between two transactions."""
    copy.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS)) as source, closing(sqlite3.connect(copy)) as target:
            # With the read lock in hand, a busy database is an error and not an endless wait.
            source.executescript("BEGIN; SELECT count(*) FROM sqlite_master;")
            source.backup(target)
            source.rollback()
            if not check_database(target):
                raise HandsayError(f"{path} is damaged, so no backup was made and any earlier one is untouched")
    except sqlite3.Error as error:
        if error.sqlite_errorname in NO_ROOM:  # for the copy, not in the profile
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from None
        raise explained(error, path) from None
    return copy
