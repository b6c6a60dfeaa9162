"""What studies put into a profile. Who gave each phrase is kept, so that a withdrawal can take it out again."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from boltons.fileutils import atomic_save

from calibration.history.actions import Action
from calibration.history.scrubbing import rewrite_versions
from calibration.profile import Profile
from device.data.errors import HandsayError
from device.data.takes import Take
from device.data.text_files import read_bytes
from handsay.study.analysis.proposals import Proposal
from handsay.study.analysis.signers import signer_of
from handsay.study.analysis.vocabulary import people_in
from phrasebook.book import Phrase, Row
from phrasebook.notation import Pattern
from phrasebook.own import book_bytes, own_rows, rows_in

VERSION = 1
MAX_BYTES = 20_000_000

Way = tuple[str, Pattern]  # of signing a phrase
Givers = dict[Way, set[str]]  # the signers who used each


def add_takes(profile: Profile, takes: Sequence[Take]) -> tuple[int, int]:
    """Returns how many takes were added, and how many were relabelled because their glosses had been corrected."""
    stored = {(each.signer, each.name): each for each in profile.store.records(deleted=None) if not each.undone}
    known = [(stored[key], take) for take in takes if (key := (take.signer, take.name)) in stored]
    corrected = [(before.id, take.signs) for before, take in known if before.signs != " ".join(take.signs)]
    with Action(profile, "study takes").change() as change:
        for id, signs in corrected:
            change.relabel(id, signs)
        added = change.add_takes(take for take in takes if take.signs and (take.signer, take.name) not in stored)
    return len(added), len(corrected)


def add_proposals(profile: Profile, proposals: Sequence[Proposal]) -> int:
    """Returns how many were new. A phrase that the wearer already had is not credited to a participant."""
    had = {(row.phrase.text, pattern) for row in own_rows(profile.phrases) for pattern in row.phrase.patterns}
    givers, new = givers_in(profile), [(each.text, each.signs) for each in proposals if each[:2] not in had]
    for text, signs, _, uses in proposals:
        if (text, signs) in givers or (text, signs) not in had:
            givers.setdefault((text, signs), set()).update(map(signer_of, people_in(uses)))
    _save(profile, givers)  # first, so that no phrase is ever there without its givers
    with Action(profile, "study phrases").change() as change:
        change.add_phrases(new)
    return len(new)


def given_only_by(profile: Profile, signers: Collection[str]) -> set[Way]:
    return {way for way, givers in givers_in(profile).items() if givers.issubset(signers)}


def take_back_phrases(profile: Profile, signers: Collection[str]) -> int:
    """Removes what only these signers gave from the profile and its history. Returns how many ways it removed."""
    before, gone = givers_in(profile), given_only_by(profile, signers)
    if gone:
        own_rows(profile.phrases)  # a row with a mistake must be mended first, or it would be lost
        rewrite_versions(profile, profile.phrases.name, lambda content: book_without(profile.phrases, content, gone))
        for path in sorted(profile.folder.rglob(profile.phrases.name)):
            if left := book_without(path, path.read_bytes(), gone):
                with atomic_save(str(path), overwrite_part=True) as file:
                    file.write(left)
            else:
                path.unlink()
    if (after := {way: givers.difference(signers) for way, givers in before.items() if way not in gone}) != before:
        _save(profile, after)
    return len(gone)


def book_without(path: Path, content: bytes, gone: Collection[Way]) -> bytes | None:
    """None if no row is left."""
    rows = rows_in(path, content)
    kept = [left for row in rows if (left := _without(row, gone))]
    return content if kept == rows else book_bytes(kept) if kept else None


def givers_in(profile: Profile) -> Givers:
    path = _ledger(profile)
    if not path.exists():
        return {}
    try:
        saved = json.loads(read_bytes(path, MAX_BYTES))
        if saved["version"] > VERSION:
            raise HandsayError(f"{path} is from a newer handsay: upgrade to open it")
        return {(each["text"], tuple(each["signs"])): set(each["signers"]) for each in saved["added"]}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise HandsayError(f"{path} is damaged ({error}): delete it, and check the own phrases by hand") from None


def _without(row: Row, gone: Collection[Way]) -> Row | None:
    phrase = row.phrase
    patterns = tuple(each for each in phrase.patterns if (phrase.text, each) not in gone)
    if patterns == phrase.patterns:
        return row
    return (
        Row(Phrase(phrase.text, patterns, phrase.topic, phrase.tags), row.replaces, row.without) if patterns else None
    )


def _save(profile: Profile, givers: Givers) -> None:
    added = [{"text": text, "signs": signs, "signers": sorted(who)} for (text, signs), who in givers.items()]
    with atomic_save(str(_ledger(profile)), overwrite_part=True) as file:
        file.write(json.dumps({"version": VERSION, "added": added}, indent=1).encode())


def _ledger(profile: Profile) -> Path:
    return profile.studies / "added-phrases.json"
