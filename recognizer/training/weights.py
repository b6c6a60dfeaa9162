"""Learns how far to trust each stream, and what a sign should cost, from takes that none of them was trained on."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from device.data.takes import base_glosses
from recognizer.arrays import Floats, Mask, log_softmax
from recognizer.grammars.graph import free
from recognizer.model import Model
from recognizer.search.alignment import align_one
from recognizer.search.network import Network
from recognizer.search.viterbi import Search
from recognizer.training.augmentation import another_day

RIVALS = 5
STEPS = 80
SIGN_COSTS = np.arange(-30.0, 41.0, 5.0)
USUAL_COST, COST_SPREAD = 0.0, 20.0
# An insertion counts for less than other errors: in use, adapting to the wearer ends most of those that a pilot makes.
INSERTION_SHARE = 0.5
SOFTNESS = 0.1  # frames are not independent, so a take is far less sure than its score says
SOURCE_SPREAD = 0.3  # of a source's weight about what its merit gives it
PRIOR_SPREAD = 0.35  # of a weight's logarithm about the usual one

Example = tuple[tuple[str, ...], Floats]  # a label, and its take's features


def tuned(model: Model, examples: Iterable[Example]) -> tuple[Floats, float]:
    """The streams' weights and the cost of a sign under which the most labels beat their rivals.

    Counting winners, and not their log probabilities, keeps a few mislabelled takes from deciding.
    """
    usual = np.array([stream.weight for stream in model.scorer.streams])
    rng = np.random.default_rng(0)
    examples = [(signs, another_day(features, model.recipe, rng)) for signs, features in examples]
    if not (contests := _contests(model, examples, sign_cost=0.0)):
        return usual, 0.0
    margins = np.array([*contests.values()])[..., :-3]
    sources = np.array([stream.source for stream in model.scorer.streams])
    same_source = sources[:, None] == sources
    weights = _weights(margins, _by_merit(margins, usual, same_source), same_source)
    # Rivals that were found with no cost cannot show how many stray signs a bonus would let in. So it is tried out.
    model, least_tried = replace(model, scorer=model.scorer.weighted(weights)), 0.0
    while (cost := _sign_cost(np.array([*contests.values()]), weights)) < least_tried:
        more = _contests(model, examples, least_tried := cost)
        contests = {number: np.vstack([each, more.get(number, each)[1:]]) for number, each in contests.items()}
    return weights, cost


def _contests(model: Model, examples: Iterable[Example], sign_cost: float) -> dict[int, Floats]:
    """By each example's place. One that has too few rivals is left out."""
    network = Network(free(model.signs), replace(model.topology, sign_cost=sign_cost))
    contests = (_contest(model, network, signs, features) for signs, features in examples)
    return {number: each for number, each in enumerate(contests) if each is not None}


def _by_merit(margins: Floats, usual: Floats, same_source: Mask) -> Floats:
    """The usual weights, shared among the sources against the errors that each makes alone.

    The few held-out wearings would otherwise speak for a source that happened to sit well in them.
    """
    errors = 1 + ((margins @ (usual[:, None] * same_source)).argmax(axis=1) != 0).sum(axis=0)
    return np.asarray(usual / errors * usual.sum() / (usual / errors).sum())


def _sign_cost(table: Floats, weights: Floats) -> float:
    """The one with the fewest errors to expect. With none either way, as among single signs, it is the usual one."""
    moves, more_signs, edits = np.moveaxis(table[..., -3:], -1, 0)
    scores = table[..., :-3] @ weights + moves
    shares = np.exp(log_softmax(SOFTNESS * (scores - SIGN_COSTS[:, None, None] * more_signs)))
    errors = (shares * (edits - (1 - INSERTION_SHARE) * np.maximum(more_signs, 0))).sum(axis=(1, 2))
    return float(SIGN_COSTS[np.argmin(errors + 0.5 * np.square((SIGN_COSTS - USUAL_COST) / COST_SPREAD))])


def _weights(margins: Floats, usual: Floats, same_source: Mask) -> Floats:
    """They keep the usual sum."""
    logs, mean_of_source = np.log(usual), same_source / same_source.sum(axis=1, keepdims=True)
    for step in range(STEPS):
        weights = SOFTNESS * np.exp(logs) * usual.sum() / np.exp(logs).sum()
        slope = winners_slope(margins, weights)
        slope -= slope.sum() * weights / weights.sum()  # the sum is held
        pace = 0.1 * (1 - step / STEPS)
        moved = logs - np.log(usual)
        by_source = mean_of_source @ moved - moved.mean()
        logs += pace * np.sign(slope - (moved - by_source) / PRIOR_SPREAD**2 - by_source / SOURCE_SPREAD**2)
    return np.exp(logs) * usual.sum() / np.exp(logs).sum()


def winners_slope(margins: Floats, weights: Floats) -> Floats:
    """The gradient, by each weight's logarithm, of the sum of the labels' softmax shares among their rivals."""
    shares = np.exp(log_softmax(margins @ weights))
    return -weights * np.einsum("t,tr,trs->s", shares[:, 0], shares, margins)


def _contest(model: Model, network: Network, signs: tuple[str, ...], features: Floats) -> Floats | None:
    """How each stream scores the label and then its rivals, against the label: (1 + rivals, streams + 3).

    The last columns are the score of its transitions, how many more signs it has, and how many errors.
    """
    observations, topology = model.scorer.observe(features), model.topology
    by_stream = np.array([stream.gaussians.log_densities(observations) for stream in model.scorer.streams])
    scores = np.tensordot([stream.weight for stream in model.scorer.streams], by_stream, 1)
    search = Search(network)
    search.advance(scores)
    rivals = [each.signs for each in search.best(RIVALS + 1) if each.signs != base_glosses(signs)][:RIVALS]
    if len(rivals) < RIVALS:
        return None
    totals = []
    for chain in (topology.sentence(signs), *(next(topology.sentences(rival)) for rival in rivals)):
        _, places = align_one(scores[:, chain], topology.moves[chain])
        states = chain[places]
        moves = topology.moves[states[:-1], np.diff(places)].sum()
        totals.append([*by_stream[:, np.arange(len(scores)), states].sum(axis=1), moves])
    counts = [(len(each), Levenshtein.distance(base_glosses(signs), base_glosses(each))) for each in (signs, *rivals)]
    table = np.column_stack([totals, counts])
    return table - table[0]
