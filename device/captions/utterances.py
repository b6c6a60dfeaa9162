"""Cuts a microphone's sound into utterances at its pauses, and leaves out the device's own voice.

It has no clock: the same sound gives the same utterances, however late it is handed over.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # from -1 to 1

RATE_HZ = 16_000
FRAME = 320  # 20 ms. The lengths below are in frames.
VOICE_BAND = slice(4, 80)  # 200 to 4,000 Hz, above hum and the rumble of traffic
TAPER = np.hanning(FRAME)

REMEMBERED = 250  # from which the level of the room's noise is judged
OVER_ROOM_DB, UNDER_PEAK_DB, SILENCE_DB = 4.0, 32.0, -75.0
SHORTEST = 5  # of loud frames; fewer are a click
BEFORE, AFTER = 15, 20  # kept around the loud part, for its soft consonants

# The model's work grows with an utterance's length, so the longer it is, the shorter the pause that ends it.
LENGTHS, ENDING_PAUSES = (150, 400), (35, 15)
LONGEST, CUT_AMONG, CUT_WIDTH = 450, 150, 6

# A Bluetooth loudspeaker is late, and a room rings. But an answer may begin at once, so the first quiet ends the wait.
LONGEST_ECHO, QUIET_AFTER_ECHO = 30, 6


class Utterances:
    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=REMEMBERED)
        self._frames: list[Samples] = []  # of the utterance under way, or the moment before one
        self._frame_levels: list[float] = []
        self._loud = self._quiet = 0  # loud frames in the utterance; quiet ones since the last loud one
        self._echo_left = 0

    @property
    def under_way(self) -> Samples | None:
        """The sound of the current utterance so far."""
        if self._loud < SHORTEST:
            return None
        return np.concatenate(self._frames[: len(self._frames) - max(0, self._quiet - AFTER)])

    def add(self, frame: Samples, own_voice: bool = False) -> Samples | None:
        """Returns the utterance that this frame ends."""
        if own_voice:
            self._echo_left, ended = LONGEST_ECHO, self.end()
            self._quiet = 0
            return ended
        level = _level_db(frame)
        self._levels.append(level)
        loud = level > self._threshold()
        self._quiet = 0 if loud else self._quiet + 1
        if self._echo_left:
            self._echo_left = 0 if self._quiet >= QUIET_AFTER_ECHO else self._echo_left - 1
            return None
        self._frames.append(frame)
        self._frame_levels.append(level)
        self._loud += loud
        if not self._loud:
            self._keep_last(BEFORE)
        elif self._quiet >= np.interp(len(self._frames), LENGTHS, ENDING_PAUSES):
            return self._cut_at_pause()
        elif len(self._frames) >= LONGEST:
            return self._cut_where_quietest()
        return None

    def end(self) -> Samples | None:
        """End the current utterance, and return it."""
        ended, self._loud = self.under_way, 0
        self._keep_last(0)
        return ended

    def _threshold(self) -> float:
        levels = sorted(self._levels)
        return max(levels[len(levels) // 20] + OVER_ROOM_DB, levels[-1] - UNDER_PEAK_DB, SILENCE_DB)

    def _cut_at_pause(self) -> Samples | None:
        ended, self._loud = self.under_way, 0
        self._keep_last(min(BEFORE, self._quiet))
        return ended

    def _cut_where_quietest(self) -> Samples:
        loudness = np.convolve(self._frame_levels[-CUT_AMONG:], np.ones(CUT_WIDTH), "valid")
        rest = CUT_AMONG - int(loudness.argmin()) - CUT_WIDTH // 2
        ended = np.concatenate(self._frames[:-rest])
        self._keep_last(rest)
        self._loud = int(np.sum(np.array(self._frame_levels) > self._threshold()))
        return ended

    def _keep_last(self, count: int) -> None:
        first = max(0, len(self._frames) - count)
        del self._frames[:first], self._frame_levels[:first]


def _level_db(frame: Samples) -> float:
    power = np.abs(np.fft.rfft(frame * TAPER)[VOICE_BAND]) ** 2
    return float(10 * np.log10(power.sum() / FRAME**2 + 1e-12))
