"""The wizard as one more source of ranked phrases. The conversation cannot tell it from the recognizer."""

import queue
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from device.data.channels import CAMERA, GLOVE
from device.data.frames import Frames
from handsay.study.commands import Command, Refused
from handsay.study.console_state import ConsoleState
from handsay.study.finder import Offer
from handsay.study.plan import Condition, Task
from handsay.study.session.journal import Journal, Stored
from handsay.study.session.listing import as_if_recognised
from handsay.study.turns import Turn
from phrasebook.translator import Translation
from ui.conversation.events import Ranked, TakeFailed
from ui.conversation.messages import Report
from ui.live.recognition import LiveRecognizer

SOURCE_KINDS = {GLOVE: "glove", CAMERA: "video"}  # hand positions from a camera need consent to video


@dataclass
class _Take:
    number: int
    reply_to: int  # the number by which the conversation knows this take
    pieces: list[Frames] = field(default_factory=list)
    stopped_at: float | None = None
    answer: str | None = None
    shadow: Translation | None = None
    listed: tuple[str, ...] | None = None
    dropped: bool = False

    @property
    def awaits_list(self) -> bool:
        return not self.dropped and self.listed is None


class Wizard:
    """All but `hear_shadow` run on the participant's loop. `shadow` is the real recognizer, if there is a model."""

    def __init__(
        self,
        console_state: ConsoleState,
        journal: Journal,
        post: Callable[[object], None],
        earlier: Sequence[Turn],
        last_turn: int,
    ) -> None:
        self.shadow: LiveRecognizer | None = None
        self.task_of_turn = {turn.number: turn.task for turn in earlier}
        self._console_state, self._journal, self._post = console_state, journal, post
        self._from_shadow: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._turn, self._turn_open = last_turn, False
        self._take = _Take(console_state.snapshot.take, 0, dropped=True)
        self._turn_of_take: dict[int, int] = {}  # of the takes that count: not those that were restarted
        self._task, self._condition, self._seed, self._turns_done, self._ending = Task(), Condition(), "", 0, False

    def start_task(self, task: Task, condition: Condition, seed: str, turns_done: int) -> None:
        self._task, self._condition, self._seed = task, condition, seed
        self._turns_done, self._ending = turns_done, False

    @property
    def task_over(self) -> bool:
        return self._ending or 0 < self._task.turns <= self._turns_done

    @property
    def owes_list(self) -> bool:
        return self._take.awaits_list

    def answer(self, command: Command) -> tuple[str, Stored]:
        take, text = self._take, command.text
        if self._condition.source == "recognizer" and command.task == self._task.name:
            raise Refused("In this condition the recognizer answers by itself.")
        if not command.take:
            raise Refused("Nobody was waiting for an answer.", again=bool(text))
        if command.turn == self._turn and command.take != take.number and take.awaits_list:
            raise Refused("The take was restarted. Send it again if it still holds.", again=True)
        if (command.turn, command.take) != (self._turn, take.number) or not take.awaits_list:
            raise Refused(f"Turn {command.turn} no longer waits for an answer.")
        take.answer, shown = text, Offer.of(text).shown
        self._console_state.update(answer=shown, phase="signing" if take.stopped_at is None else "answered")
        new = bool(text) and all(phrase.text != text for phrase in self._console_state.book.phrases)
        return shown, self._log("answered", text=text, new=new, command=command.id)

    def end_task(self, command: Command) -> Stored:
        running = self._console_state.snapshot.stage == command.stage == "task" and command.task == self._task.name
        if not running or self.task_over:
            raise Refused("That task had not begun." if command.stage == "briefing" else "That task is already over.")
        self._ending = True
        return self._journal.log("ended_by_wizard", task=command.task, command=command.id)

    def hear_shadow(self, message: object) -> None:
        """From any thread."""
        self._from_shadow.put(message)
        self._post(None)  # it wakes the loop

    def get_ready(self, book: str) -> None:
        if self.shadow:
            self.shadow.get_ready(book)

    def begin(self, turn: int, book: str | None, again: bool) -> None:
        if again and self._turn_open:
            del self._turn_of_take[self._take.number]
            self._log("restarted")
        else:
            self.end_turn()
            self._turn, self._turn_open = self._turn + 1, True
            self.task_of_turn[self._turn] = self._task.name
            self._log("started", task=self._task.name, condition=self._condition.name)
        self._take = _Take(self._take.number + 1, turn)
        self._turn_of_take[self._take.number] = self._turn
        self._console_state.update(
            take=self._take.number,
            turn=self._turn,
            phase="signing",
            started_at=time.monotonic(),
            stopped_at=None,
            answer=None,
            shadow=(),
            shadow_fault="",
        )
        if self.shadow:
            self.shadow.begin(self._take.number, book, again)

    def push(self, frames: Frames) -> None:
        if self._take.stopped_at is None and not self._take.dropped:
            self._take.pieces.append(frames)
        if self.shadow:
            self.shadow.push(frames)

    def finish(self) -> None:
        take = self._take
        take.stopped_at = time.monotonic()
        self._log("stopped")
        self._console_state.update(phase="waiting" if take.answer is None else "answered", stopped_at=take.stopped_at)
        if self.shadow:
            self.shadow.finish()

    def drop(self) -> None:
        self._take.dropped = True
        if self.shadow:
            self.shadow.drop()

    def confirm(self, text: str) -> None:
        if self._turn_open and text in (listed := self._take.listed or ()):
            self._log("chosen", rank=listed.index(text) + 1, text=text)

    def observe(self, said: Report) -> None:
        match said.fields:
            case {"event": "choices", "phrases": phrases} if self._turn_open:
                self._log("listed", phrases=phrases)
                self._console_state.update(phase="choosing")
            case {"event": "speaking", "text": text}:
                if self._turn_open:
                    self._log("sounded", text=text)
                else:
                    self._journal.log("said_unsigned", text=text)
                self._console_state.update(phase="speaking")
            case {"event": "speech_failed", "text": text}:
                self._log("unspoken", text=text)
                self.end_turn()
            case {"event": "ready"}:
                self.end_turn()

    def tick(self) -> None:
        for _ in range(self._from_shadow.qsize()):
            self._read_shadow(self._from_shadow.get())
        take = self._take
        if not take.awaits_list or take.stopped_at is None:
            return
        answered = take.shadow if self._condition.source == "recognizer" else take.answer
        if answered is not None and time.monotonic() - take.stopped_at >= self._condition.min_delay:
            result = answered if isinstance(answered, Translation) else self._listing(answered)
            take.listed = result.phrases
            self._post(Ranked(take.reply_to, result))

    def end_turn(self, cut_off: bool = False) -> None:
        """The turn is on disk before the next can begin."""
        take = self._take
        take.dropped = True
        if self._turn_open:
            if take.pieces and take.stopped_at is not None:
                whole = Frames.joined(take.pieces).in_order()
                allowed = [
                    whole.of_source(source) for source, kind in SOURCE_KINDS.items() if kind in self._journal.allowed
                ]
                if allowed:
                    self._journal.frames(self._turn, Frames.joined(allowed).in_order())
            self._log("ended", cut_off=cut_off)
            self._journal.flush()
            self._turn_open = False
            self._turns_done += take.listed is not None and not cut_off
        self._console_state.update(phase="ready", started_at=None, turns_done=self._turns_done)

    def _read_shadow(self, message: object) -> None:
        """The shadow's answers name their take, so one that comes after its turn has ended still goes to that turn."""
        take = self._take
        match message:
            case Ranked(number, result) if turn := self._turn_of_take.get(number):
                self._journal.log("shadow", turn=turn, signs=" ".join(result.signs), phrases=result.phrases)
                if number == take.number:
                    take.shadow = result
                    if self._condition.source != "wizard":  # it would sway a wizard who is meant to work alone
                        self._console_state.update(shadow=list(map(Offer.of, result.phrases)))
            case TakeFailed(number, reason) if turn := self._turn_of_take.get(number):
                self._journal.log("shadow_failed", turn=turn, text=reason)
                if number == take.number and take.awaits_list:
                    self._console_state.update(shadow_fault=reason)
                    if self._condition.source == "recognizer":
                        self._post(TakeFailed(take.reply_to, reason))

    def _listing(self, meant: str) -> Translation:
        rng = random.Random(f"{self._seed}/{self._turn}")
        result, error = as_if_recognised(meant, self._take.shadow, self._condition, self._console_state, rng)
        if error:
            self._log("seeded", error=error)
        return result

    def _log(self, event: str, **data: object) -> Stored:
        return self._journal.log(event, turn=self._turn, **data)
