import multiprocessing
import queue
from contextlib import closing

import numpy as np
import pytest

from device.speech.speaker import Speaker, SpeechEnded, SpeechFailed, SpeechStarted
from device.speech.synthesiser import VoiceChanged
from device.speech.system_voice import SystemVoice
from tests.support.data import program
from tests.support.sound import samples_of


@pytest.fixture
def recording(tmp_path, monkeypatch):
    program("espeak-ng")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "out.raw"))
    return lambda: np.trim_zeros(np.fromfile(tmp_path / "out.raw", "<i2"))


def speaker_and_events(voice="system"):
    events = queue.SimpleQueue()
    return closing(Speaker(voice, events.put)), lambda: events.get(timeout=60)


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
    speaker, event = speaker_and_events()
    with speaker as voice:
        voice.say(1, "This is a rather long sentence, and it goes on. " * 5)
        _, started = event(), event()
        voice.say(2, "No.")
        assert [type(event()), event()] == [SpeechStarted, SpeechEnded(2)]
    assert len(recording()) / 22050 < started.seconds / 2


def test_a_missing_audio_device_is_a_failure_and_is_tried_again(recording, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    speaker, event = speaker_and_events()
    with speaker as voice:
        voice.say(1, "Hello.")
        _, failed = event(), event()
        assert isinstance(failed, SpeechFailed)
        assert "no sound output" in failed.reason
        monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
        voice.say(2, "Hello.")
        assert isinstance(event(), SpeechStarted)


def test_the_system_voice_stands_in_when_piper_cannot_be_had(recording, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    speaker, event = speaker_and_events("piper")
    with speaker as voice:
        status = event()
        assert (status.name, status.note[:20]) == ("system", "Piper is unavailable")
        voice.say(1, "Hello.")
        assert isinstance(event(), SpeechStarted)


def test_a_crashed_voice_restarts(recording):
    speaker, event = speaker_and_events()
    with speaker as voice:
        event()
        (process,) = (child for child in multiprocessing.active_children() if child.name == "voice")
        process.kill()
        process.join()
        voice.say(1, "Hello.")
        assert [type(event()), type(event())] == [VoiceChanged, SpeechStarted]
