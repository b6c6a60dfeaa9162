"""When a participant joined a study, and which order of conditions they were given."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from handsay.study.record import Event, Record


@dataclass(frozen=True)
class Enrolment:
    place: int  # in the Latin square; one that a withdrawal frees is given out again, which keeps it balanced
    order: int  # higher than that of everyone who joined earlier
    simulated: bool

    @classmethod
    def among(cls, events: Iterable[Event]) -> "Enrolment | None":
        """Early records have only the place."""
        data = next((event.data for event in events if event.kind == "enrolled"), None)
        return cls(data["place"], data.get("order", data["place"]), bool(data.get("simulated"))) if data else None


def next_enrolment(records: Iterable[Record], simulated: bool) -> Enrolment:
    others = [each for record in records if (each := Enrolment.among(record.events()))]
    taken = {each.place for each in others}
    place = next(number for number in count() if number not in taken)
    return Enrolment(place, 1 + max((each.order for each in others), default=-1), simulated)
