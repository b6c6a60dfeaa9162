"""Real speech, simulated rooms to put it in, and word error."""

import csv
import re
import time
import wave

import numpy as np
from rapidfuzz.distance import Levenshtein

from device.captions.transcriber import Transcriber
from device.captions.utterances import RATE_HZ
from tests.support.data import shared


def readings():
    """The samples and the words of each."""
    with shared("speech/texts.csv").open(newline="") as table:
        return [(_read(shared(f"speech/{row['file']}")), row["text"]) for row in csv.DictReader(table)]


def joined(sounds, pause_seconds=1.0):
    return np.concatenate([np.pad(sound, (0, round(pause_seconds * RATE_HZ))) for sound in sounds])


def as_bytes(samples):
    return (np.clip(samples, -1, 0.9999) * 32768).astype("<i2").tobytes()


def write_wav(path, samples, rate_hz=RATE_HZ, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate_hz, 0, "NONE", ""))
        file.writeframes(as_bytes(np.repeat(samples, channels)))
    return path


def with_echo(samples, ringing_seconds=0.5, direct_db=3.0):
    """A simulated room, whose sound dies by 60 dB in that time. The direct sound is that much above all its echoes."""
    from scipy.signal import fftconvolve

    times = np.arange(round(ringing_seconds * RATE_HZ)) / RATE_HZ
    response = np.random.default_rng(0).normal(size=len(times)) * 10 ** (-3 * times / ringing_seconds) * (times > 0.004)
    response[0] = np.linalg.norm(response) * 10 ** (direct_db / 20)
    return fftconvolve(samples, response / np.linalg.norm(response))[: len(samples)].astype(np.float32)


def with_noise(samples, below_db):
    """Simulated pink noise, from 50 Hz up."""
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE_HZ)
    white = np.fft.rfft(np.random.default_rng(1).normal(size=len(samples)))
    noise = np.fft.irfft(white * (hertz > 50) / np.sqrt(hertz + 1), len(samples))
    return (samples + noise * samples.std() / noise.std() * 10 ** (-below_db / 20)).astype(np.float32)


def final_words(model, samples):
    """What the device ends up showing for this sound, without waiting for it to play."""
    transcriber = Transcriber(model, time.thread_time)
    return " ".join(each.text for each in (*transcriber.add(as_bytes(samples), False), *transcriber.end()))


def words(text):
    """Only case and punctuation are let off: "10" for "ten" counts as an error."""
    return re.findall(r"[a-z0-9]+(?:'[a-z]+)?", text.lower())


def word_error(said, heard):
    return Levenshtein.distance(words(said), words(heard)) / len(words(said))


def _read(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(np.float32) / 32768
