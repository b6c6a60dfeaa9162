"""The report's figures, as plain JSON. report.html defines each; a figure with no data is None."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from device.data.takes import base_glosses, glosses
from handsay.study.analysis.findings import Figures, findings
from handsay.study.analysis.participants import Participant
from handsay.study.analysis.vocabulary import book_of_study, uses_in
from handsay.study.plan import Study
from handsay.study.record import Event
from handsay.study.turns import Turn

PARTS = ("restarting", "signing", "waiting", "choosing", "preparing", "speaking")
SCALE = range(1, 6)


def figures(study: Study, participants: Sequence[Participant]) -> Figures:
    turns = [turn for each in participants for turn in each.turns]
    ratings = [event for each in participants for event in each.of_kind("rating")]
    # The file may have been edited since, so the records may have conditions that it no longer lists.
    used = [*(turn.condition for turn in turns), *(event.data["condition"] for event in ratings)]
    book = book_of_study(study)
    return {
        "study": study.name,
        "simulated": any(each.simulated for each in participants),
        "participants": {
            "enrolled": len(participants),
            "simulated": sum(each.simulated for each in participants),
            "without_turns": [each.name for each in participants if not each.turns],
        },
        **findings(book, participants, uses_in(book, participants)),
        "overall": _results(turns, ratings),
        "conditions": {
            name: _results(
                [turn for turn in turns if turn.condition == name],
                [event for event in ratings if event.data["condition"] == name],
            )
            for name in dict.fromkeys([*(condition.name for condition in study.conditions), *used])
        },
    }


def _results(all_turns: Sequence[Turn], ratings: Sequence[Event]) -> Figures:
    """Turns that were cut off are left out of times and outcomes, since their condition did not end them."""
    turns = [turn for turn in all_turns if not turn.cut_off]
    spoken = [moments for turn in turns if (moments := _moments(turn))]
    steps = [[after - before for before, after in pairwise(moments)] for moments in spoken]
    finished = [(len(turn.said.split()), turn.ended - turn.started) for turn in turns if turn.ended is not None]
    ranks = [turn.rank for turn in turns if turn.rank]
    listed, misses = sum(turn.listed is not None for turn in turns), sum(turn.missed for turn in turns)
    restarts = sum(turn.restarts for turn in turns)
    delays = [max(0.0, t.answered - t.stopped) for t in turns if t.answered is not None and t.stopped is not None]
    return {
        "turns": len(all_turns),
        "cut_off": len(all_turns) - len(turns),
        "seconds": _spread([moments[-1] - moments[0] for moments in spoken]),
        "parts": {part: _spread([each[number] for each in steps]) for number, part in enumerate(PARTS)},
        "words_per_minute": _ratio(60 * sum(words for words, _ in finished), sum(time for _, time in finished)),
        "ranks": {str(rank): count for rank, count in sorted(Counter(ranks).items())},
        "mean_rank": _ratio(sum(ranks), len(ranks)),
        "restarts": restarts,
        "restarts_per_turn": _ratio(restarts, len(turns)),
        "misses": misses,
        "miss_rate": _ratio(misses, listed),
        "seeded": {error: sum(turn.seeded == error for turn in turns) for error in ("lower", "missing")},
        "wizard_delay": _spread(delays),
        "shadow": _shadow([turn for turn in all_turns if turn.shadow_signs is not None]),
        "ratings": _ratings(ratings),
    }


def _moments(turn: Turn) -> list[float]:
    """The times at which the PARTS begin and end. It is empty unless the turn went through all of them."""
    times = turn.started, turn.last_started, turn.stopped, turn.listed, turn.chosen, turn.sounded, turn.ended
    return [] if None in times else [time for time in times if time is not None]


def _shadow(turns: Sequence[Turn]) -> Figures:
    answered = [turn for turn in turns if turn.meant]
    pairs = [(signs, _signs(turn.shadow_signs or "")) for turn in turns if (signs := _signs(turn.signs))]
    noted = sum(len(signed) for signed, _ in pairs)
    return {
        "turns": len(answered),
        **{
            f"phrase_top_{rank}": _ratio(sum(t.meant in t.shadow_phrases[:rank] for t in answered), len(answered))
            for rank in (1, 3)
        },
        "signs": noted,
        "sign_accuracy": _ratio(noted - sum(Levenshtein.distance(*pair) for pair in pairs), noted),
    }


def _ratings(ratings: Sequence[Event]) -> Figures:
    answers = defaultdict(list)
    for event in ratings:
        answers[event.data["question"]].append(event.data["value"])
    return {
        question: _spread(values) | {"counts": [values.count(value) for value in SCALE]}
        for question, values in answers.items()
    }


def _signs(text: str) -> tuple[str, ...]:
    return base_glosses(glosses(text))


def _spread(values: Collection[float]) -> Figures:
    array = np.array(values, float)
    found = map(float, (array.mean(), *np.percentile(array, [50, 90]))) if values else [None] * 3
    return {"count": len(values), **dict(zip(("mean", "median", "p90"), found, strict=True))}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
