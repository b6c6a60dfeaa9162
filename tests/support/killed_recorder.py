"""Runs the real recorder on instant takes, kills it at a random moment, and does that 200 times over one store."""

import itertools
import os
import random
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from calibration.corpus.store import TakeStore
from device.simulation.signer import SimulatedSigner
from ui.rig.dialogue import Captured
from ui.teaching.calibrating import Wearer
from ui.teaching.recording import Recorder


class InstantDialogue:
    def __init__(self, seed):
        self._signer, self.rig = SimulatedSigner(seed=seed), SimpleNamespace(status=None, tell=self._tell)

    def ask(self, *_):
        return ""

    def capture(self, paint, said, signs):
        return Captured(self._signer.take(signs).frames)

    def _tell(self, said):
        if said.fields["saved"]:
            os.write(1, b"%d\n" % said.fields["id"])


if __name__ == "__main__":
    chance = random.Random(0)
    for attempt in range(200):
        if not (child := os.fork()):
            recorder = Recorder(
                InstantDialogue(attempt), TakeStore(Path(sys.argv[1])), Wearer("simulated", "right"), {}
            )
            recorder.record("", itertools.repeat(("HELLO",), 10_000))
            os._exit(1)
        time.sleep(chance.uniform(0, 0.15))
        os.kill(child, signal.SIGKILL)
        if os.waitpid(child, 0)[1] == signal.SIGKILL:
            os.write(1, b"killed\n")
