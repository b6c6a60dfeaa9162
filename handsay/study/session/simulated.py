"""The participant of `study demo`: agrees to everything, signs, and picks the phrase meant if it is listed."""

import random
import time
from collections import deque
from collections.abc import Sequence

from device.controls.bindings import Control
from handsay.study.console_state import ConsoleState
from phrasebook.book import COMMITS, Phrasebook
from phrasebook.notation import Pattern
from phrasebook.slots import SLOT, Draft
from ui.conversation.messages import Report
from ui.hub.frontend import Frontend, Input, Picture, Status

PAUSE_SECONDS = 0.6
COMMON_PHRASES = 40


class SimulatedParticipant:
    """`window`, if given, shows their HUD."""

    def __init__(self, book: Phrasebook, console_state: ConsoleState, window: Frontend | None) -> None:
        plain = [each for each in book.phrases if not SLOT.search(each.text) and COMMITS not in each.tags]
        self._phrases, self._console_state, self._window = (
            (plain or list(book.phrases))[:COMMON_PHRASES],
            console_state,
            window,
        )
        self._rng = random.Random(0)
        self._wanted = self._phrases[0]
        self._due: deque[Control] = deque()
        self._due_at = 0.0

    def take_signs(self, again: bool) -> Pattern:
        self._wanted = self._wanted if again else self._rng.choice(self._phrases)
        self._console_state.update(wanted=self._wanted.text)
        return self._wanted.usual_way

    def inputs(self, busy: bool) -> list[Input]:
        closed = self._window and Control.QUIT in self._window.inputs(busy)
        ready = self._due and time.monotonic() >= self._due_at
        return [Control.QUIT] if closed else [self._due.popleft()] if ready else []

    def show(self, picture: Picture, status: Status) -> None:
        if self._window:
            self._window.show(picture, status)

    def tell(self, reports: Sequence[Report]) -> None:
        for said in reports:
            match said.fields:
                case {"event": "consent" | "task" | "debrief" | "ready" | "speech_failed"}:
                    self._plan(Control.PRESS)
                case {"event": "performed"} if self._console_state.snapshot.phase == "signing":
                    self._plan(Control.PRESS, pause=0)
                case {"event": "consent_to"}:
                    self._plan(Control.NEXT, Control.SELECT, pause=0)
                case {"event": "rating"}:
                    self._plan(*[Control.NEXT] * self._rng.randint(2, 4), Control.SELECT)
                case {"event": "choices", "phrases": list(phrases), "rejected": rejected}:
                    # A phrase that the wizard wrote is taken to be what was meant.
                    in_book = {Draft.of(each.text).shown for each in self._console_state.book.phrases}
                    written = [text for text in phrases if text not in in_book]
                    meant = self._wanted.text if self._wanted.text in phrases else next(iter(written), None)
                    steps = [Control.NEXT] * (phrases.index(meant) + bool(rejected)) if meant else []
                    self._plan(*steps, Control.SELECT if meant else Control.STOP)
                case {"event": "menu"}:
                    self._plan(Control.STOP)

    def _plan(self, *controls: Control, pause: float = PAUSE_SECONDS) -> None:
        self._due, self._due_at = deque(controls), time.monotonic() + pause
