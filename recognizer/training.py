"""Embedded Viterbi training: sign models from sentences whose sign boundaries nobody marked."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from device.frames import source_of
from device.takes import NOT_SIGNING, Take, base_glosses
from recognizer import RecognizerError
from recognizer.alignment import align
from recognizer.arrays import Floats, Indices
from recognizer.features import FeatureSpec
from recognizer.gaussians import POOLED_SHARE, Gaussians, GaussianScorer
from recognizer.model import Model, Provenance
from recognizer.poses import calibrated
from recognizer.scoring import FrameScorer
from recognizer.topology import Topology

FRAMES_PER_STATE = 1.7
STATES_PER_SIGN = (3, 10)
# The first passes share one covariance among all states, so that none can grow wide and swallow its neighbours.
POOLED_SHARE_BY_PASS = (1.0,) * 4 + (POOLED_SHARE,) * 5
ADAPTATION_PASSES = 4
ADAPTATION_PRIOR_FRAMES = 5.0
FRAMES_PER_BATCH = 3000

Progress = Callable[[range], Iterable[int]]  # wraps the passes, as tqdm does


@dataclass(frozen=True, eq=False)
class Alignment:
    states: Indices  # of every frame of every take, end to end
    moves: Floats  # (states, 3) how often each stayed, stepped and skipped
    score: float


class Sentences:
    """Labelled takes as features, ready to be aligned pass after pass."""

    def __init__(self, takes: Sequence[Take], spec: FeatureSpec, topology: Topology) -> None:
        examples = [(take.signs, topology.sentence(take.signs), spec.extract(take.frames)) for take in takes]
        # Batches need chains of one length, and are cheapest when their takes share signs.
        examples.sort(key=lambda example: (len(example[1]), example[0]))
        self._chains = [chain for _, chain, _ in examples]
        # A take with fewer frames than states is slowed down to fit.
        features = [rows.repeat(-(-len(chain) // len(rows)), axis=0) for _, chain, rows in examples]
        self._frame_counts = np.array([len(rows) for rows in features])
        self._firsts = np.append(0, np.cumsum(self._frame_counts))
        self.features = np.concatenate(features)

    def even_states(self) -> Indices:
        """The flat start: every state of a sentence gets an equal share of its frames."""
        return np.concatenate(
            [
                chain[np.arange(count) * len(chain) // count]
                for chain, count in zip(self._chains, self._frame_counts, strict=True)
            ]
        )

    def aligned(self, topology: Topology, scorer: FrameScorer) -> Alignment:
        states, moves, score = [], np.zeros((topology.state_count, 3)), 0.0
        for first, end in self._batches():
            chains, counts = np.array(self._chains[first:end]), self._frame_counts[first:end]
            used, columns = np.unique(chains, return_inverse=True)
            scores = scorer.score(self.features[self._firsts[first] : self._firsts[end]], used)
            frames = np.arange(counts.max())
            rows = (self._firsts[first:end] - self._firsts[first])[:, None] + np.minimum(frames, counts[:, None] - 1)
            totals, places = align(scores[rows, columns.T[:, :, None]], topology.transitions[chains.T], counts)
            real = frames < counts[:, None]
            states.append(chains[np.nonzero(real)[0], places[:, :-1][real]])
            np.add.at(moves, (states[-1], np.diff(places)[real]), 1)
            score += totals.sum()
        return Alignment(np.concatenate(states), moves, score)

    def _batches(self) -> Iterator[tuple[int, int]]:
        def batch_of(take: int) -> tuple[int, int]:
            return len(self._chains[take]), self._firsts[take] // FRAMES_PER_BATCH

        for _, group in groupby(range(len(self._chains)), batch_of):
            takes = list(group)
            yield takes[0], takes[-1] + 1


def trainable(takes: Iterable[Take]) -> list[Take]:
    return [take for take in takes if take.labelled and take.frames.seconds and not np.isnan(take.frames.values).all()]


def train(takes: Sequence[Take], source: str | None = None, progress: Progress = iter) -> Model:
    """Train on every channel of the takes, or on those of one source."""
    takes, poses = calibrated(takes)
    return replace(train_gaussians(takes, source, progress), poses=poses)


def train_gaussians(takes: Sequence[Take], source: str | None = None, progress: Progress = iter) -> Model:
    """The same, from takes that are already calibrated."""
    takes = _require_signing(takes)
    layouts = dict.fromkeys(take.frames.channels for take in takes)
    channels = tuple(dict.fromkeys(name for names in layouts for name in names if source in (None, source_of(name))))
    if not channels:
        raise RecognizerError(f"the takes have no {source} channels")
    spec = FeatureSpec.fit(takes, channels)
    spec.require_of(takes)
    topology = _with_new_signs(Topology.empty(), takes, spec)
    sentences = Sentences(takes, spec, topology)
    sources = [Gaussians.untrained(sentences.features, columns) for columns in spec.columns_by_source().values()]

    def estimate(states: Indices, pooled_share: float) -> GaussianScorer:
        return GaussianScorer(
            tuple(each.fitted(sentences.features, states, topology.state_count, pooled_share) for each in sources)
        )

    scorer = estimate(sentences.even_states(), pooled_share=1.0)
    for number in progress(range(len(POOLED_SHARE_BY_PASS))):
        alignment = sentences.aligned(topology, scorer)
        topology = topology.with_moves(alignment.moves)
        scorer = estimate(alignment.states, POOLED_SHARE_BY_PASS[number])
    return Model(spec, topology, scorer, _provenance(takes, Provenance({}, (), simulated=False)))


def adapt(model: Model, takes: Sequence[Take], progress: Progress = iter) -> Model:
    """Fit a model to one wearer's labelled takes, and add the signs that it lacks."""
    takes, poses = calibrated(takes, model.poses)
    takes = _require_signing(takes)
    model.features.require_of(takes)
    topology = _with_new_signs(model.topology, takes, model.features)
    sentences = Sentences(takes, model.features, topology)

    def estimate(states: Indices, prior_frames: float) -> GaussianScorer:
        return GaussianScorer(
            tuple(
                each.adapted(sentences.features, states, topology.state_count, prior_frames)
                for each in model.scorer.sources
            )
        )

    # The flat start is only good enough for the new signs: an endless prior keeps it from the known ones.
    scorer = estimate(sentences.even_states(), prior_frames=np.inf)
    for _ in progress(range(ADAPTATION_PASSES)):
        alignment = sentences.aligned(topology, scorer)
        topology = topology.with_moves(alignment.moves, first_state=model.topology.state_count)
        scorer = estimate(alignment.states, ADAPTATION_PRIOR_FRAMES)
    return Model(model.features, topology, scorer, _provenance(takes, model.trained_on), poses)


