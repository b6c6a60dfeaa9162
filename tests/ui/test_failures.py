"""What fails beside the loop is shown, and got over. The soak test has the faults that come from outside."""

import resource
from contextlib import closing
from dataclasses import replace
from datetime import date

import psutil
import pytest

from device import workers
from device.camera.source import Camera
from device.camera.view import Mounting
from device.controls import evdev_reader
from device.simulation.signer import SimulatedSigner
from device.source import ButtonPressed
from device.workers import Trouble
from phrasebook.book import Phrase
from recognizer.model_file import save_model
from recognizer.poses import held_poses
from tests.support.cameras import Brightness
from tests.support.commands import Windowed
from tests.support.gloves import Events, started
from tests.support.input_devices import InputDevice
from tests.support.wearer import wearing
from ui.conversation import machine
from ui.conversation.events import DayChanged
from ui.conversation.menu import Pick
from ui.conversation.menus.filling import slot_values
from ui.conversation.state import State, World
from ui.drawing.style import FAULT, FOOTER
from ui.hub import hub as hub_module
from ui.hub.frontend import Picture
from ui.hud.window import Window


@pytest.fixture(autouse=True)
def quick_restarts(monkeypatch):
    monkeypatch.setattr(workers, "RESTART_SECONDS", 0.01)


def is_trouble(event):
    return isinstance(event, Trouble)


def test_a_camera_whose_tracker_fails_says_so_and_goes_on_with_a_new_one():
    class Broken(Brightness):
        def track(self, image):
            raise ZeroDivisionError

    with started(Camera("sim", Mounting(), iter([Broken(), Brightness()]).__next__)) as events:
        assert events.link(up=False).reason == "the camera failed"
        assert events.until(is_trouble) == Trouble("The camera failed: restarting", "ZeroDivisionError()")
        events.link(up=True)
        assert events.frames(1).channels == Brightness.channels


def test_wrist_controls_whose_reader_fails_work_again(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDSAY_INPUT_ROOT", str(tmp_path))
    dial, events = InputDevice(tmp_path, "Dial"), Events()
    with closing(evdev_reader.EvdevReader(["Dial: dial +"], events.post)):
        with monkeypatch.context() as broken:
            broken.setattr(evdev_reader.RecordDecoder, "feed", None)
            dial.dial(1)
            assert events.until(is_trouble).message == "The wrist controls failed: restarting"
        dial.dial(1)
        assert events.until(lambda event: isinstance(event, ButtonPressed)).control == "Dial: dial +"
    dial.remove()


def test_trouble_shows_on_any_screen_for_a_while(monkeypatch):
    with closing(Window()) as window, closing(hub_module.Hub(window, {})) as hub:

        def footer():
            hub.events()
            hub.show(Picture(lambda canvas: None, "blank"))
            return window.canvas.surface.get_at((FOOTER.left + 10, FOOTER.centery))[:3]

        before = footer()
        hub.post(Trouble("The voice failed: restarting"))
        assert [footer(), footer()] == [FAULT, FAULT]
        monkeypatch.setattr(hub_module, "TROUBLE_SECONDS", 0)
        hub.post(Trouble("Another"))
        assert [footer(), footer()] == [FAULT, before]


def test_a_fit_check_on_a_full_disk_does_not_end_the_conversation(tmp_path, model):
    signer = SimulatedSigner()
    poses = held_poses([signer.take([f"POSE:{name}"]) for name in ("FLAT", "FIST")])
    save_model(replace(model, poses=poses), path := tmp_path / "posed.model")
    with wearing(tmp_path) as wearer, Windowed("run", "--glove", wearer.source, "--model", path) as session:
        psutil.Process(session.process.pid).rlimit(resource.RLIMIT_FSIZE, (0, 0))
        wearer.pose(session)
        assert session.expect("error")["message"].startswith("Could not save the fit check (the disk is full")
        wearer.sign(session, ["HELLO"])
        assert session.expect("choices")["phrases"][0] == "Hello."


def test_the_date_dial_follows_the_calendar():
    def days(state):
        return [row.label for row in slot_values(state, Pick.of(Phrase("{date}", ())), "This week").rows[1:4]]

    monday = State(World({}, date(2027, 1, 4)))
    assert days(monday) == ["today", "tomorrow", "on Wednesday"]
    assert days(machine.step(monday, DayChanged(date(2027, 1, 5)), 0)[0]) == ["today", "tomorrow", "on Thursday"]
