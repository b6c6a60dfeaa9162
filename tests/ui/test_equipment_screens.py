from contextlib import closing
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest

from device.controls.bindings import Control
from device.data.frames import Frames
from device.gloves.linked import LinkedGlove
from device.gloves.spec import GloveSpec
from device.source import ButtonPressed, LinkChanged
from tests.support.firmwares.parts import idle_signing
from tests.support.firmwares.text import TextFirmware
from tests.support.gloves import far_end, running
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.equipment.monitor import monitor
from ui.hub.dialogue import Dialogue
from ui.hub.hub import Hub

BUSY = LinkChanged(up=False, reason="COM3 is busy: close the other program that uses it")


@pytest.fixture
def screen(monkeypatch):
    """A hub, and the words of the last picture that it showed."""
    words, write = [], Canvas.text
    monkeypatch.setattr(
        Canvas, "text", lambda canvas, text, *more, **named: words.append(text) or write(canvas, text, *more, **named)
    )

    def show(picture, status):
        words.clear()
        picture.paint(Canvas())

    frontend = SimpleNamespace(inputs=lambda busy: [], show=show, tell=lambda said: None)
    return Hub(frontend, {}), words


def test_a_set_up_screen_says_why_there_is_no_glove(screen):
    hub, words = screen
    hub.status.link = BUSY
    hub.post(Control.SELECT)
    Dialogue(hub).ask(lambda canvas: None, report("calibrate"))
    assert BUSY.reason in words


def test_the_monitor_counts_a_gloves_button_and_gives_no_rate_once_the_glove_is_gone(screen):
    hub, words = screen
    hub.events()
    frames = Frames(("flex_0",), hub.status.now - np.arange(9)[::-1] / 50, np.ones((9, 1)))
    for event in (LinkChanged(up=True), frames, ButtonPressed("glove: button"), BUSY, Control.QUIT):
        hub.post(event)
    monitor(hub)
    figures = next(each for each in words if "frames" in each)
    assert figures.startswith("0 Hz")
    assert figures.endswith("1 button click")
    assert "Q: quit" in words


def test_a_glove_with_a_renamed_channel_is_told_both_names(tmp_path):
    firmware, events = TextFirmware(idle_signing, "a:{0} b:{1} gyr:{2}\n"), SimpleQueue()
    with (
        far_end("serial", tmp_path) as (port, source),
        running(firmware, port),
        closing(LinkedGlove(GloveSpec(source), needs=("a", "b", "gyro"))) as glove,
    ):
        glove.start(events.put)
        links = (each for each in iter(lambda: events.get(timeout=30), None) if isinstance(each, LinkChanged))
        assert next(each.reason for each in links if "lacks" in each.reason).endswith("gyro. It sends gyr instead")
