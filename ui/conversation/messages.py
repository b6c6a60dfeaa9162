"""What passes between a conversation and its user, besides controls and pictures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    """One line of --headless."""

    fields: dict[str, object]


def report(event: str, **fields: object) -> Report:
    return Report({"event": event, **fields})


@dataclass(frozen=True)
class Typed:
    text: str  # "\b" deletes


@dataclass(frozen=True)
class Replied:
    """The hearing partner has typed a reply."""

    text: str


@dataclass(frozen=True)
class PartnerViewChanged:
    """Their window has opened or closed."""

    is_open: bool
