"""A model of every shipped sign, for one glove. It is worked out from the examples when it is first used."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from device.data.takes import base_glosses
from recognizer.arrays import Floats, Indices, Mask
from recognizer.drift import Levels
from recognizer.model import Model, Provenance
from recognizer.parts.examples import AFTER, BEFORE, BETWEEN, OUTSIDE, STATES, Examples, Sensing, by_sign
from recognizer.parts.mapping import map_of
from recognizer.parts.shipped import columns, shipped_parts
from recognizer.scoring.scorer import Scorer
from recognizer.topology import Topology

LEAST_SIGNS = 6
WORST_MEAN_RANK = 0.25  # of a left-out sign's prediction among the others', where chance is a half
STILL, MOVING, TAUGHT_STILL, TAUGHT_MOVING, OUTSIDE_A_SIGN = range(5)
MOVING_PACE = -0.3
POOLED_STATES = 12.0  # which a kind of state's variances lean on
CORRELATION_SHARE, VARIANCE_FLOOR, OUTSIDE_FLOOR = 0.5, 0.05, 0.3
TAUGHT_MISS = 0.3  # of a prediction's, for a sign's second take against its first
FRAME_WEIGHT, SIGN_COST = 0.15, 10.0
UNREST_WEIGHT = 0.5  # channels stir together, so each tells less than its level does
DRIFT_SPREADS = (0.07, 0.15)


@dataclass(frozen=True, eq=False)
class KindScorer(Scorer):
    """Each state has a mean, and shares a covariance with its kind: a guess is wider than a sign that was taught."""

    means: Floats = field(kw_only=True)  # (states, outputs)
    kinds: Indices = field(kw_only=True)  # (states,)
    whitenings: Floats = field(kw_only=True)  # (kinds, outputs, outputs)

    def score(self, observations: Floats, states: Indices | None = None) -> Floats:
        white = np.nan_to_num(observations[:, -self.means.shape[1] :]) @ self.whitenings
        terms = np.dstack([white, np.square(white).sum(axis=2), np.ones(white.shape[:2])])
        return np.hstack(list(terms), dtype=np.float32) @ self._forms[slice(None) if states is None else states].T

    @cached_property
    def _forms(self) -> Floats:
        """A score is linear in the whitened frame and its squared length, so all states take one matrix product."""
        forms = np.zeros((len(self.means), len(self.whitenings), self.means.shape[1] + 2), np.float32)
        for kind, whitening in enumerate(self.whitenings):
            means = self.means[self.kinds == kind] @ whitening
            constants = np.linalg.slogdet(whitening)[1] - 0.5 * np.square(means).sum(axis=1)
            forms[self.kinds == kind, kind] = np.column_stack([means, np.full(len(means), -0.5), constants])
        return FRAME_WEIGHT * forms.reshape(len(forms), -1)


def can_predict(examples: Examples) -> bool:
    """Whether the map tells the taught signs apart when each is left out. Another sign language's will not."""
    return len(examples.shipped[0]) >= LEAST_SIGNS and mean_rank(examples) <= WORST_MEAN_RANK


def mean_rank(examples: Examples) -> float:
    seen, guessed = by_sign(examples.means)[examples.shipped[0]], map_of(examples).left_out
    spread = np.square(seen - guessed).mean(axis=(0, 1)) + VARIANCE_FLOOR
    distances = np.array([(np.square(each - guessed) / spread).sum(axis=(1, 2)) for each in seen])
    return float((distances < distances.diagonal()[:, None]).sum(axis=1).mean() / (len(seen) - 1))


@lru_cache(maxsize=2)
def predicted_model(examples: Examples) -> Model:
    parts, glove_map = shipped_parts(), map_of(examples)
    taught, numbers = examples.shipped
    seen, scatter = by_sign(examples.means), by_sign(examples.variances)
    known = set(base_glosses(examples.signs))
    others = [number for number, sign in enumerate(parts.signs) if sign not in known]
    moving = parts.states[:, :, 0, columns("pace")[:2]].mean(axis=-1) > MOVING_PACE

    # The base model may lack a taught sign, so its own unrest tells whether it moves.
    unrest = seen[..., seen.shape[-1] // 2 :].mean(axis=-1)
    taught_moving = unrest > np.median(unrest)
    misses = seen[taught] - glove_map.left_out
    whitenings = _whitenings(examples, misses, scatter[taught], moving[numbers])
    outside = _outside_means(examples)
    means = np.concatenate([outside, *seen, *glove_map.predicted(parts.states[others])])
    kinds = np.concatenate(
        [
            np.full(len(outside), OUTSIDE_A_SIGN),
            np.where(taught_moving, TAUGHT_MOVING, TAUGHT_STILL).ravel(),
            np.where(moving[others], MOVING, STILL).ravel(),
        ]
    )
    signs = (*examples.signs, *(parts.signs[number] for number in others))
    topology = Topology.empty().with_signs(dict.fromkeys(signs, STATES))
    topology = replace(topology, sign_cost=SIGN_COST)
    scorer = KindScorer((), (Sensing.of(examples.features),), means=means, kinds=kinds, whitenings=whitenings)
    channels = len(examples.features.channels)
    variances = (np.square(misses) + scatter[taught]).mean(axis=(0, 1))[:channels] + VARIANCE_FLOOR
    spreads = np.repeat(DRIFT_SPREADS, channels).reshape(2, channels)
    levels = Levels(means[:, :channels], np.broadcast_to(variances, (len(means), channels)), spreads)
    return Model(examples.features, topology, scorer, levels, Provenance())


def _whitenings(examples: Examples, misses: Floats, scatter: Floats, moving: Mask) -> Floats:
    """For each kind of state, from how far the map missed the signs that were left out of it."""
    outputs = misses.shape[-1]
    misses, scatter, moving = misses.reshape(-1, outputs), scatter.reshape(-1, outputs), moving.ravel()
    covariance = misses.T @ misses / len(misses) + np.diag(scatter.mean(axis=0) + VARIANCE_FLOOR)
    spread = np.sqrt(covariance.diagonal())
    correlation = CORRELATION_SHARE * covariance / np.outer(spread, spread) + (1 - CORRELATION_SHARE) * np.eye(outputs)
    variances = []
    for share in (1, TAUGHT_MISS):
        errors = share * np.square(misses) + scatter
        for chosen in (~moving, moving):
            pooled = errors[chosen].sum(axis=0) + POOLED_STATES * errors.mean(axis=0)
            variances.append(pooled / (chosen.sum() + POOLED_STATES) + VARIANCE_FLOOR)
    outside = examples.counts[:OUTSIDE] @ examples.variances[:OUTSIDE] / max(examples.counts[:OUTSIDE].sum(), 1)
    variances.append(outside + OUTSIDE_FLOOR)
    spreads = np.sqrt(np.array(variances) / np.repeat([1, UNREST_WEIGHT], outputs // 2))
    return np.linalg.cholesky(np.linalg.inv(correlation * spreads[:, None] * spreads[:, :, None]))


def _outside_means(examples: Examples) -> Floats:
    """For the start, the end and the movement between signs. What was never seen lies in the middle of all."""
    middle = examples.sums.sum(axis=0) / examples.counts.sum()
    means = (examples.sums[:OUTSIDE] + middle) / (examples.counts[:OUTSIDE, None] + 1)
    return means[[BEFORE, BEFORE, AFTER, AFTER, BETWEEN]]
