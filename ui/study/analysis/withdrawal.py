"""Deletes all that a participant gave, in every profile. Their record goes last, so that a failure can be retried."""

import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from calibration.corpus.store import TakeStore
from calibration.profile import Profile
from device.takes import is_simulated
from ui.study import StudyError
from ui.study.analysis.contributions import givers_in, take_back_phrases
from ui.study.analysis.participants import Participant, copies_of
from ui.study.analysis.signers import signer_of, signers_in
from ui.study.record import Record

ELSEWHERE = (
    "Beyond its reach too, if there are any: backups, copies of those files, takes tables and models kept elsewhere,"
    " and takes imported under another signer's name."
)


def withdraw(profile: Profile, study: str, participant: str) -> Iterator[str]:
    """Tells of each thing as it is done."""
    record = Record.of(profile, study, participant)
    profiles = Profile.all()
    namesakes = {each: _signer(each) for each in (Record.of(own, study, participant) for own in profiles)}
    if signer := namesakes.get(record):
        signers = {signer}
    else:  # the record is damaged or gone, so theirs is whatever bears the pseudonym and is nobody else's
        signers = {name for own in profiles for name in _traces(own, record)} - set(namesakes.values())
    # A restore can leave a copy of the record in another profile.
    records = [each for each, name in namesakes.items() if name in signers and each != record]
    records += [record] * record.folder.is_dir()
    if not (records or signers):
        raise StudyError(f"the study {study} has no participant {participant} in the profile {profile.name}")
    for own in profiles:
        yield from (f"Profile {own.name}: {done}" for done in _cleared(own, record, signers))
    for copy in dict.fromkeys(copy for each in records for copy in copies_of(each)):
        yield f"Not deleted: {copy} was written from their data. Delete it, and write it again if you need it."
    for each in records:
        shutil.rmtree(each.folder)
        yield f"Deleted the record of {participant}{' (simulated)' * _simulated(signers)} in {each.folder.parent}."
    yield ELSEWHERE


def _cleared(profile: Profile, record: Record, signers: set[str]) -> Iterator[str]:
    if models := [path for path in _models(profile) if signers & _learned_from(path, record)]:
        if profile.habits.exists():
            profile.habits.unlink()
            yield "deleted the habits, which were learned on top of such a model."
        for path in models:
            path.unlink()
            yield f"deleted the model {path.relative_to(profile.folder)}, which had learned from them."
        if profile.previous.model in models:
            shutil.rmtree(profile.previous.folder)  # or an undo would go back to having no model and no takes
            yield "the last change can no longer be undone."
        if profile.model in models:
            yield f"`handsay train --profile {shlex.quote(profile.name)}` makes a new model from the takes that remain."
    books = sorted(profile.folder.rglob(profile.phrases.name))
    if count := take_back_phrases(profile, signers, books):
        yield f"removed the phrases and ways of signing that only they had given: {count}."
    store = TakeStore(profile.takes)
    if ids := [each.id for each in [*store.records(), *store.records(deleted=True)] if each.signer in signers]:
        store.erase(ids)
        yield f"erased their takes: {len(ids)}."


def _signer(record: Record) -> str | None:
    with suppress(StudyError, ValueError):
        if events := record.events():
            return signer_of(Participant(record, events))
    return None


def _simulated(signers: set[str]) -> bool:
    return any(map(is_simulated, signers))


def _traces(profile: Profile, record: Record) -> set[str]:
    store = TakeStore(profile.takes)
    names = {each.signer for each in [*store.records(), *store.records(deleted=True)]}
    found = signers_in(" ".join(names.union(*givers_in(profile).values())), record)
    return found.union(*(_learned_from(path, record) for path in _models(profile)))


def _models(profile: Profile) -> list[Path]:
    """The current, previous and undone ones, and any that a crash left half written."""
    return sorted(path for kind in ("*.model", "*.part") for path in profile.folder.rglob(kind) if path.is_file())


def _learned_from(model: Path, record: Record) -> set[str]:
    """A model names its signers in plain text, which can be read even in one that no longer loads."""
    return signers_in(model.read_bytes().decode("latin-1"), record)
