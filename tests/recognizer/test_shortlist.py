"""Searching only the likeliest few of many signs. The signing is simulated."""

import random
from itertools import product

import numpy as np
import pytest

from device.data.takes import NOT_SIGNING
from device.simulation.signer import SimulatedSigner, simulated_takes
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer import decoder
from recognizer.grammars.graph import free, listed, single
from recognizer.grammars.jsgf import parse_jsgf
from recognizer.grammars.narrowing import Narrower, can_be_narrowed
from recognizer.learning import QUICK, train
from recognizer.models import bigram_of, new_session
from recognizer.shortlist import Shortlister

SIGNS = [f"S{number}" for number in range(150)]
RANDOM = random.Random(0)
SENTENCES = [tuple(RANDOM.choices(SIGNS, k=RANDOM.randint(1, 4))) for _ in range(300)]
BOOK = Phrasebook.of((" ".join(signs), signs) for signs in SENTENCES)


@pytest.fixture(scope="module")
def many():
    labels = [(NOT_SIGNING,), *((sign,) for sign in SIGNS), *SENTENCES[-30:]]
    return train(simulated_takes(labels, wearers=1, repeats=2), recipe=QUICK)


@pytest.fixture(scope="module")
def takes():
    signer = SimulatedSigner(1, seed=3)
    return [signer.take(signs) for signs in (*SENTENCES[:8], (NOT_SIGNING,))]


@pytest.mark.parametrize("grammar", ["book", "free", "bigram"])
def test_a_shortlist_finds_what_the_whole_search_finds(many, takes, grammar, monkeypatch):
    book, graph = {"book": (BOOK, None), "free": (None, free(many.signs)), "bigram": (None, bigram_of(many))}[grammar]

    def results():
        return [result for _, result in Translator(many, book, graph).translate_in_turn(takes)]

    monkeypatch.setattr(decoder, "SECOND_PASS_TAKES", 0)
    whole = results()
    monkeypatch.setattr(decoder, "MANY_STATES", 0)
    shortlisted = results()
    assert [each.signs for each in shortlisted[:-1]] == [each.signs for each in whole[:-1]]
    assert sum(each.signs == take.signs for each, take in zip(shortlisted, takes, strict=True)) >= 7
    assert [each.score for each in shortlisted[:-1]] == pytest.approx([each.score for each in whole[:-1]], rel=1e-4)
    assert [(len(each.alternatives), each.rejected) for each in shortlisted] == [(5, False)] * 8 + [(5, True)]


def test_it_leaves_out_most_signs_and_sentences(many, takes):
    observations = many.scorer.observe(many.features.extract(takes[0].frames))
    networks = Shortlister(many, {"free": free(many.signs), "book": listed(SENTENCES)}).of(observations).networks
    assert set(takes[0].signs) <= set(networks["free"].signs)
    assert len(networks["free"].signs) < len(SIGNS) / 2
    assert len(networks["book"].signs) < len(listed(SENTENCES).signs) / 4


def test_frames_that_come_one_by_one_give_the_same_answer_and_can_be_learned_from(many, takes, monkeypatch):
    monkeypatch.setattr(decoder, "MANY_STATES", 0)
    translator, frames = Translator(many, BOOK), takes[0].frames
    decoding = translator.begin(new_session(many))
    assert translator.so_far(decoding) == ()
    for row in range(len(frames)):
        decoding.push(frames[row : row + 1])
    assert translator.so_far(decoding)[0] == takes[0].signs[0]
    assert translator.finish(decoding).alternatives == translator.translate(frames).alternatives
    others = [signs for signs in SENTENCES[1:] if len(signs) == len(takes[0].signs)]
    assert decoding.confirm(others) is None
    assert decoding.confirm([*others, takes[0].signs]) is not None
    assert translator.translate(frames[:0]).alternatives == ()


def test_a_grammar_that_could_be_left_with_no_sentence_is_searched_whole():
    assert all(map(can_be_narrowed, (free("AB"), single("AB"), listed(["AB", "AC"]))))
    assert not can_be_narrowed(parse_jsgf("public <s> = (A | B) (C | D);"))
    assert not can_be_narrowed(listed([]))


def test_sentences_that_repeat_the_likeliest_sign_do_not_crowd_out_the_one_that_was_signed():
    sentences = [("A", "B", "C"), *product("AB", repeat=6)]
    merits = np.array([10.0, 9.0, 5.0, 0.0])
    part = Narrower(listed(sentences), {sign: number for number, sign in enumerate("ABCD")}).likeliest(merits, 4)
    assert "C" in part.signs
