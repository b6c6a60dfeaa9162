import json
import time
from dataclasses import replace

import numpy as np
import pytest

from calibration.exchange.tables import write_table
from calibration.profile import Profile
from device.simulation.motion import key_poses, poses_at, seeded
from device.simulation.signer import SimulatedSigner
from recognizer.model_file import save_model
from recognizer.poses import held_poses
from tests.support.bluez import FakeBluez
from tests.support.commands import Headless, failure, output, run
from tests.support.data import SENTENCES
from tests.support.firmwares.acceleglove import AcceleGloveFirmware
from tests.support.firmwares.fifth_dimension import FifthDimensionFirmware
from tests.support.firmwares.lucid import LucidFirmware
from tests.support.firmwares.parts import idle_signing
from tests.support.firmwares.tap import TapFirmware
from tests.support.firmwares.text import TextFirmware
from tests.support.firmwares.witmotion import WitMotionBleFirmware, WitMotionSerialFirmware
from tests.support.gloves import far_end, running
from tests.support.input_devices import InputDevice
from tests.support.mismatches import changed, held


def monitored(*arguments):
    return json.loads(output("monitor", "--headless", "--seconds", "2.5", *arguments).splitlines()[-1])


@pytest.mark.parametrize(
    ("kind", "profile", "firmware", "baud", "title"),
    [
        ("serial", None, TextFirmware, 9600, "lines of text at 9600 baud"),
        ("serial", None, LucidFirmware, 115200, "LucidGloves"),
        ("serial", None, WitMotionSerialFirmware, 9600, "WitMotion IMU at 9600"),
        ("serial", None, AcceleGloveFirmware, 38400, "AcceleGlove at 38400"),
        ("serial", None, FifthDimensionFirmware, 19200, "5DT"),
        ("ble", "nus", TextFirmware, None, "lines of text"),
        ("ble", "tap", TapFirmware, None, "Tap Strap"),
        ("ble", "witmotion", WitMotionBleFirmware, None, "WitMotion"),
    ],
)
def test_each_glove_is_identified_saved_and_then_streams_with_no_option(kind, profile, firmware, baud, title, tmp_path):
    with far_end(kind, tmp_path, profile) as (end, source), running(firmware(idle_signing), end, baud):
        assert title in run("devices", "--glove", source).stderr
        last = monitored()
    assert last["frames"] > 5
    assert len(last["channels"]) >= 5


def test_devices_lists_without_writing_and_writes_once_one_is_picked(tmp_path):
    with FakeBluez() as bluez, far_end("serial", tmp_path) as (port, _):
        bluez.add("Tap_12", "AA:BB:CC:DD:EE:02", profile="tap")
        with running(LucidFirmware(idle_signing), port) as heard:
            listed = run("devices", "--port", port.path, input="\n").stdout
            assert "LucidGloves at 115200" in listed
            assert "Tap_12 (Bluetooth LE): Tap Strap" in listed
            assert not heard
            assert "no glove is chosen" in failure("monitor", "--headless")
            assert "Saved" in run("devices", "--port", port.path, input="1\n").stderr
            assert set(heard) == set(b"\n")


def test_a_settings_file_names_and_scales_and_its_faults_are_named(tmp_path):
    settings = tmp_path / "glove.toml"
    settings.write_text('channels = ["time", "Thumb", "index", "-", "ring", "little"]\n[scale]\nthumb = 0.001\n')
    firmware = TextFirmware(idle_signing, "{ms} {0} {1} {2} {3} {4}\n")
    with far_end("serial", tmp_path) as (port, source), running(firmware, port):
        last = monitored("--glove", source, "--glove-settings", settings)
        assert list(last["channels"]) == ["thumb", "index", "ring", "little"]
        assert last["channels"]["thumb"] < 1 < last["channels"]["index"]
        settings.write_text('chanels = ["a"]')
        assert "no setting named chanels" in failure("monitor", "--glove", source, "--glove-settings", settings)


