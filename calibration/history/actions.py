"""Changes a profile and records the change, both in one step."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from calibration.corpus.database import writing
from calibration.corpus.store import DELETED, LIVE, UNDONE, insert_takes, labelled_digest
from calibration.history.versions import content_of, keep_version, prune
from calibration.profile import Profile
from calibration.settings.stored import write_settings
from calibration.staging import StagedFiles, settle
from device.data.errors import HandsayError
from device.data.takes import Take
from phrasebook.book import Row
from phrasebook.notation import Pattern
from phrasebook.own import book_bytes, own_rows, with_phrases
from recognizer.model_file import save_model
from recognizer.models import AnyModel


@contextmanager
def transaction(profile: Profile) -> Iterator[tuple[sqlite3.Connection, StagedFiles]]:
    """Changes the database and the profile's files together: either all changes happen, or none."""
    with profile.locked():
        files = StagedFiles(profile.takes)
        try:
            with writing(profile.takes) as database:
                _adopt_first_release_undo(profile, database)
                yield database, files
                prune(database)
                files.commit_with(database)
        except OSError as error:  # a failed write does not say what was being written
            raise HandsayError(f"nothing was changed in {profile.folder}: {error.strerror}") from None
        finally:
            settle(profile.takes)


class Action:
    """What one `undo` takes back: a command, or a lesson. It may be made in several changes, as a lesson is."""

    def __init__(self, profile: Profile, command: str) -> None:
        self.profile, self._command = profile, command
        self._id: int | None = None

    @contextmanager
    def change(self) -> Iterator["Change"]:
        """The action is recorded even if it changes nothing, so that the next `undo` does not reach an older one."""
        with transaction(self.profile) as (database, files):
            database.execute("DELETE FROM actions WHERE undone")
            still_there = database.execute("SELECT id FROM actions WHERE id = ?", [self._id]).fetchone()
            id = still_there[0] if still_there else _insert_action(database, self._command, time.time())
            yield Change(self.profile, id, database, files)
            for name, content in files.contents().items():
                if name != self.profile.settings.name:  # the history must not keep the wearer's personal details
                    _record_file(database, id, name, content_of(self.profile.folder / name), content)
        self._id = id

    def add_takes(self, takes: Iterable[Take]) -> list[int]:
        with self.change() as change:
            return change.add_takes(takes)


class Change:
    def __init__(self, profile: Profile, action: int, database: sqlite3.Connection, files: StagedFiles) -> None:
        self._profile, self._action, self._database, self._files = profile, action, database, files

    def add_takes(self, takes: Iterable[Take]) -> list[int]:
        """The ids of those that were not there already."""
        ids = insert_takes(self._database, takes)
        self._database.executemany(
            "INSERT INTO take_changes SELECT id, ?, signs, ?, NULL FROM takes WHERE id = ?",
            [(self._action, UNDONE, id) for id in ids],
        )
        return ids

    def mark(self, ids: Sequence[int], deleted: bool) -> None:
        """Deleted takes are only marked, so that a slip loses nothing."""
        self._record_takes(ids)
        marks = [(DELETED if deleted else LIVE, id) for id in ids]
        self._database.executemany("UPDATE takes SET deleted = ? WHERE id = ?", marks)

    def relabel(self, id: int, signs: Sequence[str]) -> None:
        database, label = self._database, " ".join(signs)
        if not (frames := database.execute("SELECT times, readings FROM frames WHERE take = ?", [id]).fetchone()):
            raise HandsayError(f"there is no take {id}")
        alias = labelled_digest(label, *frames)
        is_new = database.execute("INSERT OR IGNORE INTO relabelled VALUES (?, ?)", [alias, id]).rowcount
        self._record_takes([id], alias if is_new else None)
        database.execute("UPDATE takes SET signs = ? WHERE id = ?", [label, id])

    def keep_model(self, model: AnyModel) -> None:
        """The habits fit only the model that they were learned on, so a new model removes them until an undo."""
        save_model(model, staged := self._files.replacing(self._profile.model))
        if content_of(staged) != content_of(self._profile.model):
            self._files.put(self._profile.habits, None)

    def keep_starting_model(self, model: AnyModel | None) -> None:
        if model:
            save_model(model, self._files.replacing(self._profile.starting_model))
        else:
            self._files.put(self._profile.starting_model, None)

    def keep_phrases(self, rows: Iterable[Row]) -> None:
        self._files.put(self._profile.phrases, book_bytes(rows))

    def add_phrases(self, ways: Iterable[tuple[str, Pattern]]) -> None:
        self.keep_phrases(with_phrases(own_rows(self._profile.phrases), ways))

    def mark_taught(self, text: str) -> None:
        """If the wearer had saved this phrase to teach later, it waits no longer."""
        if text in self._profile.load_settings().preferences.to_teach:
            stage_waiting(self._profile, self._files, text, waiting=False)
            self._database.execute("UPDATE actions SET taught = ? WHERE id = ?", [text, self._action])

    def _record_takes(self, ids: Sequence[int], alias: bytes | None = None) -> None:
        self._database.executemany(
            "INSERT OR IGNORE INTO take_changes SELECT id, ?, signs, deleted, ? FROM takes WHERE id = ?",
            [(self._action, alias, id) for id in ids],
        )


def stage_waiting(profile: Profile, files: StagedFiles, text: str, waiting: bool) -> None:
    """Put a phrase first among those saved to teach later, or take it off that list."""
    settings = profile.load_settings()
    to_teach = [text] * waiting + [each for each in settings.preferences.to_teach if each != text]
    changed = settings.changed(preferences=settings.preferences.changed(to_teach=to_teach))
    write_settings(files.replacing(profile.settings), changed)


def _insert_action(database: sqlite3.Connection, command: str, made_at: float) -> int:
    id = database.execute("INSERT INTO actions (command, made_at) VALUES (?, ?)", [command, made_at]).lastrowid
    assert id
    return id


def _record_file(database: sqlite3.Connection, action: int, name: str, old: bytes | None, new: bytes | None) -> None:
    """If the action has changed this file before, an undo still goes back to what it first found."""
    database.execute(
        "INSERT INTO file_changes VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET expected = excluded.expected",
        [action, name, keep_version(database, old), keep_version(database, new)],
    )


def _adopt_first_release_undo(profile: Profile, database: sqlite3.Connection) -> None:
    """The first release kept one undo step in `previous`. It did not list the step's takes, so undo keeps them."""
    if database.execute("SELECT 1 FROM sqlite_sequence WHERE name = 'actions'").fetchone():
        return
    earlier = {path: profile.folder / "previous" / path.name for path in (profile.model, profile.phrases)}
    if earlier := {path: kept for path, kept in earlier.items() if kept.is_file()}:
        made_at = max(kept.stat().st_mtime for kept in earlier.values())
        action = _insert_action(database, "the last change before the upgrade", made_at)
        for path, kept in earlier.items():
            _record_file(database, action, path.name, kept.read_bytes(), content_of(path))
