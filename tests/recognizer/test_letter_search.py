"""The segmental search, against trying every segmentation."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest

from recognizer.base.letters.handshapes import HANDSHAPE_OF, HANDSHAPES
from recognizer.base.letters.search import SKIPPED_COST, LetterGraph, best_spellings, word_scores
from recognizer.base.letters.segments import SPAN, WEIGHT_COUNT
from recognizer.grammars.graph import free, listed

CUTS, LETTERS = 5, "AB"
HAND_ALONE = np.zeros(WEIGHT_COUNT, np.float32)


def lattice(seed):
    scores = np.random.default_rng(seed).normal(0, 1, (CUTS - 1, SPAN, len(HANDSHAPES))).astype(np.float32)
    scores[np.arange(1, CUTS)[:, None] <= np.arange(SPAN)] = -np.inf
    return scores


def by_brute_force(segments, word):
    ways = (
        spans
        for spans in product(combinations(range(CUTS), 2), repeat=len(word))
        if all(one[1] <= following[0] for one, following in pairwise(spans))
    )
    return max(
        sum(
            segments[end - 1, end - first - 1, HANDSHAPE_OF[each]]
            for (first, end), each in zip(spans, word, strict=True)
        )
        for spans in ways
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_best_spellings_and_the_scores_of_words_are_those_of_brute_force(seed):
    segments, words = lattice(seed), [word for length in range(1, CUTS) for word in product(LETTERS, repeat=length)]
    expected = {word: by_brute_force(segments, word) for word in words}
    found = best_spellings(segments, LetterGraph(free(LETTERS), HAND_ALONE), 3)
    assert [each.signs for each in found] == sorted(expected, key=expected.get, reverse=True)[:3]
    np.testing.assert_allclose([each.score for each in found], [expected[each.signs] for each in found], rtol=1e-4)
    short = [("A",), ("A", "B"), ("B", "A")]
    np.testing.assert_allclose(word_scores(segments, short, HAND_ALONE), [expected[each] for each in short], rtol=1e-4)


def test_a_word_with_a_letter_that_was_never_made_pays_for_it_but_stays_possible():
    segments = lattice(0)
    segments[..., HANDSHAPE_OF["X"]] = -np.inf
    whole, skipping = word_scores(segments, ["AB", "AXB"], HAND_ALONE)
    assert skipping == pytest.approx(whole - SKIPPED_COST)


def test_only_what_the_grammar_allows_is_found():
    found = best_spellings(lattice(1), LetterGraph(listed([("ONE", "TWO"), ("Z",), tuple("TOOLONG")]), HAND_ALONE), 5)
    assert {each.signs for each in found} == {("ONE", "TWO"), ("Z",)}
