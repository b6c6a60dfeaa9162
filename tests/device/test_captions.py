"""From sound to captions, with the real model and real speech."""

import queue
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from device.captions.captioner import CRASHED, Captioner
from device.captions.events import Caption, CaptionsChanged, Listening
from device.captions.moonshine import Moonshine, _without_circling
from device.captions.sound_file import check_sound_file
from device.captions.transcriber import Transcriber
from device.captions.utterances import FRAME, LONGEST, RATE_HZ, Utterances
from device.data.errors import HandsayError
from tests.support.hub import absent_hub, use_hub
from tests.support.speech import as_bytes, final_words, joined, readings, with_noise, word_error, write_wav

TENTH = 2 * RATE_HZ // 10  # of a second, in bytes


@pytest.fixture(scope="module")
def moonshine():
    return Moonshine()


@pytest.fixture(scope="module")
def short():
    """The shortest readings, by different readers."""
    return sorted(readings(), key=lambda each: len(each[0]))[:4]


def captions_of(model, samples, keeps_up, own_voice=range(0)):
    """`own_voice` is in tenths of a second."""
    transcriber, sound, captions = Transcriber(model, lambda: 0), as_bytes(samples), []
    for tenth, start in enumerate(range(0, len(sound), TENTH)):
        captions += transcriber.add(sound[start : start + TENTH], tenth in own_voice)
        captions += transcriber.so_far() if keeps_up else []
    return [*captions, *transcriber.end()]


def test_real_speech_is_written_down_and_noise_is_not(moonshine, short):
    heard = final_words(moonshine, joined(samples for samples, _ in short))
    assert word_error(" ".join(text for _, text in short), heard) < 0.12
    slam = np.random.default_rng(0).normal(0, 0.3, RATE_HZ) * np.exp(-np.linspace(0, 9, RATE_HZ))
    assert final_words(moonshine, with_noise(np.pad(slam, RATE_HZ), 20)) == ""


def test_words_show_while_they_are_said_and_none_is_lost_by_falling_behind(moonshine, short):
    timely, late = (captions_of(moonshine, short[1][0], keeps_up) for keeps_up in (True, False))
    assert [each for each in timely if each.final] == late != []
    assert len([each for each in timely if not each.final]) >= 4


def test_the_devices_own_voice_is_left_out_even_from_a_late_loudspeaker_but_a_quick_answer_is_not(moonshine, short):
    own, answer = short[0][0][: 2 * RATE_HZ], short[1][0][RATE_HZ // 5 :]
    for late in (0, 0.3):
        room = np.concatenate([np.zeros(round((1 + late) * RATE_HZ)), own, np.zeros(RATE_HZ // 4), answer])
        captions = captions_of(moonshine, with_noise(room, 35), keeps_up=False, own_voice=range(10, 30))
        assert [each.text for each in captions] == ["Who taught you to scrub a floor? I should like to know."]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(6, 100), st.integers(7, 40)), min_size=1, max_size=12))
def test_every_loud_frame_is_in_exactly_one_utterance_of_bounded_length(stretches):
    tone = np.sin(np.arange(FRAME, dtype=np.float32)) / 4
    loudness = [0] * 20 + [each for loud, quiet in stretches for each in [1] * loud + [0] * quiet]
    utterances = Utterances()
    cut = [each for each in (*(utterances.add(tone * loud) for loud in loudness), utterances.end()) if each is not None]
    assert sum(np.any(each.reshape(-1, FRAME), axis=1).sum() for each in cut) == sum(loudness)
    assert max(map(len, cut)) <= LONGEST * FRAME


def test_a_model_that_goes_round_in_circles_is_cut_short():
    assert _without_circling([9, 8, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1]) == [9, 8, 1, 2, 3]
    assert _without_circling([4, 5, 6]) == [4, 5, 6]


def started(file=None):
    events = queue.SimpleQueue()
    captioner = Captioner(file, events.put)
    captioner.start()
    assert events.get() == CaptionsChanged(Listening.STARTING)
    return closing(captioner), lambda: events.get(timeout=90)


def until_off(event):
    events = [event()]
    while getattr(events[-1], "listening", None) is not Listening.OFF:
        events.append(event())
    return events


@pytest.mark.usefixtures("moonshine")
def test_turning_the_microphone_off_in_mid_sentence_keeps_what_was_said(short, tmp_path, monkeypatch):
    (tmp_path / "in.raw").write_bytes(as_bytes(joined([samples for samples, _ in short] * 3, 0)))
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILEIN", str(tmp_path / "in.raw"))
    opened, event = started()
    with opened as captioner:
        assert event() == CaptionsChanged(Listening.ON)
        assert isinstance(event(), Caption)
        captioner.stop()
        *_, last, off = until_off(event)
    assert last.final and last.text and off == CaptionsChanged(Listening.OFF)


@pytest.mark.usefixtures("moonshine")
def test_nothing_is_captioned_while_the_device_speaks(short, tmp_path):
    opened, event = started(write_wav(tmp_path / "voice.wav", short[1][0][: 2 * RATE_HZ]))
    with opened as captioner:
        captioner.leave_out_voice(True)
        assert until_off(event) == [CaptionsChanged(Listening.ON), CaptionsChanged(Listening.OFF)]


def test_without_the_model_or_the_internet_it_says_so(tmp_path, monkeypatch):
    with absent_hub() as address:
        use_hub(monkeypatch, tmp_path, address)
        opened, event = started()
        with opened:
            assert event() == CaptionsChanged(
                Listening.OFF, "Captions need a download first. Connect to the internet once."
            )


def test_a_crash_is_told_and_it_can_be_turned_on_again_and_off_while_it_loads():
    opened, event = started()
    with opened as captioner:
        captioner._running[0].kill()
        assert until_off(event)[-1].note == CRASHED
        captioner.start()
        captioner.stop()
        assert until_off(event)[-1].note == ""


def test_a_file_that_cannot_be_played_is_refused_by_its_cause(tmp_path):
    (tmp_path / "song.wav").write_bytes(b"ID3" + bytes(100))
    write_wav(tmp_path / "slow.wav", np.zeros(10), rate_hz=1)
    for name, cause in {
        "none.wav": "there is no file",
        "song.wav": "not a WAV",
        "slow.wav": "samples a second",
    }.items():
        with pytest.raises(HandsayError, match=cause):
            check_sound_file(tmp_path / name)
