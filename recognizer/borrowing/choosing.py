"""Which signs teach a glove's map the most."""

from collections.abc import Collection

import numpy as np

from recognizer.arrays import Floats
from recognizer.parts.mapping import guesses
from recognizer.parts.shipped import STAGES, WIDTH, shipped_parts

LEAST_NOISE = 0.3


def most_telling(signs: Collection[str], taught: Collection[str], count: int) -> list[str]:
    """Of `signs`, those that one by one do most to narrow the predictions for all of them, after the `taught` ones.

    A sign that signers make in different ways tells less, since the wearer's way may not be the base model's.
    """
    parts = shipped_parts()
    names = sorted(set(parts.signs).intersection({*signs, *taught}))
    numbers = [parts.signs.index(name) for name in names]
    noises = LEAST_NOISE + parts.scatter[numbers]
    # One regression on all that any channel may follow stands in for the many that are averaged later.
    inputs = parts.stages[numbers, :, 0] * np.sqrt(sum(variances[:WIDTH] for variances, _ in guesses()))
    moments = np.einsum("ski,skj->ij", inputs, inputs)
    covariance: Floats = np.eye(WIDTH)
    due, chosen = [place for place, name in enumerate(names) if name in taught], list[str]()
    left = np.ones(len(names), bool)
    while left.any() and len(chosen) < count:
        pulls = inputs @ covariance
        surprises = pulls @ inputs.transpose(0, 2, 1) + noises[:, None, None] * (np.eye(STAGES) + 1)
        gains = np.linalg.solve(surprises, pulls)
        if due:
            place = due.pop()
        else:
            place = int(np.where(left, np.einsum("ski,ski->s", gains @ moments, pulls), -np.inf).argmax())
            chosen.append(names[place])
        covariance, left[place] = covariance - pulls[place].T @ gains[place], False
    return chosen
