"""The CRF's rival: a prefix beam search over the network's CTC output, with the same letter bigram."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats
from recognizer.spelling.grammar import pair_weights
from recognizer.spelling.letters import LETTERS

BEAM, FAINTEST = 12, -7.0
BIGRAM_WEIGHT, LETTER_BONUS = 0.4, 3.5  # chosen on the dev signers


def ctc_spelling(frames: Floats) -> str:
    """`frames` is (frames, the blank and then each hand shape) of log probabilities."""
    pairs = BIGRAM_WEIGHT * pair_weights(LETTERS) + LETTER_BONUS
    beam: dict[tuple[int, ...], list[float]] = {(0,): [0.0, IMPOSSIBLE]}  # ending in a blank, and in a letter
    for frame in frames:
        grown: dict[tuple[int, ...], list[float]] = defaultdict(lambda: [IMPOSSIBLE, IMPOSSIBLE])
        for word, (blank, held) in beam.items():
            either = np.logaddexp(blank, held)
            grown[word] = [either + frame[0], np.logaddexp(grown[word][1], held + frame[word[-1]])]
            for letter in (1 + np.flatnonzero(frame[1 : 1 + len(LETTERS)] > FAINTEST)).tolist():
                score = (blank if letter == word[-1] else either) + frame[letter] + pairs[word[-1], letter]
                grown[*word, letter][1] = np.logaddexp(grown[*word, letter][1], score)
        beam = dict(sorted(grown.items(), key=lambda pair: -np.logaddexp.reduce(pair[1]))[:BEAM])
    best = max(beam, key=lambda word: np.logaddexp.reduce(beam[word]) + pairs[word[-1], 0])
    return "".join(LETTERS[letter - 1] for letter in best[1:])


def ctc_file(held_out_model: Path) -> Path:
    return held_out_model.with_stem(f"{held_out_model.stem}-ctc")
