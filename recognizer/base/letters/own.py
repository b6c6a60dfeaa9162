"""The wearer's own letters and digits, which add to the network's evidence where a hand looks just like one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from device.data.frames import Frames
from device.data.takes import base_glosses
from recognizer.arrays import Floats, log_softmax
from recognizer.base.gauge import Gauge
from recognizer.base.layers import unit
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.handshapes import HANDSHAPE_OF, HANDSHAPES, MOVING
from recognizer.base.letters.network import LetterNetwork
from recognizer.base.letters.stream import LetterStream
from recognizer.base.windows import linked_take

TAKES_OF_A_LETTER = 3  # the newest
LIKENESS, CLOSEST = 0.85, 0.995  # cosines: from which a hand counts as like one, and beyond which it is no more so
WEIGHT = 10.0  # of the logarithm of how much nearer it is than that
SWAP_LEAD = 5.0  # in log probability, of the two together


class OwnLetters:
    def __init__(
        self, network: LetterNetwork, gauge: Gauge, labels: Sequence[Sequence[str]], frames_of: Callable[[int], Frames]
    ) -> None:
        """From the wearer's takes, numbered from the oldest. Only those of one letter or digit count."""
        shown: dict[int, list[int]] = {}
        for number, label in enumerate(labels):
            if len(label) == 1 and (sign := base_glosses(label)[0]) in HANDSHAPE_OF and sign not in MOVING:
                shown.setdefault(HANDSHAPE_OF[sign], []).append(number)
        held = {
            shape: [
                _held(LetterStream(network).push(linked_take(gauge, frames_of(number))))
                for number in numbers[-TAKES_OF_A_LETTER:]
            ]
            for shape, numbers in shown.items()
        }
        self._swaps = _swaps({shape: np.mean([fits for fits, _ in each], axis=0) for shape, each in held.items()})
        self._looks = {
            self._swaps.get(shape, shape): np.array([look for _, look in each]) for shape, each in held.items()
        }

    @property
    def swapped(self) -> dict[str, str]:
        """Letters that were shown under each other's name, and have been put right."""
        return {HANDSHAPES[one]: HANDSHAPES[other] for one, other in self._swaps.items()}

    def added_to(self, evidence: Evidence) -> Evidence:
        if not self._looks:
            return evidence
        looks, shapes = unit(evidence.looks), evidence.shapes.copy()
        for shape, own in self._looks.items():
            likeness = np.clip((looks @ own.T).max(axis=1), LIKENESS, CLOSEST)
            shapes[:, shape] += WEIGHT * np.log((1 - LIKENESS) / (1 - likeness))
        for moving, still in MOVING.items():
            shapes[:, HANDSHAPE_OF[moving]] += (shapes - evidence.shapes)[:, HANDSHAPE_OF[still]]
        return replace(evidence, shapes=log_softmax(shapes))


def _held(both: Evidence) -> tuple[Floats, Floats]:
    """How well each shape fits the frames in which the letter is held, and how they look."""
    evidence = both.of_spelling_hand()
    holding = evidence.busy >= np.median(evidence.busy[evidence.busy >= evidence.busy.max() / 2]) - 0.05
    return evidence.shapes[holding].mean(axis=0), unit(np.median(unit(evidence.looks[holding]), axis=0))


def _swaps(fits: dict[int, Floats]) -> dict[int, int]:
    swaps: dict[int, int] = {}
    for one, other in combinations(fits, 2):
        leads = fits[one][other] - fits[one][one], fits[other][one] - fits[other][other]
        if min(leads) > 0 and sum(leads) > SWAP_LEAD and not {one, other} & swaps.keys():
            swaps |= {one: other, other: one}
    return swaps
