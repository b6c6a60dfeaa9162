"""The phrases, and the ways of signing them, that participants used and the scenario's book lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from device.data.errors import HandsayError
from device.data.takes import MAX_TAKE_SECONDS, NOT_SIGNING, Take, base_glosses, gloss_of, glosses
from handsay.study.analysis.participants import Participant
from handsay.study.analysis.signers import signer_of
from handsay.study.analysis.vocabulary import Use, book_of_study, uses_in
from handsay.study.plan import Study
from phrasebook.notation import Pattern
from phrasebook.own import check_keepable


class Proposal(NamedTuple):
    text: str
    signs: Pattern
    new: bool  # the phrase itself, and not only this way of signing it
    uses: list[Use]

    @property
    def fault(self) -> str:
        """Why a phrasebook cannot hold it, if so."""
        try:
            check_keepable(self.text, self.signs)
        except HandsayError as error:
            return str(error)
        return ""


def proposals(study: Study, participants: Sequence[Participant]) -> list[Proposal]:
    """The most used phrase comes first. Among its ways, noted ones come first, and then the most used."""
    ways: dict[tuple[str, Pattern], list[Use]] = defaultdict(list)
    turns: Counter[str] = Counter()
    for use in uses_in(book_of_study(study), participants):
        if (use.is_new_phrase or use.is_new_way) and NOT_SIGNING not in use.label:
            ways[use.phrase, base_glosses(_label(use))].append(use)
            turns[use.phrase] += 1
    found = [Proposal(text, signs, uses[0].is_new_phrase, uses) for (text, signs), uses in ways.items()]
    return sorted(found, key=lambda each: (-turns[each.text], each.text, not each.uses[0].label, -len(each.uses)))


def training_takes(study: Study, participants: Sequence[Participant]) -> Iterator[Take]:
    """A take for each turn whose readings were kept, with no signs where they are unknown."""
    signers = {each.name: signer_of(each) for each in participants}
    readings = {
        each.name: each.record.frames_of_turns({turn.number: turn.signing_time for turn in each.turns})
        for each in participants
    }
    for use in uses_in(book_of_study(study), participants):
        name = use.participant.name
        if (frames := readings[name].get(use.turn.number)) and frames.seconds <= MAX_TAKE_SECONDS:
            from_zero = replace(frames, times=frames.times - frames.times[0])
            yield Take(f"{name}-{use.turn.number}", from_zero, _label(use), signers[name], study.name)


def _label(use: Use) -> Pattern:
    """The noted signs. With none, a new phrase gets one sign for all of it, such as IS-THERE-A-MOAT.

    So does a phrase that the book has since gained with that sign. Glossing one turn never relabels another.
    """
    own_sign = glosses(gloss_of(use.phrase))
    return use.label or (own_sign if use.is_new_phrase or own_sign in (use.ways or ()) else ())