def faults(*arguments):
    done = run("doctor", "--json", "--voice", "system", *arguments)
    found = [each["message"] for each in map(json.loads, done.stdout.splitlines()) if not each["ok"]]
    assert bool(found) == bool(done.returncode)
    return " | ".join(found)


@pytest.mark.parametrize(
    ("signs", "fault"), [(1, ""), (np.tile([-1, 1, 1], 6), "as on the other hand")], ids=["", "left"]
)
def test_doctor_passes_a_sound_device_and_not_a_mirrored_one(files, tmp_path, signs, fault):
    times, keys = key_poses([sign for sentence in SENTENCES for sign in sentence], "wearer", 1.0, seeded())
    firmware = AcceleGloveFirmware(lambda at: poses_at(at % times[-1], times, keys), signs=signs)
    with far_end("serial", tmp_path) as (port, source), running(firmware, port):
        found = faults("--glove", source, "--protocol", "acceleglove", "--model", files / "signs.model")
    assert fault in found if fault else not found


def test_a_fit_check_and_then_doctor_say_that_the_glove_is_not_as_taught(model, tmp_path):
    profile, signer = Profile.named("default"), SimulatedSigner(8)
    profile.model.parent.mkdir(parents=True, exist_ok=True)
    save_model(replace(model, poses=held_poses(held(SimulatedSigner(1), "FLAT", "FIST"))), profile.model)
    write_table(changed(held(signer, "FLAT", "FIST"), lambda values: values * 4), tmp_path / "poses.csv")
    with Headless("calibrate", "--check", "--glove", f"replay:{tmp_path / 'poses.csv'}") as session:
        session.expect("calibrate")
        session.send("press")
        (fault,) = session.expect("calibrated")["faults"]
    assert "are in other units" in fault
    assert fault in faults()


def test_doctor_names_bad_sensors_a_wrong_baud_rate_and_what_is_missing(tmp_path):
    firmware = TextFirmware(idle_signing, "a:{0} b:0 c:1023 d:500\n")
    with far_end("serial", tmp_path) as (port, source), running(firmware, port, 115200):
        found = faults("--glove", source)
        assert all(fault in found for fault in ("b is dead", "c is clipped", "d is stuck", "there is no model"))
        assert "a is" not in found
        assert "It is lines of text at 115200 baud" in faults("--glove", source, "--baud", "9600")
    with FakeBluez() as bluez:
        bluez.powered = False
        assert "Bluetooth is off" in faults("--glove", "ble:Glove")


def test_a_clicker_and_a_dial_are_bound_by_use_and_then_work_a_saved_glove(files, tmp_path, monkeypatch):
    monkeypatch.setenv("HANDSAY_INPUT_ROOT", str(tmp_path))
    clicker, dial = InputDevice(tmp_path, "Clicker", 1), InputDevice(tmp_path, "PowerMate", 2)
    play = iter([63, 1] * 9)  # F5 and Escape by turns
    with Headless("controls") as session:
        for action in ("press", "press", "next", "next", "previous", "previous", "select", "restart"):
            session.expect("bind", action=action)
            dial.dial(2 if action == "next" else -1) if action in ("next", "previous") else clicker.key(next(play))
        assert session.process.wait(30) == 0
    frames = SimulatedSigner(wearer=9).take(["PET", "ALLOW"]).frames
    with far_end("serial", tmp_path) as (port, source):
        with running(TextFirmware(idle_signing, "1," * 18 + "\n"), port):
            output("devices", "--glove", source)
        port.unplug()
        with Headless("run", "--model", files / "signs.model", "--phrasebook", files / "book.csv") as session:
            session.expect("link", up=False)
            port.plug()
            session.expect("link", up=True)
            clicker.key(next(play))
            session.expect("signing")
            port.play(frames)
            clicker.key(next(play))
            phrases = session.expect("choices")["phrases"]
            dial.dial(1)
            time.sleep(1)
            clicker.key(next(play))
            assert (phrases[0], session.expect("speaking")["text"]) == ("Pet allow.", phrases[1])
