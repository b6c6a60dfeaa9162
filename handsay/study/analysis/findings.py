"""The report's figures on vocabulary: what the book lacks, what was used, and how fast that grew."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from device.data.takes import base_glosses
from handsay.study.analysis.participants import Participant
from handsay.study.analysis.vocabulary import Use, people_in, shown
from phrasebook.book import Phrasebook

PERCENTS = (80, 90, 95)

Figures = dict[str, Any]


def findings(book: Phrasebook, participants: Sequence[Participant], uses: Sequence[Use]) -> Figures:
    known_signs = set(base_glosses(book.signs))
    new_phrases = [use for use in uses if use.is_new_phrase]
    not_understood = [use for use in uses if use.turn.answered is not None and not use.turn.meant]
    return {
        "lacking": {
            "turns_with_a_phrase": sum(bool(use.phrase) for use in uses),
            "turns_with_a_new_phrase": len(new_phrases),
            "turns_with_signs": sum(bool(use.signs) for use in uses),
            "turns_with_a_new_sign": sum(not known_signs.issuperset(use.signs) for use in uses),
            "turns_not_understood": len(not_understood),
            "phrases": _table(new_phrases, _phrase, _way),
            "signs": _table(uses, lambda use: set(use.signs) - known_signs, _phrase),
            "ways": _table([use for use in uses if use.is_new_way], _phrase, _way),
            "not_understood": _table(not_understood, _way, lambda _: ()),
        },
        "used": {"phrases": _table(uses, _phrase, _way), "signs": _table(uses, _signs, _phrase)},
        "growth": _growth(participants, uses),
        "coverage": {
            "phrases": _coverage([phrase for use in uses if (phrase := _phrase(use))]),
            "signs": _coverage([signs for use in uses if (signs := _signs(use))]),
        },
    }


def _phrase(use: Use) -> set[str]:
    return {shown(use.phrase)} - {""}


def _signs(use: Use) -> set[str]:
    return set(use.signs)


def _way(use: Use) -> set[str]:
    return {" ".join(use.signs)} - {""}


def _table(
    uses: Iterable[Use], items_of: Callable[[Use], Iterable[str]], details_of: Callable[[Use], Iterable[str]]
) -> list[Figures]:
    """A row for each item, starting with the one that most people used. `with` counts turns for each detail."""
    users = defaultdict(list)
    for use in uses:
        for item in items_of(use):
            users[item].append(use)
    rows: list[Figures] = [
        {"text": item, "turns": len(own), "people": len(people_in(own))}
        | {"with": dict(Counter(detail for use in own for detail in details_of(use)).most_common())}
        for item, own in users.items()
    ]
    return sorted(rows, key=lambda row: (-row["people"], -row["turns"], row["text"]))


def _growth(participants: Sequence[Participant], uses: Sequence[Use]) -> list[Figures]:
    """Someone with no phrases, or no noted signs, tells nothing of how those grow, and so has no point on the curve."""
    own = defaultdict(list)
    for use in uses:
        own[use.participant.name].append(use)
    so_far: dict[str, set[str]] = {"phrases": set(), "signs": set()}
    rows = []
    for each in participants:
        row: Figures = {"participant": each.name, "simulated": each.simulated, "turns": len(each.turns)}
        for name, items_of in ("phrases", _phrase), ("signs", _signs):
            items = {item for use in own[each.name] for item in items_of(use)}
            row[f"new_{name}"] = len(items - so_far[name]) if items else None
            so_far[name] |= items
            row[name] = len(so_far[name]) if items else None
        if row["phrases"] or row["signs"]:
            rows.append(row)
    return rows


def _coverage(needs: Sequence[set[str]]) -> Figures:
    """`needs` holds each turn's items. `covered[n]` counts the turns that the n + 1 most used items cover."""
    uses = Counter(item for items in needs for item in items)
    place = {item: number for number, item in enumerate(sorted(uses, key=lambda item: (-uses[item], item)))}
    covered = np.bincount([max(map(place.__getitem__, items)) for items in needs]).cumsum() if needs else np.empty(0)
    enough = {str(each): int((covered * 100 < each * len(needs)).sum()) + 1 if needs else None for each in PERCENTS}
    return {"turns": len(needs), "distinct": len(uses), **enough, "covered": covered.tolist()}
