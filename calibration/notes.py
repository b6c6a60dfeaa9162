"""Transcripts, kept only when the wearer asks: a file of JSON lines for each viewing."""

import json
import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from device.data.errors import HandsayError
from device.data.text_files import read_bytes

VERSION = 2  # the first had no captions
LISTED, HEADING_BYTES = 30, 2000
MAX_BYTES, MAX_LINES = 20_000_000, 200_000
SPEAKERS = {
    "said": "Me",
    "stopped": "Me (cut short)",
    "shown": "Me (shown, not spoken)",
    "reply": "Reply",
    "caption": "Caption (by a machine, may be wrong)",
}


class KeptNotes(NamedTuple):
    name: str  # when they began
    title: str

    @property
    def label(self) -> str:
        return f"{self.name[:10]}, {self.name[11:13]}:{self.name[13:15]}  {self.title}".strip()


class Notes:
    """The file is made with its first line."""

    def __init__(self, folder: Path, title: str = "") -> None:
        self._folder, self._title = folder, title

    @cached_property
    def _path(self) -> Path:
        return self.path_of(f"{datetime.now():%Y-%m-%d-%H%M%S}")

    def path_of(self, name: str) -> Path:
        return self._folder / f"{name}.jsonl"

    def latest(self) -> tuple[KeptNotes, ...]:
        """The newest transcripts in the folder, the newest first."""
        paths = sorted(self._folder.glob("*.jsonl"), reverse=True)[:LISTED]
        return tuple(KeptNotes(path.stem, _title_of(path)) for path in paths)

    def add(self, kind: str, text: str) -> bool:
        """Appends a line, and returns whether it was the first."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            heading = [] if file.tell() else [{"version": VERSION, "title": self._title}]
            for fields in (*heading, {"time": f"{datetime.now():%H:%M}", "kind": kind, "text": text}):
                file.write(f"\n{json.dumps(fields)}")  # on a line of its own even after one that a crash cut short
        return bool(heading)


def read_notes(path: Path) -> tuple[str, list[dict[str, str]]]:
    """The title and the lines. One that was cut short, or is otherwise damaged, is left out."""
    title, lines = "", []
    for line in read_bytes(path, MAX_BYTES, MAX_LINES).decode(errors="replace").splitlines():
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case {"version": int(version)} if version > VERSION:
                    raise HandsayError(f"{path} is from a newer handsay: upgrade to open it")
                case {"version": _, "title": str(saved)}:
                    title = title or _printable(saved)
                case {"time": str(time), "kind": str(kind), "text": str(text)} if kind in SPEAKERS:
                    lines.append({"time": _printable(time), "kind": kind, "text": _printable(text)})
    return title, lines


def as_markdown(path: Path, title: str = "") -> str:
    saved_title, lines = read_notes(path)
    rows = [f"- {line['time']} **{SPEAKERS[line['kind']]}:** {_literal(line['text'])}" for line in lines]
    return "\n".join([f"# {_literal(title or saved_title or 'Viewing')}", "", path.stem[:10], "", *rows, ""])


def _title_of(path: Path) -> str:
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError), path.open("rb") as file:
        return _printable(str(json.loads(file.read(HEADING_BYTES).strip().splitlines()[0])["title"]))
    return ""


def _printable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which no output can."""
    return text.encode(errors="replace").decode()


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#|~])", r"\\\1", text)
