"""A phrase for each imported label, so that what is learned from it can be spoken."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from device.data.errors import HandsayError
from device.data.takes import NOT_SIGNING, Take, base_glosses
from phrasebook.notation import Pattern
from phrasebook.own import check_keepable
from recognizer.spelling.letters import LETTERS, has_alphabet

MOST_PHRASES = 20_000  # well under what a phrasebook may hold


def plain_phrases(takes: Iterable[Take], known: Collection[Pattern]) -> dict[Pattern, str]:
    """A phrase of its own words for each label that is not `known`. Spelled words need none."""
    labels = dict.fromkeys(base_glosses(take.signs) for take in takes if take.labelled)
    spells = has_alphabet({sign for label in labels for sign in label})
    phrases: dict[Pattern, str] = {}
    for label in labels:
        is_spelled = all(len(sign) == 1 for sign in label) and (len(label) > 1 or (spells and label[0] in LETTERS))
        text = " ".join(label).replace("_", " ").replace("-", " ").strip().capitalize()
        if label not in known and NOT_SIGNING not in label and not is_spelled and len(phrases) < MOST_PHRASES:
            with suppress(HandsayError):
                check_keepable(text, label)
                phrases[label] = text
    return phrases
