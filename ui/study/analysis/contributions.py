"""What studies put into a profile. Who gave each phrase is kept, so that a withdrawal can take it out again."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from boltons.fileutils import atomic_save

from calibration.corpus.store import TakeStore
from calibration.profile import Profile
from calibration.teaching.learning import remember
from device.takes import Take
from phrasebook.book import Phrase, Row
from phrasebook.notation import Pattern
from phrasebook.own import add_phrases, own_rows, write_rows
from phrasebook.text_files import read_bytes
from ui.study import StudyError
from ui.study.analysis.proposals import Proposal
from ui.study.analysis.signers import signer_of

VERSION = 1
MAX_BYTES = 20_000_000

Givers = dict[tuple[str, Pattern], set[str]]  # the signers who used each way of signing a phrase


def add_takes(profile: Profile, takes: Sequence[Take]) -> tuple[int, int]:
    """How many were new, and how many were there under a label that the record has since corrected."""
    store = TakeStore(profile.takes)
    stored = {(each.signer, each.name): each for each in [*store.records(deleted=True), *store.records()]}
    corrected = 0
    for take in takes:
        if (before := stored.get((take.signer, take.name))) and before.signs != " ".join(take.signs):
            store.relabel(before.id, take.signs)
            corrected += 1
    return len(store.add(take for take in takes if take.signs and (take.signer, take.name) not in stored)), corrected


def add_proposals(profile: Profile, proposals: Sequence[Proposal]) -> int:
    """How many were new. One that the wearer already had stays theirs."""
    had = {(row.phrase.text, pattern) for row in own_rows(profile.phrases) for pattern in row.phrase.patterns}
    givers, new = givers_in(profile), [(each.text, each.signs) for each in proposals if each[:2] not in had]
    for text, signs, _, users in proposals:
        if (text, signs) in givers or (text, signs) not in had:
            givers.setdefault((text, signs), set()).update(map(signer_of, {u.name: u for u in users}.values()))
    _save(profile, givers)  # first, so that no phrase is ever there without its givers
    if new:
        remember(profile)
        add_phrases(profile.phrases, new)
    return len(new)


def take_back_phrases(profile: Profile, signers: Collection[str], books: Sequence[Path]) -> int:
    """Remove from these files of the profile what only these signers gave, and say how many ways that was."""
    before = givers_in(profile)
    after = {way: others for way, givers in before.items() if (others := givers.difference(signers))}
    gone = before.keys() - after.keys()
    for path in books if gone else ():
        rows = own_rows(path)
        if (kept := [left for row in rows if (left := _without(row, gone))]) != rows:
            write_rows(path, kept) if kept else path.unlink()
    if after != before:
        _save(profile, after)
    return len(gone)


def givers_in(profile: Profile) -> Givers:
    path = _ledger(profile)
    if not path.exists():
        return {}
    try:
        saved = json.loads(read_bytes(path, MAX_BYTES))
        if saved["version"] > VERSION:
            raise StudyError(f"{path} is from a newer handsay: upgrade to open it")
        return {(each["text"], tuple(each["signs"])): set(each["signers"]) for each in saved["added"]}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise StudyError(f"{path} is damaged ({error}): delete it, and check the own phrases by hand") from None


def _without(row: Row, gone: Collection[tuple[str, Pattern]]) -> Row | None:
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
