"""One participant, from consent to the debrief. A sitting that was cut short resumes at its task."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count

from calibration.profile import Profile
from phrasebook.book import QUICK
from ui.live.listener import Listener
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import SIMULATED
from ui.rig.rig import Rig
from ui.study.desk import Desk
from ui.study.plan import Condition, Study, Task
from ui.study.record import Event, Record
from ui.study.session import screens
from ui.study.session.journal import Journal
from ui.study.session.mirror import Mirror
from ui.study.session.wizard import Wizard
from ui.study.turns import turns_in

HOTKEYS = 9


@dataclass(frozen=True)
class Stage:
    """What every sitting of one run shares."""

    study: Study
    profile: Profile
    rig: Rig
    desk: Desk
    mirror: Mirror
    converse: Callable[[Wizard, Record], None]  # the real conversation, until it is quit
    new_shadow: Callable[[Callable[[object], None]], Listener] | None


def sit(stage: Stage, participant: str) -> bool:
    """False if the participant left before the end."""
    study, desk = stage.study, stage.desk
    record = Record.of(stage.profile, study.name, participant)
    earlier = record.events()
    hotkeys = study.hotkeys or [phrase.text for phrase in desk.book.phrases if QUICK in phrase.tags]
    simulated = stage.rig.status.label == SIMULATED
    desk.update(stage="consent", participant=participant, simulated=simulated, hotkeys=hotkeys[:HOTKEYS], task="")
    dialogue = Dialogue(stage.rig)
    with closing(Journal(record, lambda trouble: desk.update(task_text=trouble))) as journal, suppress(Left):
        place = _enrol(stage, dialogue, journal, earlier, simulated)
        turns = turns_in(earlier)
        wizard = Wizard(
            desk, journal, stage.rig.post, f"{study.seed}/{place}", max((turn.number for turn in turns), default=0)
        )
        desk.on_command = wizard.receive
        finished = {event.data["task"] for event in earlier if event.kind == "task_ended"}
        for task, condition in study.schedule(place):
            if task.name not in finished:
                wizard.start_task(
                    task, condition, sum(turn.task == task.name and turn.listed is not None for turn in turns)
                )
                _run_task(stage, dialogue, journal, wizard, record, task, condition)
        desk.update(stage="debrief")
        screens.tell(dialogue, "DEBRIEF", study.debrief)
        journal.enrol("debriefed")
        desk.update(stage="done")
        return True
    return False


def _enrol(stage: Stage, dialogue: Dialogue, journal: Journal, earlier: list[Event], simulated: bool) -> int:
    """Consent is asked at every sitting, since the hearing partner may be another. Returns their place in the order."""
    study = stage.study
    screens.tell(dialogue, "CONSENT", study.consent)
    answers = screens.ask_consent(dialogue, study.record)
    place = _place_in(earlier)
    if place is None:
        taken = {_place_in(record.events()) for record in Record.all_of(stage.profile, study.name)}
        place = next(number for number in count() if number not in taken)
        journal.enrol("enrolled", place=place, simulated=simulated)
    for (who, kind), given in answers.items():
        journal.enrol("consent", who=who, kind=kind, given=given)
    journal.allowed = set(study.record) - {kind for (_, kind), given in answers.items() if not given}
    return place


def _place_in(events: list[Event]) -> int | None:
    return next((event.data["place"] for event in events if event.kind == "enrolled"), None)


def _run_task(
    stage: Stage, dialogue: Dialogue, journal: Journal, wizard: Wizard, record: Record, task: Task, condition: Condition
) -> None:
    desk, mirror, names = stage.desk, stage.mirror, {"task": task.name, "condition": condition.name}
    desk.update(stage="briefing", task_text=task.text, source=condition.source, **names)
    screens.tell(dialogue, "TASK", task)
    journal.log("task_started", **names)
    desk.update(stage="task")
    wizard.shadow = stage.new_shadow(wizard.receive) if stage.new_shadow else None
    mirror.wizard, mirror.journal = wizard, journal
    try:
        stage.converse(wizard, record)
    finally:
        mirror.wizard = mirror.journal = None
        if wizard.shadow:
            wizard.shadow.close()
        wizard.end_turn()
    if not wizard.task_over:
        raise Left
    desk.update(stage="ratings")
    for question in stage.study.ratings:
        journal.log("rating", question=question, value=screens.rate(dialogue, question), **names)
    journal.log("task_ended", **names)
