import multiprocessing
import os
import queue
import sys
import threading
from contextlib import closing, suppress
from unittest import mock

import numpy as np
import pytest
import pyttsx3

from device.speech import output, piper_voice, speaker, synthesiser, system_voice
from device.speech.events import OutputChanged, SpeechEnded, SpeechFailed, SpeechStarted, VoiceChanged
from device.speech.piper_voice import MODELS, files_of
from device.speech.speaker import Speaker
from device.speech.synthesiser import Synthesiser
from device.speech.system_voice import SystemVoice
from device.speech.voice import VOICES, Voice
from device.workers import Trouble
from handsay.study.console.network import certified
from tests.support.data import program
from tests.support.hub import absent_hub, slow_hub, use_hub
from tests.support.sound import samples_of
from ui.equipment.doctor import check_voice

SYSTEM = Voice("system")


@pytest.fixture
def recording(tmp_path, monkeypatch):
    program("espeak-ng")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "out.raw"))
    monkeypatch.setenv("SDL_DISKAUDIOFILEIN", str(tmp_path / "in.raw"))
    return lambda: np.trim_zeros(np.fromfile(tmp_path / "out.raw", "<i2"))


@pytest.fixture
def offline(tmp_path, monkeypatch):
    with absent_hub() as address:
        use_hub(monkeypatch, tmp_path, address)
        yield


def speaker_and_events(voice=SYSTEM, has_output=True, sounding=bool):
    events = queue.SimpleQueue()
    opened = Speaker(voice, events.put, sounding)
    assert events.get(timeout=60) == OutputChanged(has_output)
    return closing(opened), lambda: events.get(timeout=60)


def test_the_mixer_plays_exactly_what_was_said_and_nothing_that_was_only_prepared(recording):
    speaker, event = speaker_and_events()
    with speaker as voice:
        assert event() == VoiceChanged("system", ready=True)
        voice.prepare("Not this.")
        voice.say(7, "Hello.")
        started, ended = event(), event()
    expected = samples_of(SystemVoice().synthesise("Hello."))
    assert (started, ended) == (SpeechStarted(7, pytest.approx(len(expected) / 22050, abs=0.01)), SpeechEnded(7))
    assert np.array_equal(recording(), np.trim_zeros(expected))


def test_speech_can_be_interrupted(recording):
    speaker, event = speaker_and_events(sounding=(sounded := []).append)
    with speaker as voice:
        voice.say(1, "This is a rather long sentence, and it goes on. " * 5)
        _, started = event(), event()
        voice.say(2, "No.")
        assert [type(event()), event()] == [SpeechStarted, SpeechEnded(2)]
    assert len(recording()) / 22050 < started.seconds / 2
    assert sounded == [True, False] * 2


def test_new_settings_apply_even_to_a_phrase_that_was_already_made(recording):
    speaker, event = speaker_and_events()
    with speaker as voice:
        voice.say(1, "Hi, Siobhan.")
        _, slow = event(), event()
        voice.stop()
        voice.configure(Voice("system", speed=1.6))
        voice.say(2, "Hi, Siobhan.")
        assert event().seconds < 0.8 * slow.seconds
    speaker, event = speaker_and_events()
    with speaker as voice:
        voice.prepare("Hi, Siobhan.")
        voice.configure(Voice("system", volume=0.5))
        voice.say(3, "Hi, Siobhan.")
        assert [event(), event(), event()][-1] == SpeechEnded(3)
        voice.configure(Voice("system", volume=0))
        voice.say(4, "No.")
        assert event() == SpeechFailed(4, "the volume is at zero")
    expected = np.trim_zeros(np.trunc(samples_of(SystemVoice().synthesise("Hi, Siobhan.")) / 2))
    np.testing.assert_allclose(recording(), expected, atol=1)


