"""Tells the signs' search, step by step, how much more a hand looks like spelling than like anything else."""

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.encoder import STEP_SECONDS
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.network import RESTS, SIGNS, SPELLS, LetterNetwork
from recognizer.base.letters.stream import LetterStream
from recognizer.base.windows import Linked

FRAMES_IN_A_STEP = round(LETTER_HZ * STEP_SECONDS)
LEANING = 2.5  # added to the log odds: the network learned from made-up words, and is too shy of real ones
SUREST, NOT_SPELLING = 3.0, -8.0  # the limits of a step's score
MARGIN = 3  # frames on either side of a stretch, in which its first or last letter may lie


class Spotter:
    def __init__(self, network: LetterNetwork) -> None:
        self._letters = LetterStream(network)
        self._odds: Floats = np.empty(0, np.float32)  # of the frames that no step has had yet

    def push(self, linked: Linked, steps: int) -> Floats:
        """The scores of the next steps. Both networks look a second ahead, so those steps' frames are there."""
        activities = self._letters.push(linked).activities
        odds = activities[..., SPELLS] - np.logaddexp(activities[..., SIGNS], activities[..., RESTS])
        self._odds = np.append(self._odds, odds.max(axis=0))
        wanted = steps * FRAMES_IN_A_STEP
        frames = np.pad(self._odds[:wanted], (0, max(wanted - len(self._odds), 0)), constant_values=NOT_SPELLING)
        self._odds = self._odds[wanted:]
        return np.clip(frames + LEANING, NOT_SPELLING, SUREST).reshape(steps, FRAMES_IN_A_STEP).mean(axis=1)

    def around(self, first_step: int, end_step: int) -> tuple[Evidence, tuple[float, float]]:
        """And its start and end, in seconds into the take."""
        first, end = max(first_step * FRAMES_IN_A_STEP - MARGIN, 0), end_step * FRAMES_IN_A_STEP + MARGIN
        return self._letters.so_far[:, first:end], (first / LETTER_HZ, end / LETTER_HZ)
