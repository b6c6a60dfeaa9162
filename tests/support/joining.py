"""Real takes joined into one recording by simulated rests."""

import numpy as np

from device.data.frames import Frames

RESTS = ("home", "stay", "ready", "drift")


def joined_by_rests(takes, kind, rng, noise=0.02, seconds=(0.7, 4)):
    """The recording, and the times of each take's first and last frame. The noise is a share of each channel's spread.

    The hand rests in the signer's usual first pose (home), where the last take ended (stay), where the next begins
    (ready), or drifts from the one to the other.
    """
    readings, rate = [take.frames.values for take in takes], takes[0].frames.rate_hz
    home, spread = np.median([each[0] for each in readings], axis=0), np.concatenate(readings).std(axis=0)
    parts = []
    for before, after in zip([home[None], *readings], [*readings, home[None]], strict=True):
        ends = {"home": (home, home), "stay": (before[-1],) * 2, "ready": (after[0],) * 2}
        rest = np.linspace(*ends.get(kind, (before[-1], after[0])), round(rng.uniform(*seconds) * rate) + 2)[1:-1]
        parts += [rest + rng.normal(0, noise, rest.shape) * spread, after]
    values, edges = np.concatenate(parts[:-1]), np.cumsum([len(part) for part in parts[:-2]]).reshape(-1, 2)
    return Frames(takes[0].frames.channels, np.arange(len(values)) / rate, values), (edges - [0, 1]) / rate


def ends_found(true, found, within=0.3):
    """For each take, whether a cut lies that near its start, and one that near its end."""
    found = np.reshape(found, (-1, 2))
    return np.abs(true[:, None] - found).min(axis=1, initial=np.inf) <= within
