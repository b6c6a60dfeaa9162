"""Spelling for a model that was trained from nothing, such as a glove's.

It finds the pace, searches, and then rescores the best letter sequences by their segments.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from device.data.channels import CAMERA, GLOVE
from device.data.errors import HandsayError
from device.data.frames import Frames
from recognizer.adaptation.session import SessionAdaptation
from recognizer.arrays import Floats, Indices
from recognizer.decoding import Decoded, Span, Stretch
from recognizer.features import FeatureStream
from recognizer.hands.describe import describe
from recognizer.model import Model
from recognizer.search.alignment import Path, align_one
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search
from recognizer.spelling.grammar import letter_bigram
from recognizer.spelling.letters import letters_among
from recognizer.spelling.segments import pace_of, segment_evidence
from recognizer.spelling.shapes import Shapes, shape_scores
from recognizer.topology import END, START

SPELLED = "spelled"
RESCORED = 40
# A letter's frames together count this much, however long it is held. The usual scorer, taught by a camera on a few
# held letters, goes too much by where the hands were.
SHAPE_WEIGHT, SCORER_WEIGHTS = 36.0, {GLOVE: 5.0, CAMERA: 0.1}
LETTER_COST = 2.0
EVEN_WEIGHT, STEADY_WEIGHT = 24.0, 5.0
QUICKEST_LETTER_SECONDS, FIRST_GUESS_LETTERS, MOST_LETTERS = 0.15, 12, 100
PACE_ROUNDS, PACE_WEIGHT = 2, 100.0  # keener than the last search to part two letters that look alike


Spans = Callable[[Sequence[str]], list[Span]]
NOTHING: tuple[Decoded, Spans] = Decoded({SPELLED: []}, doubtful=True), lambda _: []


class Speller:
    """Its one grammar is named SPELLED."""

    def __init__(self, model: Model) -> None:
        self._model, self.needs_body = model, model.inputs.has_body
        if not (letters := letters_among(model.taught_signs)):
            raise HandsayError("the model cannot spell: none of the letters A to Z has been taught")
        self._shapes = Shapes(model)
        self._scorer = model.scorer.weighted(each.weight * SCORER_WEIGHTS[each.source] for each in model.scorer.streams)
        self._topology = replace(model.topology, sign_cost=LETTER_COST, duration_weight=1.0)
        self._network = Network(letter_bigram(letters), self._topology)
        self._chains = chains = [chain[:-1] for letter in letters for chain in model.topology.variants[letter]]
        self._letter_frames = float(np.median([model.topology.dwells[chain].sum() for chain in chains]))

    def begin(self, session: SessionAdaptation | None) -> "Spelling":
        return Spelling(self, session or SessionAdaptation(self._model))

    def spell(self, frames: Frames, session: SessionAdaptation, wanted: int) -> tuple[Decoded, Spans]:
        stream, features, rows = self._at_taught_pace(frames, session)
        if not len(features):
            return NOTHING
        level = session.drift.undo(features)
        usual = self._scorer.score(self._scorer.observe(level))
        points, means = self._shapes.of(level)
        scores = self._joined_up(SHAPE_WEIGHT * shape_scores(points, means) + usual)
        if not (found := self._search(scores, max(wanted, RESCORED))):
            return NOTHING
        rest = np.append(START, END)
        doubtful = align_one(scores[:, rest], self._model.topology.transitions[rest])[0] > found[0].score
        found = sorted((self._rescored(each, scores, points, means) for each in found), key=lambda each: -each.score)

        def spans(letters: Sequence[str]) -> list[Span]:
            return [stream.span_of(rows[frames]) for frames in self._path(letters, scores).signs]

        stretch = Stretch.of_letters(found[:wanted], (float(frames.times[0]), float(frames.times[-1])))
        return Decoded({SPELLED: found[:wanted]}, doubtful, stretches=[stretch]), spans

    def _at_taught_pace(self, frames: Frames, session: SessionAdaptation) -> tuple[FeatureStream, Floats, Indices]:
        """Letters are taught slowly, and a fluent one is over before it could pass through their states.

        So the frame rate is first set as if there were many letters, and then by how long those that are found last.
        """
        spec, seconds = self._model.features, frames.seconds

        def features_for(letter_seconds: float) -> tuple[FeatureStream, Floats, Indices]:
            stream = FeatureStream(replace(spec, rate_hz=self._letter_frames / letter_seconds))
            features = np.concatenate([stream.push(frames), stream.finish()])
            rows = np.flatnonzero(~np.isnan(features).all(axis=1))
            return stream, features[rows], rows

        letter_seconds = max(QUICKEST_LETTER_SECONDS, seconds / FIRST_GUESS_LETTERS)
        for _ in range(PACE_ROUNDS):
            points, means = self._shapes.of(session.drift.undo(features_for(letter_seconds)[1]))
            scores = self._joined_up(PACE_WEIGHT * shape_scores(points, means))
            if found := self._search(scores, 1):
                letter_seconds *= pace_of(self._path(found[0].signs, scores)) / self._letter_frames
                letter_seconds = max(letter_seconds, QUICKEST_LETTER_SECONDS, seconds / MOST_LETTERS)
        return features_for(letter_seconds)

    def _joined_up(self, scores: Floats) -> Floats:
        """A letter taught alone begins and ends with the way from and to rest, which inside a word is left out.

        So each state may also score as any between it and the letter's middle.
        """
        for chain in self._chains:
            middle = len(chain) // 2
            for outwards in (chain[:middle][::-1], chain[middle:]):
                scores[:, outwards] = np.maximum.accumulate(scores[:, outwards], axis=1)
        return scores / self._letter_frames

    def _search(self, scores: Floats, wanted: int) -> list[Hypothesis]:
        search = Search(self._network)
        search.advance(scores)
        return search.best(wanted)

    def _rescored(self, spelling: Hypothesis, scores: Floats, points: Floats, means: Floats) -> Hypothesis:
        even, steady = segment_evidence(self._path(spelling.signs, scores), points, means)
        gain = EVEN_WEIGHT * even + STEADY_WEIGHT * steady * len(scores) / self._letter_frames
        return replace(spelling, score=spelling.score + gain)

    def _path(self, letters: Sequence[str], scores: Floats) -> Path:
        """A rough alignment picks each letter's variant, which spares trying every choice of them."""
        topology = self._topology
        ways = [topology.variants[letter] for letter in letters]
        chosen = [each[0] for each in ways]
        pooled = scores.copy()
        for variants in ways:
            pooled[:, variants[0][:-1]] = scores[:, np.concatenate([way[:-1] for way in variants])].max(axis=1)[:, None]

        def aligned(table: Floats) -> Path:
            chain = np.concatenate([START, *chosen, END])
            return Path.through(chain, table[:, chain], topology)

        for number, frames in enumerate(aligned(pooled).signs):
            chosen[number] = max(ways[number], key=lambda way: scores[frames][:, way[:-1]].max(axis=1).sum())
        return aligned(scores)


class Spelling:
    """One take. Its pace is known only at the end, so the frames are held until then."""

    def __init__(self, speller: Speller, session: SessionAdaptation) -> None:
        self._speller, self._session = speller, session
        self._held: list[Frames] = []
        _, self._spans = NOTHING

    def push(self, frames: Frames) -> None:
        self._held.append(self._session.correction.apply(frames))

    def so_far(self, grammar: str) -> None:
        """Nothing is known before the end."""

    def finish(self, wanted: int) -> Decoded:
        frames = (
            describe(Frames.joined(self._held).in_order(), keep_body=self._speller.needs_body) if self._held else None
        )
        decoded, self._spans = (
            self._speller.spell(frames, self._session, wanted) if frames and frames.seconds else NOTHING
        )
        return decoded

    def spans(self, signs: Sequence[str]) -> list[Span]:
        return self._spans(signs)

    def confirm(self, ways: Sequence[Sequence[str]]) -> None:
        """Nothing is learned from a spelled word."""
