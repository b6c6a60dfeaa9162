"""When a participant joined a study, and which order of conditions they were given."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from device.data.errors import HandsayError
from handsay.study.plan import Study
from handsay.study.record import Event, Record


@dataclass(frozen=True)
class Enrolment:
    place: int  # the row of the Latin square; a row that a withdrawal frees is given out again
    order: int  # higher than that of everyone who joined earlier
    simulated: bool

    @classmethod
    def among(cls, events: Iterable[Event]) -> "Enrolment | None":
        """Early records have only the place."""
        data = next((event.data for event in events if event.kind == "enrolled"), None)
        return cls(data["place"], data.get("order", data["place"]), bool(data.get("simulated"))) if data else None


def next_enrolment(records: Iterable[Record], simulated: bool) -> Enrolment:
    """Simulated participants have a Latin square of their own, so that a rehearsal does not unbalance the study."""
    others = [each for record in records if (each := Enrolment.among(record.events()))]
    taken = {each.place for each in others if each.simulated == simulated}
    place = next(number for number in count() if number not in taken)
    return Enrolment(place, 1 + max((each.order for each in others), default=-1), simulated)


def check_may_sit(record: Record, everyone: Iterable[Record], study: Study) -> None:
    """Catches a pseudonym that was mistyped or used twice, which would split one person's record or mix two."""
    name = record.participant
    for other in everyone:
        if other.participant != name and other.participant.lower() == name.lower():
            raise HandsayError(f"the study already has {other.participant}: type it that way, or use another pseudonym")
    events = record.events()
    ended = {event.data["task"] for event in events if event.kind == "task_ended"}
    if ended.issuperset(task.name for task in study.tasks) and any(event.kind == "debriefed" for event in events):
        raise HandsayError(f"{name} has already finished this study: give the next participant another pseudonym")
