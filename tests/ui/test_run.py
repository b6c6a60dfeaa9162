"""Whole conversations: a real process, pyserial on a pty, and the mixer's real output."""

import time

import numpy as np
import pytest

from calibration.evaluation.splits import split
from calibration.evaluation.tally import Tally
from calibration.evaluation.trials import book_of_labels, try_takes
from device.data.frames import Frames
from device.simulation.signer import SimulatedSigner
from device.speech.piper_voice import PiperVoice
from recognizer.grammars.graph import free
from recognizer.model_file import save_model
from recognizer.training.pipeline import train
from tests.support.commands import Headless, failure, run
from tests.support.ports import Port
from tests.support.sound import distance, samples_of

# Model-written stand-ins: the test needs distinct English, not a translation of the Persian.
TEXTS = [
    "How much is the rent?",
    "Please write it down.",
    "Is there an elevator?",
    "I have a small dog.",
    "Can I visit again tomorrow?",
    "Where is the laundry?",
]


@pytest.fixture
def port(tmp_path):
    with Port(tmp_path / "glove") as port:
        yield port


def translator(files, glove):
    return Headless("run", "--glove", glove, "--model", files / "signs.model", "--phrasebook", files / "book.csv")


def sign(session, port, frames):
    session.send("press")
    session.expect("signing")
    port.play(frames)
    time.sleep(0.1)
    session.send("press")


@pytest.mark.long(seconds=130)
@pytest.mark.usefixtures("full_training", "fetched_voice")
def test_real_takes_of_an_unseen_signer_come_out_of_the_speaker(penslr, port, tmp_path):
    fold = next(fold for fold in split(penslr, "signer", 1, 0) if fold.name == "s3")
    save_model(model := train(fold.training), tmp_path / "model")
    result = Tally.of(try_takes(model, fold.test, book_of_labels(penslr), free(model.signs))).summary()
    assert result["sign_error"] <= 0.02
    assert result["phrase_top_3"] >= 0.98
    unseen = list({take.signs: take for take in penslr if take.signer == "s3" and len(take.signs) == 3}.values())
    phrases = dict(zip(TEXTS, unseen[::15], strict=False))
    rows = [f"{text},{' '.join(take.signs)}\n" for text, take in phrases.items()]
    (tmp_path / "book.csv").write_text("text,signs\n" + "".join(rows))
    sound = tmp_path / "sound.raw"
    arguments = "--glove", f"serial:{port.path}", "--model", tmp_path / "model", "--phrasebook", tmp_path / "book.csv"
    heard = {}
    with Headless("run", *arguments, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(sound)) as session:
        assert session.expect("voice")["name"] == "piper"
        for text in TEXTS[:3]:
            start = sound.stat().st_size // 2
            sign(session, port, phrases[text].frames)
            session.send("press")  # doubled
            choices = session.expect({"choices", "error"})
            assert choices["event"] == "choices", choices
            assert (choices["phrases"][0], choices["rejected"]) == (text, False)
            assert not np.fromfile(sound, "<i2")[start:].any()
            session.send("select")
            assert session.expect("speaking")["text"] == text
            session.expect("spoken")
            time.sleep(0.5)  # for the disk driver's buffer
            heard[text] = np.fromfile(sound, "<i2")[start:]
    voice = PiperVoice(on_download=print)
    references = {text: samples_of(voice.synthesise(text)) for text in TEXTS}
    for text, samples in heard.items():
        assert min(references, key=lambda other: distance(samples, references[other])) == text


def test_bad_takes_get_a_message_and_the_loop_goes_on(files, port):
    frames = SimulatedSigner(wearer=9).take(["PET", "ALLOW"]).frames
    with translator(files, f"serial:{port.path}") as session:
        session.expect("link", up=True)
        port.play(frames[:5])
        session.send("press", "press")
        assert "empty" in session.expect("error")["message"]
        session.send("dance")
        assert "unknown control 'dance'" in session.expect("error")["message"]
        session.send("press")
        port.play(frames[:20])
        port.unplug()
        assert "unplugged" in session.expect("link", up=False)["reason"]
        port.plug()
        session.expect("link", up=True)
        session.send("stop")
        sign(session, port, frames)
        assert session.expect("choices")["phrases"][0] == "Pet allow."
    assert [each["event"] for each in session.seen].count("choices") == 1


def test_a_glove_with_too_few_channels_is_told_which_it_lacks(files, port):
    with translator(files, f"serial:{port.path}") as session:
        session.expect("link", up=True)
        port.write(b"1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16\n" * 10)
        assert "palm_y, palm_z" in session.expect("link", up=False)["reason"]


def test_a_header_line_reorders_the_numbers_and_a_slow_glove_is_told_to_send_faster(files, port):
    frames = SimulatedSigner(wearer=9).take(["PET", "ALLOW"]).frames
    backwards = Frames(("ms", *frames.channels[::-1]), frames.times, np.c_[1000 * frames.times, frames.values[:, ::-1]])
    with translator(files, f"serial:{port.path}") as session:
        session.expect("link", up=True)
        session.send("press")
        session.expect("signing")
        port.play(backwards[:40])
        port.write(f"{','.join(backwards.channels)}\n".encode())
        port.play(backwards[40:])
        session.send("press")
        assert session.expect("choices", rejected=False)["phrases"][0] == "Pet allow."
        slow = Frames(backwards.channels, 0.9 * np.arange(4), backwards.values[:4] * [0, *[1] * 18])
        port.play(slow)
        sign(session, port, slow[:3])
        assert "send faster" in session.expect("error")["message"]
    assert {each["about"] for each in session.seen if each["event"] == "advice"} == {"rate"}


def test_replay_plays_a_take_for_each_press_and_the_same_on_restart(files):
    with translator(files, f"replay:{files / 'takes.csv'}") as session:
        for control, text in [
            ("press", "Rent how much."),
            ("restart", "Rent how much."),
            ("press", "Deposit how much."),
        ]:
            session.send(control)
            session.expect("performed")
            session.send("press")
            assert session.expect("choices")["phrases"][0] == text
            session.send("stop")


def test_a_missing_port_is_named(files, tmp_path):
    arguments = "--model", files / "signs.model", "--phrasebook", files / "book.csv", "--headless"
    assert f"{tmp_path}/none does not exist" in failure("run", "--glove", f"serial:{tmp_path}/none", *arguments)
    assert run("run", "--glove", "sim", *arguments).returncode == 0  # the end of the input quits
