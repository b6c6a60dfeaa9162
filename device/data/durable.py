"""Making files and folders outlast a power cut."""

import os
from itertools import count
from pathlib import Path


def sync(path: Path) -> None:
    """Put a file's bytes, or a folder's list of names, on the disk."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder, and journals names itself
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path) -> None:
    """Makes the folder and its parents, and syncs each: a synced file is still lost if its folder is."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        sync(folder.parent)


def unused_name(path: Path, label: str) -> Path:
    """A free name such as takes.csv.kept-1. It has a new ending, so that `*.csv` does not match it."""
    return next(each for number in count(1) if not (each := path.with_name(f"{path.name}.{label}-{number}")).exists())
