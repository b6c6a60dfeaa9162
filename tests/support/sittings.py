"""A sitting on the real hub and conversation, whose participant the test plays."""

import queue
import threading
import time
from contextlib import contextmanager
from unittest import mock
from uuid import uuid4

from calibration.profile import Profile
from device.controls.bindings import Control
from handsay.app.sensors import SensorOptions
from handsay.app.wiring import Display
from handsay.study import staging
from handsay.study.commands import Command
from handsay.study.plan import SAMPLE, Condition, Task, read_study
from handsay.study.record import Record
from handsay.study.session.sitting import sit
from tests.support.data import program

STUDY = read_study(SAMPLE).changed(tasks=[Task("one", "Ask.")], conditions=[Condition("plain")], ratings=["Easy?"])


class Participant:
    """A frontend that the test's thread works."""

    def __init__(self):
        self.controls, self.reports = queue.SimpleQueue(), queue.SimpleQueue()
        self.console_state = self.console = self.picture = None

    def inputs(self, busy):
        return [] if self.controls.empty() else [Control(self.controls.get())]

    def show(self, picture, status):
        self.picture = picture

    def tell(self, reports):
        for said in reports:
            self.reports.put(said.fields)

    def send(self, *controls):
        for control in controls:
            self.controls.put(control)

    def expect(self, event):
        while (said := self.reports.get(timeout=60))["event"] != event:
            assert said["event"] != "choices", "a list came unasked"
        return said

    def agree(self, refusing=()):
        """From the consent text to the first task's briefing."""
        self.send("press")
        for _ in range(5):
            asked = self.expect("consent_to")
            self.send(*["next"] * ((asked["who"], asked["kind"]) not in refusing), "select")
        self.expect("task")

    def consent(self, refusing=()):
        self.expect("consent")
        Participant.agree(self, refusing)  # a command that is run headless borrows this
        self.send("press")
        self.expect("ready")

    def sign(self, control="press"):
        self.send(control)
        self.expect("performed")
        self.send("press")
        return self.console_state.snapshot

    def command(self, do, text="", seeing=None):
        """As a wizard with that snapshot before them. Returns the receipt."""
        seen = seeing or self.console_state.snapshot
        aim = seen.participant, seen.stage, seen.task, seen.turn, seen.take
        return self.console_state.inbox.submit(Command(uuid4().hex, do, *aim, time.monotonic(), text)).result(60)

    def turn(self, text):
        self.command("answer", text, self.sign())
        return self.expect("choices")


@contextmanager
def sitting(study=STUDY, model=None, face_camera=None, name="P01"):
    program("espeak-ng")
    participant = Participant()
    options = staging.StudyOptions(SensorOptions(["sim"]), face_camera, 0, False, "system", Display(headless=True))

    def announce(console):
        participant.console = console

    def run():
        with staging.staged(Profile.named(), study, options, lambda: model, announce) as stage:
            participant.console_state = stage.console_state
            sit(stage, name)

    with mock.patch.object(staging, "StandardStreams", lambda: participant):
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            yield participant
        finally:
            participant.send("quit")
            thread.join(60)


def record(name="P01"):
    return Record.of(Profile.named("default"), "demo", name)
