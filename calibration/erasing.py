"""Deleting on purpose: from the profile, from its history, and from the copies that outputs have kept."""

import tempfile
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from calibration.corpus.packing import readings_digest
from calibration.history.scrubbing import rewrite_versions
from calibration.outputs.copies import Cleaner, backup_cleaner, clean_copies, table_cleaner
from calibration.outputs.kinds import Kind
from calibration.profile import Profile
from device.data.errors import DamagedFile
from device.data.takes import Take
from recognizer.base.model import BaseModel
from recognizer.learning import without
from recognizer.model_file import load_model, save_model
from recognizer.models import have_landmarks


def purge(profile: Profile) -> tuple[int, list[str]]:
    """Erase the deleted takes. Returns how many there were, and what became of kept copies."""
    if not (deleted := profile.store.takes(deleted=True)):
        return 0, []
    # A duplicate may be purged while its twin stays.
    gone = {readings_digest(take.frames) for take in deleted.values()}
    gone -= {readings_digest(take.frames) for take in profile.store.takes().values()}
    takes = [take for take in deleted.values() if readings_digest(take.frames) in gone]
    cleaners: dict[Kind, Cleaner] = {
        Kind.TABLE: table_cleaner(lambda take: readings_digest(take.frames) in gone),
        Kind.BACKUP: backup_cleaner(lambda inside: _erase_from_models(inside, takes) | _erase_readings(inside, gone)),
        Kind.MODEL: partial(_model_without, takes),
    }
    told = list(clean_copies(cleaners, profile))  # first, so that a purge that is cut short can be run again
    _erase_from_models(profile, takes)
    profile.store.erase(deleted.keys())
    return len(deleted), told


def forget(profile: Profile) -> list[str]:
    """Erase what was learned from the phrases that the wearer chose. Returns what became of kept copies."""
    erase_habits(profile)
    return list(clean_copies({Kind.BACKUP: backup_cleaner(erase_habits)}, profile))


def erase_habits(profile: Profile) -> bool:
    """Whether there were any. Files set aside as damaged go too."""
    with profile.locked():
        for path in (files := list(profile.folder.glob(f"{profile.habits.name}*"))):
            path.unlink()
    return bool(rewrite_versions(profile, profile.habits.name, lambda _: None) or files)


def _erase_readings(profile: Profile, digests: Collection[bytes]) -> bool:
    takes = profile.store.takes(deleted=None)
    profile.store.erase(ids := [id for id, take in takes.items() if readings_digest(take.frames) in digests])
    return bool(ids)


def _erase_from_models(profile: Profile, takes: Sequence[Take]) -> bool:
    """A model built on the base model stores its takes. Returns whether any model, past or present, had these."""

    def rewritten(content: bytes) -> bytes:
        with tempfile.TemporaryDirectory(dir=profile.folder) as scratch:
            (path := Path(scratch, "version")).write_bytes(content)
            _model_without(takes, path, path)
            return path.read_bytes()

    if not any(have_landmarks([take]) for take in takes):
        return False
    paths = profile.model, profile.starting_model
    changed = sum(rewrite_versions(profile, path.name, rewritten) for path in paths)
    with profile.locked():
        return sum((_model_without(takes, path, path) for path in paths), changed) > 0


def _model_without(takes: Sequence[Take], path: Path, cleaned: Path) -> bool:
    with suppress(DamagedFile):
        if (
            path.exists()
            and isinstance(model := load_model(path), BaseModel)
            and (left := without(model, takes)) is not model
        ):
            save_model(left, cleaned)
            return True
    return False
