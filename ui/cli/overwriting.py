"""Keeps a slip in an output's name from destroying other work."""

import gzip
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from calibration import CalibrationError
from phrasebook import PhrasebookError
from phrasebook.spreadsheet import find_sheet

MODEL, BACKUP, TABLE, BOOK, OTHER = "a model", "a backup", "a takes table", "a phrasebook", "another kind of file"
FIRST_MEMBERS = {MODEL: b"description.npy", BACKUP: b"profile/"}
FIRST_MEMBER_AT = 30  # in a zip
COLUMNS = {TABLE: ("take", "time"), BOOK: ("text", "signs")}
HEAD_BYTES = 20_000


def check_output(path: Path | None, kind: str, sources: Sequence[Path] = ()) -> None:
    """Fail before the long work. Neither an input nor a user's file of another kind is ever written over."""
    if not path:
        return
    if not path.parent.is_dir():
        raise CalibrationError(f"cannot write {path}: there is no folder {path.parent}")
    if path.resolve() in {source.resolve() for source in sources}:
        raise CalibrationError(f"{path} is also an input: choose another name to write to")
    if path.is_file() and (found := _kind_of(path)) not in (kind, OTHER):
        raise CalibrationError(f"{path} is {found}, which this would destroy: choose another name to write to")


def _kind_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as unzipped:
        head = unzipped.read(HEAD_BYTES)
    for kind, member in FIRST_MEMBERS.items():
        if head.startswith(b"PK") and head.startswith(member, FIRST_MEMBER_AT):
            return kind
    for kind, columns in COLUMNS.items():
        with suppress(PhrasebookError):
            find_sheet(path, head.decode("utf-8-sig", "replace").splitlines(), columns)
            return kind
    return OTHER