def test_a_chosen_phrase_goes_ahead_of_those_that_are_only_listed_and_none_is_made_twice(recording, monkeypatch):
    made, begun, go_on = [], threading.Event(), threading.Event()
    sound = SystemVoice().synthesise("No.")

    def synthesise(_, text, speed):
        made.append(text)
        begun.set()
        go_on.wait(60)
        return sound

    monkeypatch.setattr(Synthesiser, "synthesise", synthesise)
    speaker, event = speaker_and_events()
    with speaker as voice:
        voice.prepare("a", "b", "c", "d")
        begun.wait(60)
        voice.say(1, "d")
        voice.prepare("f", "a", "e")
        go_on.set()
        assert [event(), event(), event()][-1] == SpeechEnded(1)
        voice.say(2, "e")
        assert event().turn == 2
    assert made == ["a", "d", "f", "e"]


def test_a_missing_audio_device_is_a_failure_and_is_tried_again(recording, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    speaker, event = speaker_and_events(has_output=False)
    with speaker as voice:
        voice.say(1, "Hello.")
        _, failed = event(), event()
        assert isinstance(failed, SpeechFailed)
        assert "no sound output" in failed.reason
        monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
        voice.say(2, "Hello.")
        assert [event(), type(event())] == [OutputChanged(True), SpeechStarted]


def test_speech_fails_if_the_device_goes_while_it_plays(recording, tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "out.raw")
    far_end = os.open(tmp_path / "out.raw", os.O_RDONLY | os.O_NONBLOCK)
    unplug = threading.Event()

    def loudspeaker():
        while not unplug.wait(0.01):
            with suppress(BlockingIOError):
                os.read(far_end, 1 << 16)
        os.close(far_end)

    threading.Thread(target=loudspeaker, daemon=True).start()
    speaker, event = speaker_and_events()
    with speaker as voice:
        voice.say(1, "This is a rather long sentence, and it goes on. " * 5)
        assert [type(event()), type(event())] == [VoiceChanged, SpeechStarted]
        monkeypatch.setenv("SDL_AUDIODRIVER", "none")
        unplug.set()
        assert event() == SpeechFailed(1, "no sound output: the device is disconnected")
        assert event() == OutputChanged(False)


def test_the_output_is_watched_between_phrases(recording, monkeypatch):
    names = ["Loudspeaker"]
    monkeypatch.setattr(output, "get_audio_device_names", lambda _: names)
    monkeypatch.setattr(speaker, "REOPEN_SECONDS", 0.05)
    opened, event = speaker_and_events()
    with opened:
        event()
        names[:] = ["Dummy Output"]
        assert event() == OutputChanged(False)
        names[:] = ["Loudspeaker"]
        assert event() == OutputChanged(True)


@pytest.mark.parametrize(("in_the_room", "heard"), [("Is it quiet?", True), ("Come this way.", False), (None, None)])
def test_a_microphone_tells_whether_the_speech_was_heard(recording, tmp_path, in_the_room, heard):
    if in_the_room:
        room = np.pad(samples_of(SystemVoice().synthesise(in_the_room)) * 0.2, (4000, 40000))
        (room + np.random.default_rng(0).normal(0, 100, len(room))).astype("<i2").tofile(tmp_path / "in.raw")
    speaker, event = speaker_and_events(Voice("system", listen_back=True))
    with speaker as voice:
        voice.say(1, "Is it quiet?")
        assert [event(), event(), event()][-1] == SpeechEnded(1, heard)
        assert output._device_status()(output.MIXER_DEVICE + 1) == 0  # the microphone is closed again


def next_of(event, wanted):
    while not wanted(found := event()):
        assert isinstance(found, VoiceChanged), found
    return found


def is_loaded(found):
    return isinstance(found, VoiceChanged) and found.ready


def test_offline_the_system_voice_stands_in_and_the_hub_is_not_tried_again(recording, offline, capfd):
    speaker, event = speaker_and_events(Voice("piper"))
    with speaker as voice:
        assert next_of(event, is_loaded) == VoiceChanged(
            "system", True, "Piper is unavailable: Connect to the internet once."
        )
        voice.say(1, "Hello.")
        assert isinstance(event(), SpeechStarted)
    assert "Retrying" not in capfd.readouterr().err


def test_the_system_voice_speaks_during_a_slow_download_which_is_left_to_finish(recording, tmp_path, monkeypatch):
    with slow_hub(files_of("piper").fetch(), go_on := threading.Event()) as address:
        use_hub(monkeypatch, tmp_path, address)
        speaker, event = speaker_and_events(Voice("piper"))
        with speaker as voice:
            voice.say(1, "Hello.")
            meanwhile = next_of(event, lambda found: isinstance(found, SpeechStarted))
            next_of(event, lambda found: found == SpeechEnded(1))
            with monkeypatch.context() as hasty:  # no watchdog waits on the download
                hasty.setattr(synthesiser, "PATIENCE_SECONDS", 0.05)
                threading.Timer(0.7, go_on.set).start()
                go_on.wait()
            assert next_of(event, is_loaded) == VoiceChanged("piper", ready=True)
            voice.say(2, "Hello.")
            assert event().seconds != meanwhile.seconds
    expected = np.trim_zeros(samples_of(SystemVoice().synthesise("Hello.")))
    assert np.array_equal(recording()[: len(expected)], expected)


def test_an_untrusted_certificate_is_not_blamed_on_being_offline(recording, tmp_path, monkeypatch):
    with slow_hub([], threading.Event(), tls=certified(["127.0.0.1"])[0]) as address:
        use_hub(monkeypatch, tmp_path, address)
        _, voice = check_voice("piper")
    assert "certificate is not trusted" in voice.message and "internet" not in voice.message


def test_the_doctor_notices_a_sound_that_the_mixer_refuses(recording, monkeypatch):
    monkeypatch.setattr(Synthesiser, "synthesise", lambda *_: b"FORM\0\0\0\x04AIFC")
    _, voice = check_voice("system")
    assert not voice.ok and "cannot be played" in voice.message


def test_on_windows_nothing_waits_for_an_event_that_never_comes(monkeypatch):
    """pyttsx3's own SAPI driver, over a stand-in for COM."""
    com = mock.MagicMock()
    sapi = com.client.CreateObject.return_value
    sapi.GetVoices.return_value = [sapi.Voice]
    stand_ins = {"comtypes": com, "comtypes.client": com.client, "comtypes.gen": com.gen, "pythoncom": com}
    with mock.patch.dict(sys.modules, stand_ins), mock.patch.object(system_voice, "threading") as threads:
        system_voice._save(pyttsx3.Engine("sapi5"), "Hello.", "speech.wav", 160)
    sapi.Speak.assert_called_once_with("Hello.")
    threads.Event.return_value.wait.assert_not_called()


def test_on_macos_the_sound_is_asked_for_as_a_wav_file(tmp_path):
    command = system_voice._command(tmp_path / "speech.wav", 160, "darwin")
    assert command[0] == "say" and "--file-format=WAVE" in command


def test_choosing_another_voice_replaces_the_running_one(recording, offline):
    assert set(VOICES) == {*MODELS, "system"}
    speaker, event = speaker_and_events()
    with speaker as voice:
        assert event().note == ""
        voice.configure(Voice("john"))
        assert "Piper is unavailable" in next_of(event, is_loaded).note
        assert [child.name for child in multiprocessing.active_children()].count("voice") == 1


def test_a_crashed_voice_restarts(recording):
    speaker, event = speaker_and_events()
    with speaker as voice:
        event()
        (process,) = (child for child in multiprocessing.active_children() if child.name == "voice")
        process.kill()
        process.join()
        assert [event(), event()] == [Trouble("The voice failed: restarting"), VoiceChanged("system", ready=True)]
        voice.say(1, "Hello.")
        assert isinstance(event(), SpeechStarted)


def test_a_long_text_is_said_in_breaths_that_end_at_pauses_and_lose_nothing():
    text = "When we came to see the kitchen last week, " + "there was water on the floor and " * 4 + "x" * 120
    breaths = list(piper_voice._breaths(text))
    assert "".join(breaths) == text and max(map(len, breaths)) == piper_voice.BREATH_LETTERS
    assert breaths[0].endswith("week, ") and breaths[1].endswith(" ")
