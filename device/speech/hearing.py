"""Whether a recording holds the very sound that was played.

The sound is cut into pieces, and each is sought by the phase of its frequencies alone (GCC-PHAT), which a small
loudspeaker's tone, a room's echo and noise all leave mostly in place. Most must turn up, after the same delay.
"""

import numpy as np

from device.frames import Floats

LONGEST_DELAY_SECONDS = 0.6  # a Bluetooth loudspeaker takes about half of that
PIECE_SECONDS, FEWEST_PIECES = 0.4, 3
BAND_HZ = (250, 4000)
QUIET_SHARE = 0.1  # of the loudest piece's amplitude
CLEAR_PEAK = 5.0  # in standard deviations over all delays
WANDER_SECONDS = 0.002  # between pieces: two clocks differ, and the wearer moves
FOUND_SHARE = 0.65


def was_heard(played: Floats, recorded: Floats, rate_hz: int) -> bool:
    """`recorded` begins no later than `played` does."""
    loud = np.flatnonzero(np.abs(played) > QUIET_SHARE * np.abs(played).max())
    if not len(loud):
        return False
    count = max(FEWEST_PIECES, round((loud[-1] - loud[0]) / rate_hz / PIECE_SECONDS))
    length, delays = max((loud[-1] - loud[0]) // count, 1), round(LONGEST_DELAY_SECONDS * rate_hz)
    starts = loud[0] + length * np.arange(count)
    strengths = np.array([np.linalg.norm(played[start : start + length]) for start in starts])
    recorded = np.pad(recorded, (0, len(played) + delays))
    matches = np.array(
        [
            _match(played[start : start + length], recorded[start : start + length + delays], rate_hz)
            for start in starts[strengths >= QUIET_SHARE * strengths.max()]
        ]
    )
    near = np.lib.stride_tricks.sliding_window_view(matches > CLEAR_PEAK, round(WANDER_SECONDS * rate_hz), axis=1)
    return bool(near.any(axis=2).mean(axis=0).max() >= FOUND_SHARE)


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
