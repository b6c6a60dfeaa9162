"""A take to its likeliest letter sequences: find the pace, search, and rescore the best by their segments."""

from dataclasses import replace

import numpy as np

from device.frames import CAMERA, GLOVE, Frames
from recognizer import RecognizerError
from recognizer.arrays import Floats
from recognizer.decoder import Decoded, Decoder, Decoding
from recognizer.hands.describe import describe
from recognizer.model import Model
from recognizer.search.alignment import align_one
from recognizer.search.network import Network
from recognizer.search.viterbi import Hypothesis, Search
from recognizer.spelling.grammar import letter_bigram
from recognizer.spelling.letters import taught_letters
from recognizer.spelling.segments import Path, segment_evidence
from recognizer.spelling.shapes import Shapes, shape_scores
from recognizer.topology import END, START
from recognizer.wearer.wearing import Wearing

SPELLED = "spelled"
RESCORED = 40
# A letter's frames together count this much, however long it is held. The usual scorer, taught by a camera on a few
# held letters, goes too much by where the hands were.
SHAPE_WEIGHT, SCORER_WEIGHTS = 36.0, {GLOVE: 5.0, CAMERA: 0.1}
LETTER_COST = 2.0
EVEN_WEIGHT, STEADY_WEIGHT = 24.0, 5.0
QUICKEST_LETTER_SECONDS, FIRST_GUESS_LETTERS, MOST_LETTERS = 0.15, 12, 100
PACE_ROUNDS, PACE_WEIGHT = 2, 100.0  # keener than the last search to part two letters that look alike


class Speller(Decoder):
    """Its one grammar is named SPELLED."""

    def __init__(self, model: Model, rescoring: bool = True) -> None:
        super().__init__(model, {})
        if not (letters := taught_letters(model)):
            raise RecognizerError("the model cannot spell: none of the letters A to Z has been taught")
        self._shapes, self._rescoring = Shapes(model), rescoring
        streams = (
            replace(each, weight=each.weight * SCORER_WEIGHTS[each.name.split()[0]]) for each in model.scorer.streams
        )
        self._scorer = replace(model.scorer, streams=tuple(streams))
        self._network = Network(letter_bigram(letters), replace(model.topology, sign_cost=LETTER_COST))
        self._chains = chains = [chain[:-1] for letter in letters for chain in model.topology.variants[letter]]
        self._letter_frames = float(np.median([model.topology.dwells[chain].sum() for chain in chains]))

    def begin(self, wearing: Wearing) -> "Spelling":
        return Spelling(self, wearing)

    def spell(self, frames: Frames, wearing: Wearing, wanted: int) -> Decoded:
        features = self._at_taught_pace(frames, wearing)
        if not len(features):
            return Decoded({SPELLED: []}, doubtful=True)
        level = wearing.drift.undo(features)
        usual = self._scorer.score(self._scorer.observe(level))
        points, means = self._shapes.of(level)
        scores = self._joined_up(SHAPE_WEIGHT * shape_scores(points, means) + usual)
        if not (found := self._search(scores, max(wanted, RESCORED))):
            return Decoded({SPELLED: []}, doubtful=True)
        rest = np.append(START, END)
        doubtful = align_one(scores[:, rest], self.model.topology.transitions[rest])[0] > found[0].score
        if self._rescoring:
            found = sorted(
                (self._rescored(each, scores, points, means) for each in found), key=lambda each: -each.score
            )
        return Decoded({SPELLED: found[:wanted]}, doubtful)

    def _at_taught_pace(self, frames: Frames, wearing: Wearing) -> Floats:
        """Letters are taught slowly, and a fluent one is over before it could pass through their states.

        So the frame rate is first set as if there were many letters, and then by how long those that are found last.
        """
        spec, seconds = self.model.features, frames.seconds
        if not seconds:
            return np.empty((0, 2 * len(spec.channels)))

        def features_for(letter_seconds: float) -> Floats:
            rows = replace(spec, rate_hz=self._letter_frames / letter_seconds).extract(frames)
            return rows[~np.isnan(rows).all(axis=1)]

        letter_seconds = max(QUICKEST_LETTER_SECONDS, seconds / FIRST_GUESS_LETTERS)
        for _ in range(PACE_ROUNDS):
            points, means = self._shapes.of(wearing.drift.undo(features_for(letter_seconds)))
            scores = self._joined_up(PACE_WEIGHT * shape_scores(points, means))
            if found := self._search(scores, 1):
                letter_seconds *= self._path(found[0].signs, scores).pace / self._letter_frames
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

    def _path(self, letters: tuple[str, ...], scores: Floats) -> Path:
        """A rough alignment picks each letter's variant, which spares trying every choice of them."""
        topology = self.model.topology
        ways = [topology.variants[letter] for letter in letters]
        chosen = [each[0] for each in ways]
        pooled = scores.copy()
        for variants in ways:
            pooled[:, variants[0][:-1]] = scores[:, np.concatenate([way[:-1] for way in variants])].max(axis=1)[:, None]

        def aligned(table: Floats) -> Path:
            chain = np.concatenate([START, *chosen, END])
            return Path.along(chain, align_one(table[:, chain], topology.transitions[chain])[1])

        for number, frames in enumerate(aligned(pooled).letters):
            chosen[number] = max(ways[number], key=lambda way: scores[frames][:, way[:-1]].max(axis=1).sum())
        return aligned(scores)


class Spelling(Decoding):
    """One take. Its pace is known only at the end, so the frames are held until then."""

    def __init__(self, speller: Speller, wearing: Wearing) -> None:
        super().__init__(speller, wearing)
        self._speller = speller
        self._held: list[Frames] = []

    def push(self, frames: Frames) -> None:
        self._held.append(self._wearing.correction.apply(frames))

    def finish(self, wanted: int) -> Decoded:
        if not self._held:
            return Decoded({SPELLED: []}, doubtful=True)
        return self._speller.spell(describe(Frames.joined(self._held).in_order()), self._wearing, wanted)
