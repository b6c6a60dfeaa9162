"""The camera in the real commands: with a glove, and alone from video files."""

import time

import pytest

from calibration.profile import Profile
from calibration.settings.camera import CameraSpec
from calibration.settings.stored import Settings
from device.camera.simulated import colour_model
from device.simulation.signer import SimulatedSigner
from recognizer.model_file import save_model
from recognizer.training.pipeline import train
from tests.support.cameras import MjpegServer, filmed, with_camera, write_video
from tests.support.commands import Headless, objects
from tests.support.data import HASTY
from tests.support.ports import Port
from tests.support.wearer import pause

PHRASES = {"Hello.": ("HELLO",), "Are pets allowed?": ("PET", "ALLOW"), "How much is it?": ("HOW", "MUCH")}


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.csv").write_text(
        "text,signs\n" + "".join(f"{text},{' '.join(signs)}\n" for text, signs in PHRASES.items())
    )
    return tmp_path / "book.csv"


@pytest.mark.long(seconds=100)
def test_glove_and_camera_speak_the_right_phrase_even_when_either_is_cut_off(tmp_path, book):
    signer = SimulatedSigner()
    save_model(
        train([with_camera(signer, signs) for signs in [*PHRASES.values()] * 4], recipe=HASTY), tmp_path / "model"
    )
    Profile.named("default").update_settings(lambda _: Settings(camera=CameraSpec(colour=colour_model().to_json())))
    with Port(tmp_path / "glove") as port, MjpegServer() as camera:
        arguments = (
            "--glove",
            f"serial:{port.path}",
            "--camera",
            camera.url,
            "--model",
            tmp_path / "model",
            "--phrasebook",
            book,
        )
        with Headless("run", *arguments) as session:
            session.expect("camera", up=True)
            for (text, signs), cut in zip(PHRASES.items(), ("nothing", "camera", "glove"), strict=True):
                take, poses = signer.performance(signs)
                frames, half = take.frames, len(take.frames) // 2
                session.send("press")
                session.expect("signing")
                camera.perform(poses, time.monotonic())
                port.play(frames[:half])
                {"nothing": lambda: None, "camera": camera.cut, "glove": port.unplug}[cut]()
                time.sleep(frames[half:].seconds) if cut == "glove" else port.play(frames[half:])
                session.send("press")
                choices = session.expect({"choices", "error"})
                assert choices.get("phrases", [None])[0] == text, session.seen[-8:]
                session.send(*["next"] * choices["rejected"], "select")
                assert session.expect("speaking")["text"] == text
                session.expect("spoken")
                if cut == "camera":
                    camera.restore()
                    session.expect("camera", up=True)


@pytest.mark.long(seconds=45)
def test_setup_record_teach_and_run_work_with_a_camera_alone(tmp_path, book):
    videos, signer = tmp_path / "videos", SimulatedSigner()
    videos.mkdir()
    alone = [(sign,) for sign in ("PET", "ALLOW", "HOW", "MUCH", "NOT-SIGNING", "BALCONY")]
    for signs in [*PHRASES.values(), *alone]:
        write_video(videos / f"{'_'.join(signs)}.mp4", filmed(signer, signs)[2])
    spec = CameraSpec(str(videos), colour=colour_model().to_json())
    Profile.named("default").update_settings(lambda _: Settings("right", controls_chosen=True, camera=spec))

    def record(session, takes):
        for _ in range(takes):
            if session.expect({"prompt", "recorded"})["event"] == "recorded":
                return
            if not any(each["event"] == "link" for each in session.seen):  # a busy machine opens the camera late
                session.expect("link", up=True)
            pause()
            session.perform()
            assert session.expect("take")["saved"], session.seen[-8:]

    with Headless("setup", "--phrasebook", book) as session:
        session.expect("lesson")
        session.send("press")
        record(session, 5)
        session.expect("prompt")
        pause()
        session.send("previous", "select")  # Finish
        assert session.expect("learned")["phrases"] == 3
    with Headless("record", "--phrasebook", book, "--count", 2) as session:
        session.expect("lesson")
        session.send("press")
        record(session, 2)
    with Headless("teach", "BALCONY", "--text", "Is there a balcony?", "--count", 2) as session:
        record(session, 3)
        pause()
        session.send("press")
        assert session.process.wait(90) == 0
    with Headless("run", "--camera", videos / "BALCONY.mp4") as session:
        session.expect("camera", up=True)
        session.perform()
        assert session.expect("choices")["phrases"][0] == "Is there a balcony?"
    assert len([each for each in objects("takes", "list") if each["signs"]]) == 9


def test_the_camera_command_saves_how_it_is_mounted(tmp_path):
    write_video(tmp_path / "hand.mp4", filmed(SimulatedSigner(), ["HELLO"])[2])
    with Headless("camera", tmp_path / "hand.mp4") as session:
        for screen, controls in [
            ("camera_place", 1),
            ("camera_picture", 1),
            ("camera_picture", 2),
            ("camera_picture", 0),
            ("camera_hands", 0),
            ("camera_ready", 0),
        ]:
            session.expect(screen)
            session.send(*["next"] * controls, "select")
        assert session.process.wait(60) == 0
    assert Profile.named("default").load_settings().camera == CameraSpec(str(tmp_path / "hand.mp4"), True, 1, True)
