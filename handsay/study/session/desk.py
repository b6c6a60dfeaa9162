"""Carries out the wizard's commands at every stage of a sitting, and gives each its receipt."""

from concurrent.futures import Future
from functools import partial
from math import inf

from device.data.takes import glosses
from handsay.study.commands import Command, Receipt, Refused
from handsay.study.console_state import ConsoleState
from handsay.study.session.journal import Journal, Stored
from handsay.study.session.wizard import Wizard


class Desk:
    """It runs on the loop that shows the participant's screens, so the stage cannot change under a command."""

    def __init__(self, console_state: ConsoleState, journal: Journal, wizard: Wizard) -> None:
        self._console_state, self._journal, self._wizard = console_state, journal, wizard
        self._given_at: dict[tuple[str, int], float] = {}  # when each turn's latest answer and signs were sent

    def serve(self) -> None:
        for command, receipt in self._console_state.inbox.take():
            try:
                text, stored = self._carry_out(command)
            except Refused as refusal:
                receipt.set_result(refusal.receipt)
            else:
                stored.add_done_callback(partial(_acknowledge, receipt, text))

    def _carry_out(self, command: Command) -> tuple[str, Stored]:
        """Returns the text as it will be stored, and a future that is set once it is on disk."""
        now, slot = self._console_state.snapshot, (command.do, command.turn)
        if command.participant != now.participant:
            raise Refused(f"That was not for {now.participant}, whose sitting this is.")
        if command.stage in ("waiting", "consent") or now.kept is None:
            raise Refused("Nothing can be done or kept until consent has been given.")
        if command.turn and self._wizard.task_of_turn.get(command.turn) != command.task:
            raise Refused(f"The task {command.task} has no turn {command.turn}.")
        if command.do in ("gloss", "mark") and not now.kept["events"]:
            raise Refused("This sitting keeps no events, so it can keep no signs or marks.")
        if command.do in ("answer", "gloss") and command.at < self._given_at.get(slot, -inf):
            raise Refused("You have sent something newer for that turn.")
        match command.do:
            case "gloss":
                outcome = self._gloss(command)
            case "mark":
                outcome = self._mark(command)
            case "end_task":
                outcome = command.task, self._wizard.end_task(command)
            case _:
                outcome = self._wizard.answer(command)
        self._given_at[slot] = command.at
        return outcome

    def _gloss(self, command: Command) -> tuple[str, Stored]:
        if not command.turn:
            raise Refused("There is no turn yet to note signs for.")
        if not (signs := " ".join(glosses(command.text))):
            raise Refused("No signs were typed, so the turn keeps those that it had.")
        return signs, self._journal.log("glossed", turn=command.turn, signs=signs, command=command.id)

    def _mark(self, command: Command) -> tuple[str, Stored]:
        place = {"stage": command.stage, "task": command.task} | ({"turn": command.turn} if command.turn else {})
        return command.text, self._journal.log_at(command.at, "mark", text=command.text, command=command.id, **place)


def _acknowledge(receipt: Future[Receipt], text: str, stored: Stored) -> None:
    if stored.exception():
        receipt.set_result(Refused("The record could not be written.").receipt)
    else:
        receipt.set_result(Receipt("stored" if stored.result() else "unkept", text))
