"""Deletes all that a participant gave, in every profile. Their record goes last, so that a failure can be retried."""

import shlex
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from calibration.erasing import erase_habits
from calibration.history.scrubbing import drop_models
from calibration.outputs.copies import backup_cleaner, clean_copies, table_cleaner
from calibration.outputs.kinds import Kind, kind_of
from calibration.outputs.register import KeptCopy, condemn, forget, is_condemned, kept_copies, origin_of
from calibration.profile import Profile
from calibration.recovery import DAMAGED
from device.data.errors import HandsayError
from device.data.takes import is_simulated
from handsay.study.analysis.contributions import book_without, given_only_by, givers_in, take_back_phrases
from handsay.study.analysis.participants import Participant, copies_of, file_names
from handsay.study.analysis.signers import signer_of, signers_in
from handsay.study.analysis.tables import TABLE_NAMES
from handsay.study.record import Record

ELSEWHERE = (
    "A withdrawal cannot reach backups, files that you copied, takes tables and models outside a profile, or takes"
    " that were imported under another signer's name. Delete any of those yourself."
)


def withdraw(profile: Profile, study: str, participant: str) -> Iterator[str]:
    """Yields a line for the researcher as each step is done."""
    record = Record.of(profile, study, participant)
    profiles = Profile.all()
    namesakes = {each: _signer(each) for each in (Record.of(own, study, participant) for own in profiles)}
    if signer := namesakes.get(record):
        signers = {signer}
    else:  # the record is damaged or gone, so take every signer with this pseudonym that has no other record
        signers = {name for own in profiles for name in _traces(own, record)} - set(namesakes.values())
    # A restore can leave a copy of the record in another profile.
    records = [each for each, name in namesakes.items() if name in signers and each != record]
    records += [record] * record.folder.is_dir()
    if not (records or signers):
        raise HandsayError(f"the study {study} has no participant {participant} in the profile {profile.name}")
    yield from _clean_kept_copies(profiles, records, record, signers)
    for own in profiles:
        yield from (f"Profile {own.name}: {done}" for done in _cleared(own, record, signers))
    for copy in dict.fromkeys(copy for each in records for copy in copies_of(each)):
        yield from _clear_output(Path(copy), participant)
    for each in records:
        shutil.rmtree(each.folder)
        yield f"Deleted the record of {participant}{' (simulated)' * _simulated(signers)} in {each.folder.parent}."
    yield ELSEWHERE


def _clear_output(output: Path, participant: str) -> Iterator[str]:
    """Deletes their own videos and ELAN file, unless edited. A file that others are in too is only named."""
    own = [output / name for name in file_names(participant)]
    for path in (output, *own, *(output / name for name in TABLE_NAMES)):
        if path.is_file() and "study" in origin_of(path).command:  # another command may have written there since
            condemn(path)
    for path in own:
        if path.is_file() and is_condemned(path):
            path.unlink()
            yield f"Deleted {path}."
        if path.exists():
            yield f"Not deleted: {path} may hold your own work. Delete it yourself."
        forget(path)  # its name has their pseudonym
    if output.exists():
        holder = f"the tables in {output} hold" if output.is_dir() else f"{output} holds"
        yield f"Not deleted: {holder} their data. Delete that, and write it again if you still need it."


def _cleared(profile: Profile, record: Record, signers: set[str]) -> Iterator[str]:
    def is_theirs(content: bytes) -> bool:
        return bool(signers & _named_in(content, record))

    if drop_models(profile, is_theirs):
        yield "took the models that had learned from them out of its history."
    if models := [path for path in _models(profile) if is_theirs(path.read_bytes())]:
        if erase_habits(profile):
            yield "deleted the habits, which were learned on top of such a model."
        for path in models:
            path.unlink()
            yield f"deleted the model {path.relative_to(profile.folder)}, which had learned from them."
        if profile.model in models:
            yield f"`handsay train --profile {shlex.quote(profile.name)}` makes a new model from the takes that remain."
    if count := take_back_phrases(profile, signers):
        yield f"removed the phrases and ways of signing that only they had given: {count}."
    if ids := [each.id for each in profile.store.records(deleted=None) if each.signer in signers]:
        profile.store.erase(ids)
        yield f"erased their takes: {len(ids)}."
    for path in sorted(profile.folder.glob(f"{profile.takes.name}.{DAMAGED}*")):
        if is_theirs(path.read_bytes()):
            path.unlink()
            yield f"deleted {path.name}, a damaged store that held takes of theirs."


def _clean_kept_copies(
    profiles: Sequence[Profile], records: Sequence[Record], record: Record, signers: set[str]
) -> Iterator[str]:
    """Takes them out of the NAME.kept-1 files. Nobody asked for those, so they are not left to the researcher."""
    ways = {way for profile in profiles for way in given_only_by(profile, signers)}

    def clear_backup(inside: Profile) -> bool:
        theirs = Record.of(inside, record.folder.parent.name, record.participant)
        if has_record := _signer(theirs) in signers:
            shutil.rmtree(theirs.folder)
        return bool(list(_cleared(inside, record, signers))) or has_record

    def clean_book(path: Path, cleaned: Path) -> bool:
        if left := book_without(path, content := path.read_bytes(), ways):
            cleaned.write_bytes(left)
        return left != content

    written = {Path(line) for each in records for line in copies_of(each)}
    for copy in kept_copies():
        if _is_study_result(copy, written, record):
            copy.path.unlink()
            yield f"Deleted the kept copy {copy.path}."
    yield from clean_copies(
        {
            Kind.TABLE: table_cleaner(lambda take: take.signer in signers),
            Kind.MODEL: lambda path, _: bool(signers & _named_in(path.read_bytes(), record)),
            Kind.BACKUP: backup_cleaner(clear_backup),
            Kind.BOOK: clean_book,
        }
    )


def _is_study_result(copy: KeptCopy, written: Collection[Path], record: Record) -> bool:
    """Whether it is a report, an export or a list of proposals that they were part of."""
    kind = kind_of(copy.path)
    if copy.of.parent in written:
        return kind is Kind.STUDY_TABLE or copy.of.name in file_names(record.participant)
    return copy.of in written and (kind is Kind.STUDY_REPORT or (kind is Kind.BOOK and "study" in copy.origin.command))


def _signer(record: Record) -> str | None:
    with suppress(HandsayError, ValueError):
        if events := record.events():
            return signer_of(Participant(record, events))
    return None


def _simulated(signers: set[str]) -> bool:
    return any(map(is_simulated, signers))


def _traces(profile: Profile, record: Record) -> set[str]:
    names = {each.signer for each in profile.store.records(deleted=None)}
    found = signers_in(" ".join(names.union(*givers_in(profile).values())), record)
    return found.union(*(_named_in(path.read_bytes(), record) for path in _models(profile)))


def _models(profile: Profile) -> list[Path]:
    """Including those that were set aside as damaged, or left half written."""
    return sorted(path for path in profile.folder.rglob("*.model*") if path.is_file())


def _named_in(content: bytes, record: Record) -> set[str]:
    """A model or a store names its signers in plain text, which can be read even in one that no longer loads."""
    return signers_in(content.decode("latin-1"), record)
