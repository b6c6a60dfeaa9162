"""Prompts for takes one after another, grades each, and has it on disk before the next prompt."""

from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from calibration.history.actions import Action
from calibration.teaching.grading import Grade, Grader
from calibration.teaching.prompts import Sentence
from device.data.errors import HandsayError
from device.data.takes import NOT_SIGNING, POSE_PREFIX
from phrasebook.slots import Draft
from ui.conversation.messages import report
from ui.hub.dialogue import REDO, Dialogue
from ui.hud.icons.signs import SignIcons
from ui.teaching.calibrating import SKIP, Wearer
from ui.teaching.prompt_screens import PromptScreen, Verdict, draw_recording

UNDO, FINISH = "Undo", "Finish"
GRADED_AGAINST = 400  # of the latest takes


@dataclass(frozen=True)
class Saved:
    id: int
    prompt: Sentence
    problem: str


class Recorder:
    """`meanings` gives the English of the prompts that have any."""

    def __init__(
        self,
        dialogue: Dialogue,
        action: Action,
        wearer: Wearer,
        meanings: Mapping[Sentence, str],
        icons: SignIcons | None = None,
    ) -> None:
        self._dialogue, self._action, self._wearer, self._meanings = dialogue, action, wearer, meanings
        self._store, self._icons = action.profile.store, icons
        self.saved: list[Saved] = []
        self._grader, self._scores = Grader(), list[float]()
        self._worker = ThreadPoolExecutor(1, "grader")
        self._next_grader: Future[Grader] = self._worker.submit(self._new_grader)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def record(self, title: str, prompts: Iterable[Sentence]) -> bool:
        """False if the wearer chose to finish before the end."""
        due, first = deque(prompts), len(self.saved)
        verdict: Verdict = "", None
        total = len(due)
        while True:
            mine = len(self.saved) > first
            if not due and not mine:
                return True
            prompt = due[0] if due else ()
            heading = f"{title}: {total - len(due) + 1} of {total}" if due else title
            offers = [REDO, UNDO] * mine + [SKIP, FINISH] * bool(due)
            said = (
                report("prompt", signs=list(prompt), left=len(due))
                if due
                else report("recorded", takes=len(self.saved) - first)
            )
            english = Draft.of(self._meanings.get(prompt, "")).shown
            screen = PromptScreen(heading, prompt, english, verdict, self._icons)
            choice = screen.ask(self._dialogue, said, offers)
            if choice == FINISH or (not choice and not due):
                return not due
            if choice == SKIP:
                due.popleft()
                verdict = "Skipped", None
            elif choice == UNDO:
                due.appendleft(self._withdraw(-1))
                verdict = "Undone", None
            else:
                grade, advice = self._take(self.saved[-1].prompt if choice == REDO else prompt)
                if grade.usable and choice == REDO:
                    self._withdraw(-2)  # only now, so that a failed redo loses nothing
                elif grade.usable:
                    due.popleft()
                verdict = _verdict(grade, advice)

    def _take(self, prompt: Sentence) -> tuple[Grade, str]:
        """Records and saves one take. Returns its grade, and any fault of the sensors or the picture."""
        hub = self._dialogue.hub
        captured = self._dialogue.capture(partial(draw_recording, prompt, hub.status), report("signing"), prompt)
        grade, saved_as = Grade(captured.trouble, usable=False), None
        if captured.frames:
            take = self._wearer.take(f"take-{len(self.saved) + 1}", captured.frames, prompt)
            if self._next_grader.done() and not self._next_grader.exception():
                self._grader = self._next_grader.result()
            grade = self._grader.grade(take, self._scores)
            if grade.usable:
                try:
                    saved_as = next(iter(self._action.add_takes([take])), None)
                    grade = grade if saved_as else Grade("The same as an earlier take", usable=False)
                except HandsayError as error:
                    grade = replace(grade, problem=str(error), usable=False)
        if saved_as:
            self.saved.append(Saved(saved_as, prompt, grade.problem))
            if self._next_grader.done():
                self._next_grader = self._worker.submit(self._new_grader)
        hub.tell(report("take", id=saved_as, saved=grade.usable, problem=grade.problem))
        return grade, "" if captured.frames and prompt == (NOT_SIGNING,) else captured.fault

    def _withdraw(self, place: int) -> Sentence:
        with self._action.change() as change:
            change.mark([self.saved[place].id], deleted=True)
        self._dialogue.hub.tell(report("withdrawn", id=self.saved[place].id))
        return self.saved.pop(place).prompt

    def _new_grader(self) -> Grader:
        records = self._store.records()
        poses = [record for record in records[:-GRADED_AGAINST] if record.signs.startswith(POSE_PREFIX)]
        earlier = self._store.takes([record.id for record in (*poses, *records[-GRADED_AGAINST:])])
        return Grader(list(earlier.values()), (self._wearer.signer, self._wearer.session))


def _verdict(grade: Grade, advice: str) -> Verdict:
    problem = advice or grade.problem
    if not grade.usable:
        return f"Not saved. {problem}", False
    return (f"Saved, but there is a problem. {problem}", False) if problem else ("Saved. That was good", True)
