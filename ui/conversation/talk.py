"""What both people have said, in order. It is held in memory only."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from device.captions.events import CaptionsChanged, Listening

KEPT_LINES = 500
PASSAGE = re.compile(r"\S.{0,79}(?= |$)|\S.{0,79}")
ANSWER_PHRASES = 2  # a question stays in view until the wearer has said more phrases than this
MAX_REPLY_LENGTH = 2000

# The wearer's two phrases about captions. Each is offered in these very words, when it is needed.
TELL_OF_CAPTIONS = "This device shows me your words. It keeps no sound."
CONFIRM_NUMBER = "Please write that number down."

NUMBER = re.compile(
    r"\d|\b(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen(th)?|(twen|thir|for|fif|six|"
    r"seven|eigh|nine)t(y|ieth)|hundred|thousand|million|half|dozen|grand|first|second|third|(four|fif|six|seven|"
    r"eigh|nin|ten|eleven|twelf)th)\b",
    re.IGNORECASE,
)


class Kind(StrEnum):
    """As the notes name them."""

    SAID = "said"
    STOPPED = "stopped"
    SHOWN = "shown"  # it could not be spoken
    REPLY = "reply"  # typed by the partner
    CAPTION = "caption"


@dataclass(frozen=True)
class Line:
    kind: Kind
    text: str
    final: bool = True

    @property
    def is_theirs(self) -> bool:
        return self.kind in (Kind.REPLY, Kind.CAPTION)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [each.span() for each in PASSAGE.finditer(self.text)]


class Passage(NamedTuple):
    """What one step of the dial scrolls by."""

    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Talk:
    lines: tuple[Line, ...] = ()
    captions: CaptionsChanged = field(default_factory=CaptionsChanged)
    to_tell: bool = False  # captions were turned on, and the wearer has said nothing since
    partner_view: bool = False  # their window is open

    @property
    def is_captioning(self) -> bool:
        return self.captions.listening is not Listening.OFF

    @cached_property
    def is_two_sided(self) -> bool:
        return self.is_captioning or any(line.is_theirs for line in self.lines)

    @cached_property
    def passages(self) -> list[Passage]:
        return [Passage(place, *span) for place, line in enumerate(self.lines) for span in line.spans]

    @cached_property
    def their_turn(self) -> tuple[Line, ...]:
        """What the wearer is answering."""
        return self._theirs_before(ANSWER_PHRASES)

    @cached_property
    def question(self) -> tuple[Line, ...]:
        """The last question of their turn, and all that they have said since."""
        turn = self.their_turn
        for place, line in reversed(list(enumerate(turn))):
            if asked := list(re.finditer(r"(?:(?<=[.?!] )|^)(?:(?![.?!] ).)*\?+", line.text)):
                rest = line.text[asked[-1].end() :].strip()
                after = [replace(line, text=rest)] * bool(rest)
                return (replace(line, text=asked[-1][0]), *after, *turn[place + 1 :])
        return ()

    @cached_property
    def phrase_to_offer(self) -> str:
        if any(
            line.kind is Kind.CAPTION and line.final and NUMBER.search(line.text) for line in self._theirs_before(0)
        ):
            return CONFIRM_NUMBER
        return TELL_OF_CAPTIONS if self.to_tell and self.is_captioning else ""

    def adding(self, line: Line) -> "Talk":
        """A caption replaces the unfinished one, if there is one. An empty caption only removes it."""
        lines, new = list(self.lines), [line] * bool(line.text.strip())
        place = next((place for place, each in enumerate(lines) if not each.final), None)
        if line.kind is Kind.CAPTION and place is not None:
            lines[place : place + 1] = new
        else:
            lines += new
        return replace(self, lines=tuple(lines[-KEPT_LINES:]), to_tell=self.to_tell and line.is_theirs)

    def _theirs_before(self, own_lines: int) -> tuple[Line, ...]:
        """Their last run of lines, unless more than that many of the wearer's have followed it."""
        answers = len(list(takewhile(lambda line: not line.is_theirs, reversed(self.lines))))
        earlier = self.lines[: len(self.lines) - answers] if answers <= own_lines else ()
        return tuple(takewhile(lambda line: line.is_theirs, reversed(earlier)))[::-1]
