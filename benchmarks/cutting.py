"""PenSLR's real takes, joined twenty at a time by simulated rests of 0.7 to 4 s, and cut again."""

from pathlib import Path

import numpy as np

from benchmarks._timing import show
from calibration.exchange.tables import read_table
from calibration.importing.cutting import LONG_SECONDS
from calibration.importing.rests import repetitions
from tests.support.data import shared
from tests.support.joining import RESTS, ends_found, joined_by_rests

SIGNERS = ("s3", "s4", "s5")  # the settings were chosen on s1 and s2
JOINED, NOISES = 20, (0.02, 0.08)


def main(_folder: Path) -> None:
    takes = read_table(shared("corpora/penslr.csv.gz"))
    by_signer = [[take for take in takes if take.signer == signer] for signer in SIGNERS]
    groups = [own[first : first + JOINED] for own in by_signer for first in range(0, len(own) - JOINED + 1, JOINED)]
    for noise in NOISES:
        for rest in RESTS:
            rng, near, cuts = np.random.default_rng(0), [], 0
            for group in groups:
                frames, true = joined_by_rests(group, rest, rng, noise)
                found = [
                    (frames.times[first], frames.times[end - 1]) for first, end in repetitions(frames, LONG_SECONDS)
                ]
                near.append(ends_found(true, found))
                cuts += len(found)
            starts, ends = 100 * np.concatenate(near).mean(axis=0)
            what = f"{rest}, noise {noise:.0%}: {cuts:,} takes for {JOINED * len(groups):,}; within 0.3 s,"
            show(f"{what} starts", starts, "%", "95")
            show(f"{what} ends", ends, "%", "95")
