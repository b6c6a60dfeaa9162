"""Whether a recording holds the very sound that was played.

It is sought by the phase of its frequencies alone (GCC-PHAT), which a small loudspeaker's tone, a room's echo and noise
all leave mostly in place. Most of its pieces must then turn up at that same delay, so that half a phrase does not pass.
"""

from itertools import pairwise

import numpy as np

from device.data.frames import Floats

LONGEST_DELAY_SECONDS = 0.6  # a Bluetooth loudspeaker takes about half of that
PIECE_SECONDS = 0.4
RUN_PIECES = 6  # sought as a whole; over more, two clocks drift too far apart
BAND_HZ = (250, 4000)
QUIET_SHARE = 0.1  # of the loudest piece's amplitude
# How far a match must stand out, in standard deviations. A piece is compared with all other delays. The whole is
# compared with nearby delays, since any loud sound in a quiet room matches broadly. Other words seldom reach 8.
WHOLE_PEAK, PIECE_PEAK, AROUND_SECONDS = 10.0, 4.5, 0.07
WANDER_SECONDS = 0.002  # between pieces: two clocks differ, and the wearer moves
FOUND_SHARE = 0.65


def was_heard(played: Floats, recorded: Floats, rate_hz: int) -> bool:
    """`recorded` begins no later than `played` does."""
    delays = round(LONGEST_DELAY_SECONDS * rate_hz)
    recorded = np.pad(recorded, (0, len(played) + delays))

    def match(start: int, end: int) -> Floats:
        return _match(played[start:end], recorded[start : end + delays], rate_hz)

    pieces, found = _pieces(played, rate_hz), 0
    for run in np.array_split(np.array(pieces), -(-len(pieces) // RUN_PIECES)):
        whole = match(run[0, 0], run[-1, 1])
        off = np.abs(np.arange(delays) - whole.argmax()) / rate_hz
        if whole.max() > WHOLE_PEAK * np.sqrt(np.mean(whole[off < AROUND_SECONDS] ** 2)):
            near = off <= WANDER_SECONDS
            found += sum(match(*piece)[near].max() > PIECE_PEAK for piece in run)
    return bool(found >= FOUND_SHARE * len(pieces))


def _pieces(played: Floats, rate_hz: int) -> list[tuple[int, int]]:
    """Where each starts and ends. Pauses are left out."""
    loud = np.flatnonzero(np.abs(played) > QUIET_SHARE * np.abs(played).max())
    count = max(1, round((loud[-1] - loud[0]) / rate_hz / PIECE_SECONDS))
    pieces = list(pairwise(np.linspace(loud[0], loud[-1] + 1, count + 1).astype(int).tolist()))
    strengths = [np.linalg.norm(played[start:end]) for start, end in pieces]
    return [piece for piece, own in zip(pieces, strengths, strict=True) if own >= QUIET_SHARE * np.max(strengths)]


def _match(piece: Floats, stretch: Floats, rate_hz: int) -> Floats:
    """How far the match at each delay stands out."""
    size = 1 << len(stretch).bit_length()
    # Tapered, or the cut ends would match each other.
    cross = np.fft.rfft(_tapered(stretch), size) * np.fft.rfft(_tapered(piece), size).conj()
    hertz = np.fft.rfftfreq(size, 1 / rate_hz)
    phases = cross / (np.abs(cross) + 1e-9) * ((hertz > BAND_HZ[0]) & (hertz < BAND_HZ[1]))
    match = np.abs(np.fft.irfft(phases)[: len(stretch) - len(piece)])
    return np.asarray(match / (np.sqrt(np.mean(match**2)) + 1e-9))


def _tapered(samples: Floats) -> Floats:
    steps = np.arange(len(samples))
    return np.asarray(samples * np.minimum(np.minimum(steps, steps[::-1]) / 200, 1))
