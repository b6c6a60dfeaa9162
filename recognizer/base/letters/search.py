"""Searches over whole segments: for the best spellings that a grammar allows, and for the scores of given words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

import numpy as np

from recognizer.arrays import IMPOSSIBLE, Floats
from recognizer.base.letters.handshapes import HANDSHAPE_OF
from recognizer.base.letters.segments import BIGRAM, DOUBLED, SPAN
from recognizer.grammars.graph import BEGINNING, SignGraph
from recognizer.search.viterbi import Hypothesis

NO_NODE = -1
WIDEST_BEAM = 100
OPTIONS = 5  # weighed at a cut, for each place in the beam: many are one spelling, cut in other places
SKIPPED_COST = 7.0  # of a word's letter that the hand never made


class LetterGraph:
    """A grammar of letters and digits, as the weights of going from node to node."""

    def __init__(self, graph: SignGraph, weights: Floats) -> None:
        self.signs, self.shapes = graph.signs, np.array([HANDSHAPE_OF[sign] for sign in graph.signs], np.intp)
        self._weights, self._endings = weights, graph.endings
        self._entries, self._exits = defaultdict(list), defaultdict(list, {NO_NODE: [(BEGINNING, 0.0)]})
        for junction, node, weight in graph.entries:
            self._entries[junction].append((node, weight))
        for node, junction, weight in graph.exits:
            self._exits[node].append((junction, weight))
        self.onward, self.ending = cache(self._onward), cache(self._ending)

    def _ending(self, node: int) -> float:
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
    width, nodes = min(2 + 2 * wanted + len(graph.signs) // 10, WIDEST_BEAM), len(graph.signs)
    onward = np.full((len(segments) + 1, width, nodes), IMPOSSIBLE, np.float32)  # from each cut's paths to each node
    onward[0, 0] = graph.onward(NO_NODE)
    paths: list[list[tuple[int, ...]]] = [[(NO_NODE,)]]  # the beam at each cut, best first
    scores = {paths[0][0]: 0.0}  # the best so far, since a hand may rest after any letter
    for cut, ending_here in enumerate(segments, 1):
        reach = min(cut, SPAN)
        options = (onward[cut - reach : cut][::-1] + ending_here[:reach, None, graph.shapes]).ravel()
        count = min(OPTIONS * width, len(options))
        top = options.argpartition(-count)[-count:]
        top = top[options[top] > IMPOSSIBLE]
        found = dict.fromkeys(paths[-1])
        for place, score in zip(top.tolist(), options[top].tolist(), strict=True):
            path = (*paths[cut - 1 - place // (width * nodes)][place // nodes % width], place % nodes)
            if score > scores.get(path, IMPOSSIBLE):
                scores[path], found[path] = score, None
        paths.append(beam := sorted(found, key=scores.__getitem__, reverse=True)[:width])
        onward[cut, : len(beam)] = [graph.onward(path[-1]) for path in beam]
        onward[cut, : len(beam)] += np.array([scores[path] for path in beam], np.float32)[:, None]
    totals = {path: score + graph.ending(path[-1]) for path, score in scores.items()}
    finished: dict[tuple[str, ...], float] = {}
    for path in sorted(totals, key=totals.__getitem__, reverse=True):
        if totals[path] == IMPOSSIBLE or len(finished) == wanted:
            break
        finished.setdefault(tuple(graph.signs[node] for node in path[1:]), totals[path])
    return [Hypothesis(*each) for each in finished.items()]


def word_scores(segments: Floats, words: Sequence[Sequence[str]], weights: Floats) -> Floats:
    """Of each word's best segmentation, by the hand alone. Letters may be skipped, and a double may be made once."""
    order = sorted(range(len(words)), key=lambda number: -len(words[number]))  # so that the unfinished come first
    span = min(SPAN, len(segments))
    by_start = segments[:, span - 1 :: -1].transpose(1, 0, 2).copy()
    reached = np.zeros((span + len(segments), len(words)), np.float32)  # the best score by each cut, after padding
    before = np.lib.stride_tricks.sliding_window_view(reached[:-1], len(segments), axis=0).transpose(0, 2, 1)
    previous = np.full(len(words), -1)
    for letters in zip_longest(*(words[number] for number in order)):
        shapes = np.array([HANDSHAPE_OF[letter] for letter in letters if letter])
        doubled, previous = shapes == previous[: len(shapes)], shapes
        made = (by_start.take(shapes, axis=2) + before[..., : len(shapes)]).max(axis=0) + weights[DOUBLED] * doubled
        after = reached[:, : len(shapes)]
        after -= SKIPPED_COST * np.where(doubled, 0.25, 1)
        np.maximum(after[span:], made, out=after[span:])
        np.maximum.accumulate(after, out=after)
    return reached[-1, np.argsort(order)]
