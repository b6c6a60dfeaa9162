"""When something is erased for good, removes it from the NAME.kept-1 copies of earlier outputs too."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from calibration.exchange.backup import back_up
from calibration.exchange.restore import unpack
from calibration.outputs.kinds import Kind, kind_of
from calibration.outputs.register import KeptCopy, digest_of, kept_copies, register
from calibration.profile import Profile
from device.data.durable import sync
from device.data.errors import HandsayError
from device.data.takes import Take

Cleaner = Callable[[Path, Path], bool]  # (copy, where to write it cleaned) -> whether anything was removed


def clean_copies(cleaners: dict[Kind, Cleaner], profile: Profile | None = None) -> Iterator[str]:
    """Cleans that profile's copies, or everyone's. Yields a message for each that changes or cannot be read."""
    for copy in kept_copies():
        if not profile or copy.origin.profile in (profile.name, ""):
            try:
                if (kind := kind_of(copy.path)) and kind in cleaners:
                    yield from _clean(copy, cleaners[kind])
            except (HandsayError, OSError) as error:
                yield f"Could not clean the kept copy {copy.path} ({error}). Delete it if you do not need it."


def backup_cleaner(erase: Callable[[Profile], object]) -> Cleaner:
    """`erase` is what was done to the profile itself, and returns whether it found anything."""

    def clean(path: Path, cleaned: Path) -> bool:
        unpack(path, (inside := Profile(cleaned.with_name("profile"))).folder)
        if not erase(inside):
            return False
        if any(each.is_file() for each in inside.folder.rglob("*")):
            back_up(inside, cleaned)
        return True

    return clean


def table_cleaner(unwanted: Callable[[Take], bool]) -> Cleaner:
    def clean(path: Path, cleaned: Path) -> bool:
        from calibration.exchange.tables import read_table, write_table

        takes = read_table(path)
        if (left := [take for take in takes if not unwanted(take)]) and len(left) < len(takes):
            write_table(left, cleaned)
        return len(left) < len(takes)

    return clean


def _clean(copy: KeptCopy, cleaner: Cleaner) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix=".handsay-", dir=copy.path.parent) as scratch:
        if not cleaner(copy.path, cleaned := Path(scratch) / f"cleaned{copy.of.suffix}"):
            return
        if not cleaned.exists():
            copy.path.unlink()
            yield f"Deleted the kept copy {copy.path}."
            return
        if digest_of(copy.path) == copy.origin.digest:
            register(copy.path, replace(copy.origin, digest=digest_of(cleaned)), copy.of)
        sync(cleaned)
        cleaned.replace(copy.path)
    yield f"Took it out of the kept copy {copy.path} too."
