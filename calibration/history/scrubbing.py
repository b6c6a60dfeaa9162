"""Removes from the history whatever is erased for good, so that no undo or redo brings it back."""

from collections.abc import Callable

from calibration.history.actions import transaction
from calibration.history.undoing import entries
from calibration.history.versions import keep_version
from calibration.profile import Profile

VERSIONS = "SELECT DISTINCT digest, content FROM contents JOIN file_changes ON digest IN (other, expected)"


def rewrite_versions(profile: Profile, name: str, rewrite: Callable[[bytes], bytes | None]) -> int:
    """Rewrites every version of that file in the history. Returns how many changed."""
    if not entries(profile):
        return 0
    changed = 0
    with transaction(profile) as (database, _):
        for digest, content in database.execute(f"{VERSIONS} WHERE name = ?", [name]).fetchall():
            if (new := rewrite(content)) != content:
                changed += 1
                for side in ("other", "expected"):
                    query = f"UPDATE file_changes SET {side} = ? WHERE {side} = ?"
                    database.execute(query, [keep_version(database, new), digest])
    return changed


def drop_models(profile: Profile, unwanted: Callable[[bytes], bool]) -> int:
    """Removes such models from the history, so that undo leaves the model alone. Returns how many there were."""
    if not entries(profile):
        return 0
    models = [profile.model.name, profile.starting_model.name]
    with transaction(profile) as (database, _):
        versions = database.execute(f"{VERSIONS} WHERE name IN (?, ?)", models)
        digests = [(digest,) for digest, content in versions if unwanted(content)]
        database.executemany(
            "DELETE FROM file_changes WHERE name != ? AND action IN (SELECT action FROM file_changes WHERE other = ?)",
            [(profile.phrases.name, digest) for (digest,) in digests],
        )
        database.executemany("UPDATE file_changes SET expected = NULL WHERE expected = ?", digests)
    return len(digests)
