"""A wearer's alphabet, as adaptation should learn it.

People form some letters quite differently, and not always as they did in the lesson. So the wearer's form of a known
letter becomes a variant beside the model's, where an average of the two would match neither.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.takes import VARIANT_MARK, Take
from recognizer.model import Model
from recognizer.spelling.letters import has_alphabet, letters_among
from recognizer.spelling.shapes import Shapes, shape_scores
from recognizer.training.sentences import trainable

OWN = f"{VARIANT_MARK}OWN"
SWAP_LEAD = 0.4  # in shape score a frame, for each of the two


def with_own_letters(model: Model, takes: Sequence[Take]) -> list[Take]:
    """The same takes, but each of one known letter is labelled as the wearer's variant of it."""
    if not has_alphabet(model.taught_signs):
        return list(takes)
    meant = {letter: letter for letter in letters_among(model.taught_signs)} | swapped_letters(model, takes)
    relabelled = []
    for take in takes:
        if len(take.signs) != 1 or not (letter := meant.get(take.signs[0])):
            relabelled.append(take)
            continue
        relabelled.append(replace(take, signs=(letter + OWN,)))
        # How a glove sits today can be measured only against the form that the model knows.
        if model.inputs.glove_channels and letter in model.topology.signs:
            relabelled.append(replace(take, signs=(letter,)))
    return relabelled


def swapped_letters(model: Model, takes: Sequence[Take]) -> dict[str, str]:
    """Letters that were shown under each other's name, both ways round. Learned so, neither could be spelled."""
    shapes, letters = Shapes(model), letters_among(model.taught_signs)
    fits = defaultdict(list)
    for take in trainable(takes):
        if len(take.signs) == 1 and take.signs[0] in letters:
            scores = shape_scores(*shapes.of(model.features.extract(take.frames)))
            if len(scores):
                own_states = (np.concatenate([way[:-1] for way in model.topology.variants[each]]) for each in letters)
                fits[take.signs[0]].append([np.median(scores[:, states].max(axis=1)) for states in own_states])
    fit = {shown: dict(zip(letters, np.mean(rows, axis=0), strict=True)) for shown, rows in fits.items()}
    leads = {(a, b): min(fit[a][b] - fit[a][a], fit[b][a] - fit[b][b]) for a in fit for b in fit if a < b}
    swaps: dict[str, str] = {}
    for (first, second), lead in sorted(leads.items(), key=lambda pair: -pair[1]):
        if lead > SWAP_LEAD and not {first, second} & swaps.keys():
            swaps |= {first: second, second: first}
    return swaps
