"""Frames in, sign sequences out: the one path that live use, replay and evaluation all take."""

from collections.abc import Mapping, Sequence

import numpy as np

from device.data.frames import Frames
from device.data.takes import NOT_SIGNING
from recognizer.adaptation.forms import Instance
from recognizer.adaptation.rejection import margins_of
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.adaptation.stuck import Condition, without
from recognizer.arrays import IMPOSSIBLE, Floats, Indices
from recognizer.decoding import Decoded, Span
from recognizer.drift import Drift
from recognizer.features import FeatureStream
from recognizer.grammars.graph import SignGraph
from recognizer.grammars.narrowing import can_be_narrowed
from recognizer.model import Model
from recognizer.search.network import Network
from recognizer.search.passes import Pass
from recognizer.search.viterbi import Hypothesis
from recognizer.shortlist import Shortlister
from recognizer.sides import sides_swapped

# A wearing's first takes tell much about the drift, and are searched again with it. Cells are frames x states.
SECOND_PASS_TAKES, SECOND_PASS_CELLS = 10, 3_000_000
# The wearer would notice a pass of so many cells. It is not worth that for a drift so far within what encoders ignore.
NOTICED_CELLS, SLIGHT_DRIFT = 300_000, 0.035
MANY_STATES = 10_000  # a larger model's signs are shortlisted, and the wearer's forms of them are not compared
ROWS_AT_ONCE = 4  # scoring this many rows of features is hardly slower than scoring one
GUESS_LEAD = 17.0  # the score by which another guess at the drift must beat the likeliest one
CONFIRMED_SHORTFALL = 1.5  # a chosen phrase that fits worse than the best reading by more, a frame, was not signed


class HmmDecoder:
    """A model with any number of named grammars. Frames are scored once for all of them."""

    def __init__(self, model: Model, grammars: Mapping[str, SignGraph], may_shortlist: bool = True) -> None:
        self.model, self.names = model, tuple(grammars)
        is_large = may_shortlist and model.topology.state_count > MANY_STATES
        shortlists = is_large and bool(grammars) and all(map(can_be_narrowed, grammars.values()))
        self.shortlister = Shortlister(model, grammars) if shortlists else None
        self.networks = {name: Network(graph, model.topology) for name, graph in grammars.items() if not shortlists}

    def begin(self, session: SessionAdaptation | None) -> "HmmDecoding":
        return HmmDecoding(self, session or SessionAdaptation(self.model))