def _require_signing(takes: Sequence[Take]) -> list[Take]:
    usable = trainable(takes)
    if not any(sign != NOT_SIGNING for take in usable for sign in take.signs):
        raise RecognizerError("nothing to learn from: no take has both signs in its label and more than one frame")
    return usable


def _with_new_signs(topology: Topology, takes: Sequence[Take], spec: FeatureSpec) -> Topology:
    """A sign gets states in proportion to its typical share of the takes that hold it."""
    seconds: dict[str, list[float]] = {}
    for take in takes:
        for sign in take.signs:
            seconds.setdefault(sign, []).append(take.frames.seconds / len(take.signs))
    return topology.with_signs(
        {
            sign: int(np.clip(round(np.median(seconds[sign]) * spec.rate_hz / FRAMES_PER_STATE), *STATES_PER_SIGN))
            for sign in sorted(seconds.keys() - set(topology.signs))
        }
    )


def _provenance(takes: Sequence[Take], earlier: Provenance) -> Provenance:
    return Provenance(
        dict(Counter(earlier.sentences) + Counter(" ".join(base_glosses(take.signs)) for take in takes)),
        tuple(sorted({*earlier.signers, *(take.signer for take in takes)} - {""})),
        earlier.simulated or any(take.simulated for take in takes),
    )
