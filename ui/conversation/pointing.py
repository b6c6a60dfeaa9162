"""What a mouse or a finger does, beyond the controls."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pointed:
    """A click on a choice. It counts only if the choice at that place still has this label."""

    place: int
    label: str


@dataclass(frozen=True)
class Scrolled:
    """Bring the row at this place into view."""

    place: int
