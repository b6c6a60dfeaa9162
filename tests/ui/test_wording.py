"""What a wearer reads."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from calibration.teaching.sign_check import examples
from device.camera.pictures import view_of
from device.data.frames import Frames
from device.source import CONNECTING, LinkChanged
from phrasebook.book import SHIPPED, read_phrasebook
from ui.conversation.events import TOO_SHORT
from ui.drawing.canvas import Canvas
from ui.hub.frontend import Status
from ui.hub.hub import Hub
from ui.hud.status_bar import draw_status
from ui.hud.traces import draw_sensors
from ui.hud.wording import plainly
from ui.teaching.webcam import _draw_sitting

FRAMES = Frames(("camera.a",), np.arange(9) / 30, np.zeros((9, 1)))
ROOT = Path(__file__).parents[2]


def words_of(paint):
    canvas, words = Canvas(), []
    canvas.text = lambda text, *_, **__: words.append(text)
    paint(canvas)
    return words


def test_no_fault_on_the_screen_speaks_of_a_take():
    sources = [*(ROOT / "ui/conversation/rules").glob("*.py"), *(ROOT / "calibration/teaching").glob("[gi]*.py")]
    code = re.sub(r'""".*?"""', "", "".join(each.read_text() for each in sources), flags=re.DOTALL)
    faults = [TOO_SHORT, *re.findall(r'"([A-Z][^"\n]*\btakes?\b[^"\n]*)"', code)]
    assert len(faults) > 5
    assert [fault for fault in faults if "take" in plainly(fault)] == []


@pytest.mark.parametrize(
    ("warning", "advice"),
    [
        ("", "That is good"),
        ("Too dark", "The picture is too dark. Turn on a light"),
        ("No hands in view", "Now lift your hands"),
    ],
)
def test_sitting_is_called_good_only_when_the_picture_has_no_warning(warning, advice):
    view = replace(view_of(np.zeros((48, 64, 3), np.uint8), None), warning=warning)
    status = Status(parts={"camera": LinkChanged(True)}, view=view, sighting=FRAMES)
    assert words_of(partial(_draw_sitting, status))[-1] == advice


def test_a_camera_that_is_still_starting_is_not_called_missing():
    starting, lost = Status(parts={"camera": CONNECTING}), Status(parts={"camera": LinkChanged(False, "unplugged")})
    assert [words_of(partial(draw_status, status=each)) for each in (starting, lost)] == [["Starting"], ["No camera"]]
    assert [words_of(partial(_draw_sitting, each))[-1] for each in (starting, lost)] == ["One moment", "Unplugged"]


def test_a_signs_example_is_an_everyday_phrase():
    assert examples(read_phrasebook(SHIPPED["apartment"]))["ME"] == "Example: I am Deaf. This device speaks for me."


def test_a_replayed_table_of_camera_readings_is_plotted():
    class NoInputs:
        def inputs(self, busy):
            return []

    hub = Hub(NoInputs(), {})
    paint = lambda canvas: draw_sensors(canvas, canvas.surface.get_rect(), hub.status)  # noqa: E731
    hub.events()
    assert words_of(paint) == ["No readings"]
    hub.post(replace(FRAMES, times=FRAMES.times + hub.status.now))
    hub.events()
    assert words_of(paint) == []
    hub.close()
