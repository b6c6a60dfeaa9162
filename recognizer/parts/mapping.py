"""How a glove's channels follow from the parts of signs.

Twenty signs cannot fit a weight for every part. But a sensor mostly follows one thing, such as one finger or the way
that the hand is turned. So each channel gets a Bayesian linear regression for every such guess, and these are averaged
by their evidence. No channel's name is read.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from recognizer.arrays import Floats, Indices, log_softmax
from recognizer.parts.examples import Examples, by_sign
from recognizer.parts.shipped import FINGERS, SHAPE, STAGES, WIDTH, columns, shipped_parts

NOISES = (0.05, 0.15, 0.4)  # variances of what the parts do not explain, against 1 for what they do
SIGN_NOISE, STATE_NOISE = 0.45, 0.55  # shares of that: the same throughout a sign, and each state's own
BEND_SHARE, RELATED, CONSTANT = 0.9, 0.03, 4.0
TEMPERING = 0.25  # on the evidence, which counts a sign's states as more than they are
USUAL_SCATTER, DOUBT_OF_ALL = 0.3, 0.7  # a sign that signers differ on counts for less
OTHER_HAND_COST = 2.0  # most people wear one glove


@dataclass(frozen=True, eq=False)
class GloveMap:
    weights: Floats  # (2 x WIDTH + 1, outputs), the last row being the constant
    left_out: Floats  # (signs, states, outputs): what it predicts for each example's sign when fitted without it

    def predicted(self, parts: Floats) -> Floats:
        """From (..., 2 hands, WIDTH) to (..., outputs)."""
        return parts.reshape(*parts.shape[:-2], -1) @ self.weights[:-1] + self.weights[-1]


@lru_cache(maxsize=2)
def map_of(examples: Examples) -> GloveMap:
    parts, (taught, numbers) = shipped_parts(), examples.shipped
    doubts = (parts.scatter[numbers] / USUAL_SCATTER + DOUBT_OF_ALL) / (1 + DOUBT_OF_ALL)
    return _fitted(parts.states[numbers], by_sign(examples.means)[taught], doubts)


def untaught_readings(examples: Examples, count: int) -> tuple[Floats, Floats]:
    """What the glove may read in other signs, in its own units: (count, channels) levels, and how far off they are."""
    spec, glove_map, states = examples.features, map_of(examples), shipped_parts().stages
    some = np.linspace(0, len(states) - 1, count).astype(int)
    levels = glove_map.predicted(states[some, some % STAGES])[:, : len(spec.channels)]
    misses = by_sign(examples.means)[examples.shipped[0]] - glove_map.left_out
    return spec.centre + spec.scale * levels, spec.scale * misses.std(axis=(0, 1))[: len(spec.channels)]


def _fitted(parts: Floats, seen: Floats, doubts: Floats) -> GloveMap:
    """`parts` is (signs, states, 2 hands, WIDTH), and `seen` is (signs, states, outputs).

    `doubts` scale each sign's noise.
    """
    signs, states, _ = seen.shape
    centre = seen.mean(axis=(0, 1))
    # Both sides are whitened within each sign, which makes the noise independent.
    colouring = np.linalg.cholesky(SIGN_NOISE + STATE_NOISE * np.eye(states)) * np.sqrt(doubts)[:, None, None]
    inputs = np.dstack([parts.reshape(signs, states, -1), np.ones((signs, states, 1))])
    inputs, targets = (np.linalg.solve(colouring, each) for each in (inputs, seen - centre))
    evidence, weights, misses = [], [], []
    for variances, cost in guesses():
        used = np.flatnonzero(variances)
        design = (inputs[..., used] * np.sqrt(variances[used])).reshape(signs * states, -1)
        left, sizes, right = np.linalg.svd(design, full_matrices=False)
        along, by_sign = left.T @ targets.reshape(len(design), -1), left.reshape(signs, states, -1)
        for noise in NOISES:
            kept = sizes**2 / (sizes**2 + noise)
            residuals = targets - by_sign @ (kept[:, None] * along)
            unexplained = (targets * residuals).sum(axis=(0, 1)) + 1e-9
            evidence.append(-len(design) / 2 * np.log(unexplained) + np.log1p(-kept).sum() / 2 - cost)
            weights.append(np.zeros((len(variances), len(centre))))
            weights[-1][used] = (
                np.sqrt(variances[used, None]) * right.T @ ((sizes / (sizes**2 + noise))[:, None] * along)
            )
            misses.append(np.linalg.solve(np.eye(states) - (by_sign * kept) @ by_sign.transpose(0, 2, 1), residuals))
    shares = np.exp(log_softmax(TEMPERING * np.array(evidence).T))
    averaged = np.einsum("og,gpo->po", shares, np.array(weights))
    averaged[-1] += centre
    return GloveMap(averaged, seen - colouring @ np.einsum("og,gsko->sko", shares, np.array(misses)))


@cache
def guesses() -> list[tuple[Floats, float]]:
    """What a channel may follow: the prior variance of each weight, and how unlikely the guess is, as a logarithm."""

    def following(*groups: tuple[Indices, float]) -> Floats:
        variances = np.zeros(WIDTH)
        for group, share in groups:
            variances[group] += share / len(group)
        return variances

    shape, posture, pace = (SHAPE, RELATED), (columns("up", "heading", "place"), RELATED), columns("pace")
    of_a_hand = [
        following((columns("thumb"), 1), shape),
        *(following((columns(name)[:1], BEND_SHARE), (columns(name), 1 - BEND_SHARE), shape) for name in FINGERS),
        following((columns("spread"), 1), shape),
        *(following((columns(name), 1), posture) for name in ("up", "heading", "place")),
        following((columns("velocity", "turning"), 0.3)),
        following((pace[:2], 1)),
        following((pace[::2], 1)),
    ]
    nothing = np.zeros(WIDTH)
    return [
        (np.concatenate([nothing, nothing, [CONSTANT]]), 0.0),
        *((np.concatenate([each, nothing, [CONSTANT]]), 0.0) for each in of_a_hand),
        *((np.concatenate([nothing, each, [CONSTANT]]), OTHER_HAND_COST / TEMPERING) for each in of_a_hand),
    ]
