"""The console's lists of turns and marks. They are made from stored events alone, so they show nothing unsaved."""

from collections.abc import Sequence

from handsay.study.console_state import ConsoleState
from handsay.study.record import Event
from handsay.study.turns import Turn, gather
from phrasebook.slots import Draft

TURNS_SHOWN = 30


class Board:
    def __init__(self, console_state: ConsoleState, earlier: Sequence[Event]) -> None:
        self._console_state = console_state
        self._turns: dict[int, Turn] = {}
        self._marks: list[dict[str, object]] = []
        self.add(earlier)

    def add(self, events: Sequence[Event]) -> None:
        for event in events:
            gather(self._turns, event)
        self._marks += [event.data for event in events if event.kind == "mark"]
        rows = [_row(turn) for turn in list(self._turns.values())[-TURNS_SHOWN:]]
        self._console_state.update(turns=rows, marks=tuple(self._marks))


def _row(turn: Turn) -> dict[str, object]:
    answer = "" if turn.answered is None else Draft.of(turn.meant).shown or "(not understood)"
    return {"turn": turn.number, "task": turn.task, "about": answer or turn.said, "signs": turn.signs}
