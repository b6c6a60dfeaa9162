"""What every decoder does: frames in, as they come, and scored sign sequences out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from device.data.frames import Frames
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.search.viterbi import Hypothesis

Span = tuple[float, float]  # a start and an end, in seconds on the frames' own clock


@dataclass(frozen=True)
class Decoded:
    best: dict[str, list[Hypothesis]]  # by grammar, best first; empty lists if the take was too short
    doubtful: bool  # the take looks like rest, or like no sign that was taught
    unexpected: bool = False  # it is signing, but not in the signs of the book's patterns
    # For each sign of the best reading, the signs that it may be, and how much worse each fits, in cosine.
    rivals: Sequence[Mapping[str, float]] = ()
    trouble: str = ""  # how the glove is not as it was taught


class Decoding(Protocol):
    """One take."""

    def push(self, frames: Frames) -> None: ...

    def so_far(self, grammar: str) -> Hypothesis | None:
        """The best reading if the take ended here, where the decoder has one. It changes nothing."""

    def finish(self, wanted: int) -> Decoded:
        """The session learns from the take, for the sake of later ones."""

    def spans(self, signs: Sequence[str]) -> list[Span]:
        """When each sign of one of the finished take's readings was made."""

    def confirm(self, ways: Sequence[Sequence[str]]) -> Evidence | None:
        """The wearer chose a phrase that has these ways of signing it. If the take holds one of them, learn from it."""


class Decoder(Protocol):
    def begin(self, session: SessionAdaptation | None) -> Decoding:
        """With no session, it is the first take of a new one."""
