"""What a mouse or a finger does, beyond the controls."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pointed:
    """A click on that choice. With its label, so that it cannot take another that has since come to its place."""

    place: int
    label: str


@dataclass(frozen=True)
class Scrolled:
    """Bring the row at this place into view."""

    place: int
