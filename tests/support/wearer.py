"""A scripted wearer: the simulated signer's glove on a pty, and hands on the controls of a headless command."""

import threading
import time
from contextlib import closing, contextmanager
from dataclasses import replace

from device.frames import Frames
from device.gloves.performer import Performer
from device.simulation.signer import SimulatedSigner
from device.source import Performing
from tests.support.ports import Port


class QuickSigner(SimulatedSigner):
    """Twice as fast, to keep the tests short."""

    def take(self, signs):
        take = super().take(signs)
        return (
            take if take.pose or not signs else replace(take, frames=replace(take.frames, times=take.frames.times / 2))
        )


class Wearer:
    def __init__(self, port, signer):
        self.port, self.source = port, f"serial:{port.path}"
        self.performer, self._done = Performer.simulating(signer), threading.Event()
        self.performer.start(self._send)

    def sign(self, session, signs):
        session.send("press")
        session.expect("signing")
        self._done.clear()
        self.performer.cue(signs)
        assert self._done.wait(30)
        session.send("press")

    def pose(self, session):
        names = session.expect("calibrate")["poses"]
        session.send("press")
        for _ in names:
            self.performer.cue([f"POSE:{session.expect('pose')['name']}"])
        return session.expect("calibrated")

    def record(self, session):
        """Every prompt, to the last."""
        while (event := session.expect({"prompt", "recorded"}))["event"] == "prompt":
            pause()
            self.sign(session, event["signs"])
            assert [each.get("left") for each in session.seen].count(event["left"]) < 4, session.seen[-5:]
        pause()
        session.send("press")

    def _send(self, event):
        if isinstance(event, Frames):
            self.port.notify("".join(",".join(f"{value:g}" for value in row) + "\n" for row in event.values).encode())
        elif event == Performing(""):
            self._done.set()


def pause():
    """For longer than a doubled press."""
    time.sleep(0.55)


@contextmanager
def wearing(folder, signer=None):
    with Port(folder / "glove") as port:
        wearer = Wearer(port, signer or SimulatedSigner(wearer=7))
        with closing(wearer.performer):
            yield wearer
