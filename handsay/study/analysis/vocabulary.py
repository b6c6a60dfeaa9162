"""What each turn was about and how it was signed, beside what the scenario's book has."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from device.data.takes import NOT_SIGNING, POSE_PREFIX, base_glosses, glosses
from handsay.study.analysis.participants import Participant, plain
from handsay.study.plan import Study
from handsay.study.turns import Turn
from phrasebook.book import SHIPPED, Phrasebook, read_phrasebook
from phrasebook.notation import Pattern
from phrasebook.slots import Draft


@dataclass(frozen=True)
class Use:
    participant: Participant
    turn: Turn
    phrase: str  # the wizard's, or else the one chosen; empty if there was neither
    ways: tuple[Pattern, ...] | None  # the book's, or None if it lacks the phrase
    label: Pattern  # the signs as they were noted

    @cached_property
    def signs(self) -> Pattern:
        """Variants count as their sign."""
        return () if NOT_SIGNING in self.label else base_glosses(self.label)

    @property
    def is_new_phrase(self) -> bool:
        return bool(self.turn.meant) and self.ways is None

    @property
    def is_new_way(self) -> bool:
        """If the participant chose another phrase than the wizard's, their signs did not mean the wizard's."""
        turn = self.turn
        other_picked = turn.meant and shown(turn.picked) not in ("", shown(turn.meant))
        passed_over = other_picked and turn.seeded != "missing"
        return self.ways is not None and bool(self.signs) and self.signs not in self.ways and not passed_over


def book_of_study(study: Study) -> Phrasebook:
    """Without the profile's own phrases, so that adding what a study found does not change its findings."""
    return read_phrasebook(SHIPPED.get(study.scenario, Path(study.scenario)))


def uses_in(book: Phrasebook, participants: Sequence[Participant]) -> list[Use]:
    """One for each turn."""
    ways = {phrase.text: phrase.patterns for phrase in book.phrases}
    turns = [(each, turn, plain(turn.meant or turn.picked)) for each in participants for turn in each.turns]
    spelling = _spellings((text for *_, text in turns), ways)
    return [Use(each, turn, spelling[text], ways.get(spelling[text]), _label(turn)) for each, turn, text in turns]


def people_in(uses: Iterable[Use]) -> list[Participant]:
    return list({use.participant.name: use.participant for use in uses}.values())


def _spellings(texts: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """A hurried wizard drops capitals and full stops. This maps each text to the book's form, or the commonest."""
    used = Counter(texts)
    first: dict[str, str] = {}
    for text in [*known, *sorted(used, key=lambda text: (-used[text], text))]:
        first.setdefault(_loosely(text), text)

    def spelling(text: str) -> str:
        usual = first[_loosely(text)]
        is_unmarked = usual[-1:].isalnum() and usual not in known
        return first.get(f"{_loosely(text)}?", usual) if is_unmarked else usual

    return {text: text if text in known else spelling(text) for text in used}


def _loosely(text: str) -> str:
    """A question mark is kept, since a question is another phrase than its statement."""
    return shown(text).casefold().rstrip(".! ") or text


@cache
def shown(text: str) -> str:
    """With its slots as gaps."""
    return Draft.of(text).shown


def _label(turn: Turn) -> Pattern:
    signs = glosses(plain(turn.signs))
    return () if any(sign.startswith(POSE_PREFIX) for sign in signs) else signs
