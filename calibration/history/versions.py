"""The versions of a profile's files that its history holds, each once, under its digest."""

import hashlib
import sqlite3
from pathlib import Path

MOST_ACTIONS, MOST_BYTES = 50, 200_000_000


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def keep_version(database: sqlite3.Connection, content: bytes | None) -> bytes | None:
    """Stores the content and returns its digest. None stands for a file that does not exist."""
    if content is None:
        return None
    digest = hashlib.sha256(content).digest()
    database.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", [digest, content])
    return digest


def version_of(database: sqlite3.Connection, digest: bytes | None) -> bytes | None:
    row = database.execute("SELECT content FROM contents WHERE digest = ?", [digest]).fetchone()
    return row[0] if row else None


def prune(database: sqlite3.Connection) -> None:
    """Drops the oldest actions until the history is within its limits, and the versions that only they needed."""
    while True:
        database.execute(
            "DELETE FROM contents WHERE NOT EXISTS"
            " (SELECT 1 FROM file_changes WHERE other = digest OR expected = digest)"
        )
        [(count, oldest)] = database.execute("SELECT count(*), min(id) FROM actions WHERE NOT undone")
        [(size,)] = database.execute("SELECT total(length(content)) FROM contents")
        if count <= 1 or (count <= MOST_ACTIONS and size <= MOST_BYTES):
            return
        database.execute("DELETE FROM actions WHERE id = ?", [oldest])
