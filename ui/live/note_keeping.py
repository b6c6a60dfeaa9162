"""Keeps and exports a conversation's notes, beside the loop."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from calibration.notes import Notes, as_markdown
from calibration.outputs.kinds import Kind
from calibration.outputs.output import Writer
from ui.conversation.events import NotesExported, NotesListed
from ui.live.saving import Saver


@dataclass(frozen=True)
class NoteKeeper:
    notes: Notes
    saver: Saver
    writer: Writer | None  # None if they are a study's, and not the wearer's to export
    post: Callable[[NotesListed | NotesExported], None]

    def list_them(self) -> None:
        self.saver.save("the notes", self._list)

    def add(self, kind: str, text: str) -> None:
        def job() -> None:
            if self.notes.add(kind, text):
                self._list()

        self.saver.save("the notes", job)

    def export(self, name: str) -> None:
        def job() -> None:
            assert self.writer
            documents = platformdirs.user_documents_path()
            documents.mkdir(exist_ok=True)
            path = Path(documents, f"handsay-notes-{name}.md")
            self.writer.output(path, Kind.NOTES).write(as_markdown(self.notes.path_of(name)).encode())
            self.post(NotesExported(path))

        self.saver.save("the exported notes", job)

    def _list(self) -> None:
        if self.writer:
            self.post(NotesListed(self.notes.latest()))
