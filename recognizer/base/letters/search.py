"""Searches over whole segments: for the best spellings that a grammar allows, and for the scores of given words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats
from recognizer.base.letters.handshapes import HANDSHAPE_OF
from recognizer.base.letters.segments import BIGRAM, DOUBLED, SPAN
from recognizer.grammars.graph import BEGINNING, SignGraph
from recognizer.search.viterbi import Hypothesis

NO_NODE = -1
SKIPPED_COST = 7.0  # of a word's letter that the hand never made


class LetterGraph:
    """A grammar of letters and digits, as the weights of going from node to node."""

    def __init__(self, graph: SignGraph, weights: Floats) -> None:
        self.signs, self.shapes = graph.signs, np.array([HANDSHAPE_OF[sign] for sign in graph.signs], np.intp)
        self.beam = min(12 + len(graph.signs) // 10, 100)
        self._weights, self._endings = weights, graph.endings
        self._entries, self._exits = defaultdict(list), defaultdict(list, {NO_NODE: [(BEGINNING, 0.0)]})
        for junction, node, weight in graph.entries:
            self._entries[junction].append((node, weight))
        for node, junction, weight in graph.exits:
            self._exits[node].append((junction, weight))
        self.onward = cache(self._onward)

    def ending(self, node: int) -> float:
        ways = [weight + self._endings[junction] for junction, weight in self._exits[node] if junction in self._endings]
        return float(self._weights[BIGRAM] * max(ways)) if ways and node != NO_NODE else IMPOSSIBLE

    def _onward(self, node: int) -> Floats:
        row = np.full(len(self.signs), IMPOSSIBLE, np.float32)
        for junction, leaving in self._exits[node]:
            for following, entering in self._entries[junction]:
                row[following] = max(row[following], self._weights[BIGRAM] * (leaving + entering))
        return row + self._weights[DOUBLED] * (self.shapes == self.shapes[node]) * (node != NO_NODE)


def best_spellings(segments: Floats, graph: LetterGraph, wanted: int) -> list[Hypothesis]:
    """A beam search from cut to cut, which keeps each spelling once, with its best score."""
    beams: list[dict[tuple[int, ...], float]] = [{(NO_NODE,): 0.0}]
    onward = np.full((len(segments) + 1, graph.beam, len(graph.signs)), IMPOSSIBLE, np.float32)
    paths = [list(beams[0])]
    onward[0, 0] = graph.onward(NO_NODE)
    finished: dict[tuple[str, ...], float] = {}
    for cut, ending_here in enumerate(segments, 1):
        reach = min(cut, SPAN)
        scores = onward[cut - reach : cut][::-1] + ending_here[:reach, None, graph.shapes]
        count = min(5 * graph.beam, scores.size)
        top = np.argpartition(scores, -count, axis=None)[-count:]
        found = dict(beams[-1])  # by resting since the last cut
        for score, back, row, node in zip(
            scores.flat[top].tolist(), *(each.tolist() for each in np.unravel_index(top, scores.shape)), strict=True
        ):
            if score > IMPOSSIBLE:
                path = (*paths[cut - 1 - back][row], node)
                found[path] = max(score, found.get(path, IMPOSSIBLE))
        paths.append(sorted(found, key=found.__getitem__, reverse=True)[: graph.beam])
        beams = [{path: found[path] for path in paths[-1]}]
        onward[cut, : len(paths[-1])] = [found[path] + graph.onward(path[-1]) for path in paths[-1]]
        for path, score in found.items():
            if (total := score + graph.ending(path[-1])) > IMPOSSIBLE:
                signs = tuple(graph.signs[node] for node in path[1:])
                finished[signs] = max(total, finished.get(signs, IMPOSSIBLE))
    return [Hypothesis(signs, finished[signs]) for signs in sorted(finished, key=finished.__getitem__)[::-1][:wanted]]


def word_scores(segments: Floats, words: Sequence[Sequence[str]], weights: Floats) -> Floats:
    """Of each word's best segmentation, by the hand alone. Letters may be skipped, and a double may be made once."""
    lengths = np.array([len(word) for word in words])
    shapes = np.array([[HANDSHAPE_OF[letter] for letter in word] + [0] * (lengths.max() - len(word)) for word in words])
    by_shape = segments[:, ::-1].transpose(2, 0, 1).copy()
    reached = np.zeros((len(words), SPAN + len(segments)), np.float32)  # the best score by each cut, after padding
    for place in range(lengths.max()):
        rows = np.flatnonzero(lengths > place)
        before, letters = reached[rows], shapes[rows, place]
        doubled = (place > 0) & (letters == shapes[rows, place - 1])[:, None]
        windows = np.lib.stride_tricks.sliding_window_view(before[:, :-1], SPAN, axis=1)
        made = (windows + by_shape[letters]).max(axis=2) + weights[DOUBLED] * doubled
        after = before - SKIPPED_COST * np.where(doubled, 0.25, 1)
        after[:, SPAN:] = np.maximum(after[:, SPAN:], made)
        reached[rows] = np.maximum.accumulate(after, axis=1)
    return reached[:, -1]
