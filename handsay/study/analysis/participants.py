"""A study's records, read once into what the exports and the report need."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from calibration.profile import Profile
from device.data.errors import HandsayError
from handsay.study.enrolment import Enrolment
from handsay.study.record import CAMERAS, Event, Record
from handsay.study.turns import Turn, turns_in

COPIES = "copies.txt"
# What XML cannot hold, or a terminal would obey.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Participant:
    record: Record
    events: list[Event]

    @property
    def name(self) -> str:
        return self.record.participant

    @property
    def label(self) -> str:
        return self.name + " (simulated)" * self.simulated

    @property
    def simulated(self) -> bool:
        return self.enrolment.simulated

    @cached_property
    def enrolment(self) -> Enrolment:
        return Enrolment.among(self.events) or Enrolment(0, 0, simulated=False)

    @cached_property
    def turns(self) -> list[Turn]:
        return turns_in(self.events)

    def of_kind(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    def consented(self, who: str) -> list[str]:
        """The kinds of data to which their latest answer was yes."""
        answers = {each.data["kind"]: each.data["given"] for each in self.of_kind("consent") if each.data["who"] == who}
        return [kind for kind, given in answers.items() if given]


def participants_of(profile: Profile, study: str) -> list[Participant]:
    """In the order that they enrolled."""
    found = [Participant(record, record.events()) for record in Record.all_of(profile, study)]
    if not found:
        raise HandsayError(f"the study {study} has no participants in the profile {profile.name}")
    return sorted(found, key=lambda each: each.enrolment.order)


def file_names(participant: str) -> list[str]:
    """In an export: their ELAN file, and then a video for each camera."""
    return [f"{participant}.eaf", *(f"{participant}-{camera}.mp4" for camera in CAMERAS)]


def note_copy(participants: Iterable[Participant], path: Path) -> None:
    """Records where their data went, for a withdrawal. Call it before writing, since half an export is a copy too."""
    for record in (each.record for each in participants):
        if (line := plain(str(path.resolve()))) not in copies_of(record):
            with (record.folder / COPIES).open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")


def copies_of(record: Record) -> list[str]:
    path = record.folder / COPIES
    return path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []


def plain(text: str) -> str:
    """On one line, with a visible mark for each control character."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))
