"""Telling recordings of speech apart. Piper never says a phrase quite the same way twice."""

import io
import wave

import numpy as np


def samples_of(wav):
    with wave.open(io.BytesIO(wav)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


def distance(first, second):
    """Between the two spectrograms, after dynamic time warping."""
    rows, columns = _spectrogram(first), _spectrogram(second)
    costs = np.linalg.norm(rows[:, None] - columns[None], axis=2)
    best = np.cumsum(costs[0])
    for row in costs[1:]:
        through = np.cumsum(row)
        arriving = np.minimum(best, np.append(np.inf, best[:-1]))
        best = through + np.minimum.accumulate(arriving + row - through)
    return best[-1] / (len(rows) + len(columns))


def _spectrogram(samples):
    windows = np.lib.stride_tricks.sliding_window_view(np.trim_zeros(samples).astype(float), 512)[::256]
    power = np.abs(np.fft.rfft(windows * np.hanning(512))) ** 2
    bands = np.add.reduceat(power, np.unique(np.geomspace(2, 200, 24).astype(int)), axis=1)
    return np.log(bands / bands.mean() + 1e-4)
