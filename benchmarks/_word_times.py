"""When each word of a reading ends, found without the captions' model: eSpeak's words are warped onto it."""

import subprocess
from functools import cache

import numpy as np
from scipy.fft import dct
from scipy.signal import resample_poly

from device.captions.utterances import RATE_HZ

STEP, WINDOW = 160, 400
ESPEAK_RATE_HZ, WAV_HEADER = 22050, 44
PAUSE = np.zeros(3 * STEP)


def word_ends(samples: np.ndarray, words: list[str]) -> np.ndarray:
    """In seconds."""
    spoken = [np.concatenate([PAUSE, _spoken(word)]) for word in words]
    ends = np.cumsum([len(each) for each in spoken]) // STEP - 2
    path = _warp(_cepstra(np.concatenate([*spoken, PAUSE, PAUSE])), _cepstra(samples))
    return (path[ends] * STEP + WINDOW) / RATE_HZ


@cache
def _spoken(word: str) -> np.ndarray:
    wav = subprocess.run(["espeak-ng", "-v", "en-us", "-z", "--stdout", word], capture_output=True, check=True).stdout
    return resample_poly(np.trim_zeros(np.frombuffer(wav[WAV_HEADER:], "<i2")) / 32768, RATE_HZ, ESPEAK_RATE_HZ)


def _cepstra(samples: np.ndarray) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(samples, WINDOW)[::STEP] * np.hanning(WINDOW)
    edges = np.unique((np.geomspace(800, 8000, 25) - 700) * 512 // RATE_HZ).astype(int)
    bands = np.add.reduceat(np.abs(np.fft.rfft(windows, 512)) ** 2, edges, axis=1)
    cepstra = dct(np.log(bands + 1e-3 * bands.mean(axis=0)), axis=1)[:, :10]
    return (cepstra - cepstra.mean(axis=0)) / cepstra.std(axis=0) ** 0.5


def _warp(model: np.ndarray, real: np.ndarray) -> np.ndarray:
    """For each frame of the model, the first real frame that has reached it. A real frame moves on by 0 to 3."""
    costs = np.linalg.norm(real[:, None] - model[None], axis=2)
    best, moves = np.where(np.arange(len(model)), np.inf, 0), []
    for row in costs:
        ways = np.stack([np.concatenate([[np.inf] * move, best[: len(best) - move]]) for move in range(4)])
        moves.append(ways.argmin(axis=0))
        best = ways.min(axis=0) + row
    places = [len(model) - 1]
    for move in moves[:0:-1]:
        places.append(places[-1] - move[places[-1]])
    return np.searchsorted(places[::-1], np.arange(len(model)))
