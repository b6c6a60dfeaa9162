"""One participant, from consent to the debrief. A sitting that was cut short resumes at its task."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass

from calibration.profile import Profile
from handsay.study.console_state import ConsoleState
from handsay.study.enrolment import Enrolment, next_enrolment
from handsay.study.finder import Offer
from handsay.study.plan import KINDS, Condition, Study, Task
from handsay.study.record import Record
from handsay.study.session import screens
from handsay.study.session.board import Board
from handsay.study.session.desk import Desk
from handsay.study.session.journal import Journal
from handsay.study.session.mirror import Mirror
from handsay.study.session.voice import await_voice
from handsay.study.session.wizard import Wizard
from handsay.study.turns import turns_in
from phrasebook.book import QUICK
from ui.hub.dialogue import Dialogue, Left
from ui.hub.frontend import SIMULATED
from ui.hub.hub import Hub
from ui.live.recognition import LiveRecognizer

HOTKEYS = 9


@dataclass(frozen=True)
class StudyRun:
    """What every sitting of one run shares."""

    study: Study
    profile: Profile
    hub: Hub
    console_state: ConsoleState
    mirror: Mirror
    # Runs the real conversation until it is quit. It first calls its last argument, while the voice loads.
    converse: Callable[[Wizard, Record, Callable[[], None]], None]
    new_shadow: Callable[[Callable[[object], None]], LiveRecognizer] | None


def sit(run: StudyRun, participant: str) -> bool:
    """Returns False if the participant left early. The console hears of the end only once everything is on disk."""
    finished = False
    try:
        with ExitStack() as parts, suppress(Left):
            _Sitting(run, Record.of(run.profile, run.study.name, participant), parts).hold()
            finished = True
    finally:
        run.console_state.update(stage="done" if finished else "left")
    return finished


class _Sitting:
    def __init__(self, run: StudyRun, record: Record, parts: ExitStack) -> None:
        console_state = self._console_state = run.console_state
        self._run, self._record, self._dialogue = run, record, Dialogue(run.hub)
        self._earlier = record.events()
        self._earlier_turns = turns_in(self._earlier)
        hotkeys = run.study.hotkeys or [phrase.text for phrase in console_state.book.phrases if QUICK in phrase.tags]
        console_state.begin_sitting(
            participant=record.participant,
            simulated=run.hub.status.label == SIMULATED,
            hotkeys=list(map(Offer.of, hotkeys[:HOTKEYS])),
            task_count=len(run.study.tasks),
        )
        board = Board(console_state, self._earlier)
        self._journal = Journal(record, board.add, lambda trouble: console_state.update(trouble=trouble))
        parts.callback(self._journal.close)
        wizard = Wizard(console_state, self._journal, run.hub.post, self._earlier_turns, record.last_turn())
        if run.new_shadow:
            wizard.shadow = parts.enter_context(closing(run.new_shadow(wizard.hear_shadow)))
        self._wizard = wizard
        console_state.inbox.open(lambda: run.hub.post(None))
        parts.callback(console_state.inbox.close)
        parts.enter_context(run.mirror.serving(Desk(console_state, self._journal, wizard).serve, wizard.tick))

    def hold(self) -> None:
        study, place = self._run.study, self._enrol().place
        for number, (task, condition) in enumerate(study.schedule(place), 1):
            if not self._logged_before("task_ended", task=task.name):
                self._announce(number, task, condition, f"{study.seed}/{place}")
                if not (self._wizard.task_over or self._logged_before("ended_by_wizard", task=task.name)):
                    self._do(task, condition)
                self._rate(task, condition)
        self._console_state.update(stage="debrief", task="", task_text="", task_number=0, condition="", source="")
        screens.tell(self._dialogue, "DEBRIEF", study.debrief)
        self._journal.log_always("debriefed")

    def _enrol(self) -> Enrolment:
        """Consent is asked at every sitting, since the hearing partner may be another."""
        study, journal = self._run.study, self._journal
        screens.tell(self._dialogue, "CONSENT", study.consent)
        answers = screens.ask_consent(self._dialogue, study.record)
        if not (enrolment := Enrolment.among(self._earlier)):
            others = Record.all_of(self._run.profile, study.name)
            enrolment = next_enrolment(others, self._console_state.snapshot.simulated)
            journal.log_always("enrolled", **vars(enrolment))
        for (who, kind), given in answers.items():
            journal.log_always("consent", who=who, kind=kind, given=given)
        journal.allowed = set(study.record) - {kind for (_, kind), given in answers.items() if not given}
        self._console_state.update(kept={kind: kind in journal.allowed for kind in KINDS})
        return enrolment

    def _announce(self, number: int, task: Task, condition: Condition, seed: str) -> None:
        done = sum(
            turn.task == task.name and turn.listed is not None and not turn.cut_off for turn in self._earlier_turns
        )
        self._wizard.start_task(task, condition, seed, done)
        self._console_state.update(
            stage="briefing",
            task=task.name,
            task_text=task.text,
            task_number=number,
            condition=condition.name,
            source=condition.source,
            turns_done=done,
            turns_wanted=task.turns,
        )

    def _do(self, task: Task, condition: Condition) -> None:
        wizard = self._wizard
        with ExitStack() as running:

            def brief() -> None:
                dialogue = Dialogue(self._run.hub)  # one that has overheard no earlier task's voice
                screens.tell(dialogue, "TASK", task)
                await_voice(dialogue)
                self._journal.log("task_started", task=task.name, condition=condition.name, source=condition.source)
                self._console_state.update(stage="task")
                running.enter_context(self._run.mirror.following(wizard, self._journal))
                running.callback(wizard.end_turn, cut_off=True)

            self._run.converse(wizard, self._record, brief)
        if not wizard.task_over:
            raise Left

    def _rate(self, task: Task, condition: Condition) -> None:
        names = {"task": task.name, "condition": condition.name}
        self._console_state.update(
            stage="ratings", turn=0, answer=None, shadow=(), shadow_fault="", performing="", wanted=""
        )
        for question in self._run.study.ratings:
            if not self._logged_before("rating", task=task.name, question=question):
                self._journal.log("rating", question=question, value=screens.rate(self._dialogue, question), **names)
        self._journal.log("task_ended", **names)

    def _logged_before(self, kind: str, **data: object) -> bool:
        """Whether an earlier sitting logged such an event."""
        return any(event.kind == kind and event.data.items() >= data.items() for event in self._earlier)
