"""Restores a backup: either all of it, or nothing."""

import json
import shutil
import sqlite3
import stat
import tempfile
import time
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

from calibration.exchange import backup
from calibration.profile import Profile
from device.data.durable import make_folder, sync
from device.data.errors import HandsayError
from device.data.zip_files import DAMAGE, open_zip

MAX_MANIFEST_BYTES = 20_000_000
MAX_INDEX_BYTES = 16_000_000  # room for the most files, under long names


def restore(path: Path, profile: Profile, replace: bool = False) -> Profile | None:
    """Returns the profile that now holds whatever was replaced."""
    folder = profile.folder.resolve()
    if _has_data(folder) and not replace:
        raise _occupied(profile)
    make_folder(folder.parent)
    # No profile's name starts with a dot.
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=folder.parent) as scratch:
        staged = Path(scratch) / "profile"
        unpack(path, staged)
        kept = _spare_name(folder) if _has_data(folder) else None
        if kept and not replace:
            raise _occupied(profile)
        _swap(staged, folder, aside=kept or Path(scratch) / "empty")
    return Profile(kept) if kept else None


def unpack(path: Path, folder: Path) -> None:
    try:
        _unpack(path, folder)
    except (*DAMAGE, sqlite3.DatabaseError) as error:
        raise HandsayError(f"{path} is damaged, or is not a handsay backup: {error}") from None


def _has_data(folder: Path) -> bool:
    return any(each.is_symlink() or not each.is_dir() for each in folder.rglob("*"))


def _occupied(profile: Profile) -> HandsayError:
    return HandsayError(f"the profile {profile.name} has data: restore to another --profile, or give --replace")


def _spare_name(folder: Path) -> Path:
    stem = f"{folder.name[:36]}.replaced-{time.strftime('%Y-%m-%d')}"
    return next(spare for number in count(1) if not (spare := folder.with_name(f"{stem}-{number}")).exists())


def _swap(staged: Path, folder: Path, aside: Path) -> None:
    try:
        if folder.exists():
            folder.rename(aside)
        staged.rename(folder)
    except BaseException:
        if aside.exists() and not folder.exists():
            aside.rename(folder)
        raise
    sync(folder.parent)


def _unpack(path: Path, folder: Path) -> None:
    with open_zip(path, MAX_INDEX_BYTES) as archive:
        entries = _checked_entries(archive, path)
        if (size := sum(entry.file_size for entry in entries)) > shutil.disk_usage(folder.parent).free:
            raise HandsayError(f"the disk is too full for {path}, which unpacks to {size / 1e6:,.1f} MB")
        for entry in entries:
            target = folder / entry.filename.removeprefix(backup.PREFIX)
            try:
                (target if entry.is_dir() else target.parent).mkdir(mode=0o700, parents=True, exist_ok=True)
                if not entry.is_dir():
                    with archive.open(entry) as source, target.open("xb") as file:
                        shutil.copyfileobj(source, file)  # it stops at the stated size, and tests the checksum
            except (FileExistsError, NotADirectoryError):
                raise ValueError(f"{entry.filename!r} clashes with another of its files") from None
    for each in sorted(folder.rglob("*")):
        if each.is_file() and backup.is_database(each):
            with closing(sqlite3.connect(each)) as database:
                if not backup.check_database(database):
                    raise ValueError(f"{each.name!r} fails SQLite's check")
    for each in (*folder.rglob("*"), folder):
        sync(each)


def _checked_entries(archive: zipfile.ZipFile, path: Path) -> list[zipfile.ZipInfo]:
    """The archive's files, after every check that needs no unpacking."""
    entries = archive.infolist()
    backup.check_size(entries, str(path))
    if backup.inflates_too_far(entries, path):
        raise HandsayError(f"{path} unpacks to over {backup.MAX_RATIO} times its size, which no backup does")
    listed = _manifest_files(archive, path)
    entries = [entry for entry in entries if entry.filename != backup.MANIFEST]
    for entry in entries:
        name = entry.filename.removesuffix("/")
        if not name.startswith(backup.PREFIX) or not backup.safe_name(name) or stat.S_ISLNK(entry.external_attr >> 16):
            raise HandsayError(f"{path} is refused: {entry.filename!r} would reach outside the profile")
    if not entries or [entry.filename for entry in entries] != listed:
        raise ValueError("its files are not those that its manifest lists")
    return entries


def _manifest_files(archive: zipfile.ZipFile, path: Path) -> object:
    if backup.MANIFEST not in archive.namelist():
        raise ValueError(f"it has no {backup.MANIFEST}")
    with archive.open(backup.MANIFEST) as file:
        manifest = json.loads(file.read(MAX_MANIFEST_BYTES))
    if not isinstance(manifest, dict) or not isinstance(manifest.get("version"), int):
        raise ValueError("its manifest has no version")
    if manifest["version"] > backup.VERSION:
        raise HandsayError(f"{path} is from a newer handsay: upgrade to restore it")
    return manifest.get("files")
