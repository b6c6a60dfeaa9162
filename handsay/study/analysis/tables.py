"""The records as tidy CSV files, with a row per turn, event, rating, mark or answer about consent."""

import json
from collections.abc import Iterable, Sequence

from device.data.spreadsheet import sheet_bytes
from handsay.study.analysis.participants import Participant, plain

TURN_COLUMNS = (
    *("task", "condition", "started", "restarts", "last_started", "stopped", "answered", "listed", "chosen"),
    *("sounded", "ended", "meant", "new_phrase", "signs", "seeded", "phrases", "rank", "missed", "said"),
    *("shadow_signs", "shadow_phrases", "cut_off"),
)
EVENT_TABLES = {
    "ratings.csv": ("rating", ("task", "condition", "question", "value")),
    "marks.csv": ("mark", ("stage", "task", "turn", "text")),
    "consent.csv": ("consent", ("who", "kind", "given")),
}
TABLE_NAMES = ("turns.csv", "events.csv", *EVENT_TABLES)

Rows = Iterable[tuple[Participant, Sequence[object]]]


def tidy_tables(participants: Sequence[Participant]) -> dict[str, bytes]:
    """By the names of their files."""
    turns = (
        (each, [turn.number, *(getattr(turn, name) for name in TURN_COLUMNS)])
        for each in participants
        for turn in each.turns
    )
    tables = {"turns.csv": _table(("turn", *TURN_COLUMNS), turns)}
    events = (
        (each, [event.time, event.kind, event.data.get("turn"), event.data])
        for each in participants
        for event in each.events
    )
    tables["events.csv"] = _table(("time", "kind", "turn", "data"), events)
    for name, (kind, columns) in EVENT_TABLES.items():
        rows = (
            (each, [event.time, *map(event.data.get, columns)]) for each in participants for event in each.of_kind(kind)
        )
        tables[name] = _table(("time", *columns), rows)
    return tables


def _table(columns: Sequence[str], rows: Rows) -> bytes:
    body = (map(_cell, [who.name, who.simulated, *cells]) for who, cells in rows)
    return sheet_bytes([["participant", "simulated", *columns], *body])


def _cell(value: object) -> object:
    match value:
        case str():
            return plain(value)
        case bool() | list() | dict():
            return json.dumps(value)  # which escapes every control character, and so keeps the exact text
        case float():
            return round(value, 6)
    return value
