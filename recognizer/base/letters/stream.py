"""Linked hands in, the letter network's evidence for both hands out, as they come."""

import numpy as np

from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.network import OUTPUTS, LetterNetwork
from recognizer.base.tracks import both_ways
from recognizer.base.windows import Linked, Window


class LetterStream:
    def __init__(self, network: LetterNetwork) -> None:
        self._network, self._window, self._blocks = network, Window(LETTER_HZ, 1), network.stream()
        self._none = Evidence.of(*(np.empty((2, 0, width), np.float32) for width in (OUTPUTS, len(network.places[1]))))
        self._pieces = [self._none]

    def push(self, linked: Linked) -> Evidence:
        """The frames that are new."""
        if not (due := self._window.push(linked)):
            return self._none
        inputs = self._network.inputs(both_ways([due.tracks]), due.first_frame)
        self._pieces.append(Evidence.of(*self._blocks.push(*inputs, linked.last)))
        return self._pieces[-1]

    @property
    def so_far(self) -> Evidence:
        self._pieces = [Evidence.joined(self._pieces)]
        return self._pieces[0]