class HmmDecoding:
    """One take. The search keeps up with the frames, so little is left to do at the finish.

    With a shortlist it waits for the whole take instead, and is then quick because it has few signs to search.
    """

    def __init__(self, decoder: HmmDecoder, session: SessionAdaptation) -> None:
        self._networks, self._model, self._session = decoder.networks, decoder.model, session
        self._names, self._shortlister = decoder.names, decoder.shortlister
        self._shortlisted: Indices | None = None  # the states that were scored, if not all
        self._stream = FeatureStream(decoder.model.features)
        self._features = self._stream.finish()
        self._has_readings: list[bool] = []  # for every row of the stream: the others are left out
        self._frames = [Frames((), np.empty(0), np.empty((0, 0)))]
        self._instances: list[Instance] = []
        self._top: Hypothesis | None = None
        self._drift, self._pass = session.drift, Pass(self._networks, self._model.topology)

    def push(self, frames: Frames) -> None:
        self._frames.append(self._session.correction.apply(frames))
        self._add(self._stream.push(self._frames[-1]))
        ready = len(self._features) - self._model.scorer.reach
        is_first = len(self._frames) == 2  # it may be the whole take, which is quicker to score in one piece
        if not (is_first or self._shortlister) and ready >= len(self._pass) + ROWS_AT_ONCE:
            self._advance(ready)

    def so_far(self, grammar: str) -> Hypothesis | None:
        self._advance(len(self._features) - self._model.scorer.reach)
        return next(iter(self._pass.searches[grammar].best(1)), None) if len(self._pass) else None

    def finish(self, wanted: int) -> Decoded:
        self._add(self._stream.finish())
        self._advance(len(self._features))
        self._condition = Condition.of(Frames.joined(self._frames), self._model.features, self._model.levels.still)
        if not len(self._features):
            return Decoded({name: [] for name in self._names}, doubtful=True)
        self._mend_features()
        self._settle_drift()
        self._compare_forms()
        best = self._pass.best(wanted)
        self._top = top = _top(best)
        if not top:
            return Decoded(best, doubtful=True)
        topology, evidence = self._model.topology, self._evidence(top.signs)
        resting = self._pass.aligned(topology.sentence([NOT_SIGNING] if NOT_SIGNING in topology.signs else []))
        if resting.score - topology.sign_cost > top.score:
            return Decoded(best, doubtful=True)
        margins = margins_of(topology, evidence.states, self._pass.scores_of(self._shortlisted), self._shortlisted)
        verdict = self._session.rejector.judge(evidence.observations, evidence.states, margins, self._condition)
        self._session.add(evidence, verdict.sure)
        for instance in () if verdict.doubtful else self._instances:
            self._session.forms.add(instance)
        return Decoded(best, verdict.doubtful)

    def spans(self, signs: Sequence[str]) -> list[Span]:
        rows = np.flatnonzero(self._has_readings)
        return [self._stream.span_of(rows[frames]) for frames in self._pass.way(signs).signs]

    def confirm(self, ways: Sequence[Sequence[str]]) -> Evidence | None:
        if not self._top or self._condition.faulty:
            return None
        searched = {sign for network in self._networks.values() for sign in network.signs}
        alike = [way for way in ways if len(way) == len(self._top.signs) and searched.issuperset(way)]
        score, signs = max(((self._pass.way(way).score, way) for way in alike), default=(IMPOSSIBLE, ()))
        if self._pass.way(self._top.signs).score - score > CONFIRMED_SHORTFALL * len(self._features):
            return None
        evidence = self._evidence(signs)
        self._session.shifts.add(evidence.observations, evidence.states)
        return evidence

    @property
    def _cells(self) -> int:
        """The work of one pass."""
        return len(self._features) * sum(len(network.states) for network in self._networks.values())

    def _mend_features(self) -> None:
        """What only the whole take shows: sensors that are stuck, and arms under each other's names."""
        stuck = self._condition.stuck
        features = without(self._features, stuck) if stuck.any() else self._features
        if self._model.sides_swap:
            ways = (features, sides_swapped(self._model.features, features))
            features = max(ways, key=lambda way: self._fit(way, self._drift))
        if features is not self._features:
            self._features = features
            self._again(self._drift)

    def _settle_drift(self) -> None:
        """Early in a wearing, search the take again with the drift that it shows."""
        if self._session.takes >= SECOND_PASS_TAKES or self._cells >= SECOND_PASS_CELLS:
            return
        noticed = self._cells >= NOTICED_CELLS or self._shortlister
        if not noticed and (guesses := self._session.other_drifts()):
            fits = [self._fit(self._features, guess) for guess in guesses]
            if max(fits) > self._fit(self._features, self._drift) + GUESS_LEAD:
                self._again(guesses[int(np.argmax(fits))])
        if top := _top(self._pass.best(1)):
            drift = self._session.drift_with(self._evidence(top.signs))
            if not noticed or drift.distance(self._drift) > SLIGHT_DRIFT:
                self._again(drift)

    def _compare_forms(self) -> None:
        """Search the take again if the wearer's earlier forms speak for other signs."""
        scorer, observations = self._model.scorer, self._pass.observations
        slow = self._cells >= SECOND_PASS_CELLS or self._model.topology.state_count > MANY_STATES
        if slow or not scorer.encoders or self._condition.faulty or not (top := _top(self._pass.best(1))):
            return
        points = scorer.embedded(observations)[0][:, ~scorer.embedded_plain]
        self._instances, scores = self._session.forms.rescored(
            self._pass.way(top.signs).signs, points, self._pass.scores_of()
        )
        if scores is not None:
            self._pass = Pass(self._networks, self._model.topology)
            self._pass.advance(observations, scores)

    def _fit(self, features: Floats, drift: Drift) -> float:
        """How well the frames fit any states at all, which needs no search."""
        scorer = self._model.scorer
        return float(scorer.score(scorer.observe(drift.undo(features))).max(axis=1).sum())

    def _evidence(self, signs: Sequence[str]) -> Evidence:
        return Evidence(
            without(self._features, self._condition.mute), self._pass.observations, self._pass.way(signs).states
        )

    def _again(self, drift: Drift) -> None:
        self._drift, self._pass = drift, Pass(self._networks, self._model.topology)
        self._advance(len(self._features))

    def _add(self, features: Floats) -> None:
        has_readings = np.asarray(~np.isnan(features).all(axis=1))
        self._has_readings += has_readings.tolist()
        self._features = np.concatenate([self._features, features[has_readings]])

    def _advance(self, end: int) -> None:
        if end <= len(self._pass):
            return
        scorer, scored = self._model.scorer, 0 if self._shortlister else len(self._pass)
        first = max(scored - scorer.reach, 0)
        observations = scorer.observe(self._drift.undo(self._features[first:]), np.arange(scored, end) - first)
        if not self._shortlister:
            self._pass.advance(observations, self._session.scores(observations))
            return
        shortlist = self._shortlister.of(observations)
        scores = np.full((end, self._model.topology.state_count), IMPOSSIBLE, np.float32)
        scores[:, shortlist.states] = self._session.scores(observations, shortlist.states)
        self._networks, self._shortlisted = shortlist.networks, shortlist.states
        self._pass = Pass(self._networks, self._model.topology)
        self._pass.advance(observations, scores)


def _top(best: dict[str, list[Hypothesis]]) -> Hypothesis | None:
    return max((hypotheses[0] for hypotheses in best.values() if hypotheses), key=lambda each: each.score, default=None)
