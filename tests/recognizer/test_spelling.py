from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from device.data.errors import HandsayError
from device.simulation.signer import SimulatedSigner, simulated_takes
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer.adaptation.session import SessionAdaptation
from recognizer.model_file import load_model, save_model
from recognizer.models import can_spell
from recognizer.recipe import Recipe
from recognizer.spelling.grammar import pair_weights
from recognizer.spelling.letters import LETTERS
from recognizer.training.adaptation import adapt
from recognizer.training.alphabet import swapped_letters

NAMES = ["MAPLE", "JO", "XQZV", "KOWALCZYK", "BRIGHTON", "DUFY", "SCHWARZENBERGSTRASE"]
DOUBLED = ["ANNA", "LLOYD", "LEE", "MISSISSIPPI"]


@pytest.fixture(scope="module")
def speller(trained_once):
    """It has seen single letters only."""
    takes = simulated_takes([(letter,) for letter in LETTERS], wearers=3, repeats=2)
    return trained_once("letters", takes, Recipe(steps=(300, 400)))


def spelled(words, speed=1.0, forms=None):
    """By a new wearer, who makes the letters in `forms` like those other signs."""
    signer = SimulatedSigner(wearer=9, seed=len(words))
    takes = [
        replace(signer.take([(forms or {}).get(each, each) for each in word]), signs=tuple(word)) for word in words
    ]
    return [replace(take, frames=replace(take.frames, times=take.frames.times / speed)) for take in takes]


def accuracy(model, takes):
    results = Translator(model, None).translate_in_turn(takes)
    errors = sum(Levenshtein.distance(take.signs, result.signs) for take, result in results)
    return 1 - errors / sum(len(take.signs) for take in takes)


@pytest.mark.parametrize("speed", [0.25, 1, 3.5], ids=["slow", "as taught", "fluent"])
def test_words_never_seen_are_spelled_at_any_pace_and_with_doubled_letters(speller, speed):
    assert accuracy(speller, spelled(NAMES, speed)) >= 0.95
    assert accuracy(speller, spelled(DOUBLED, speed)) >= 0.85  # with every double missed, it would be 0.74


def test_the_wearers_own_form_is_learned_beside_the_known_one_and_can_be_taught_again(speller, tmp_path):
    words, odd, odder = ["ANY", "NINA"], {"N": "ACCENT"}, {"N": "ANOTHER"}
    save_model(adapt(speller, spelled(LETTERS, forms=odd)), tmp_path / "model")
    adapted = load_model(tmp_path / "model")
    assert adapted.signs == set(LETTERS)
    assert accuracy(speller, spelled(words, forms=odd)) < 0.6
    assert accuracy(adapted, spelled(words, forms=odd)) == accuracy(adapted, spelled(words)) == 1
    assert accuracy(adapted, spelled(words, forms=odder)) < 0.6
    assert accuracy(adapt(adapted, spelled(LETTERS, forms=odder)), spelled(words, forms=odder)) == 1


def test_two_letters_shown_under_each_others_name_are_put_right(speller):
    alphabet = spelled(LETTERS, forms={"D": "E", "E": "D"})
    assert swapped_letters(speller, alphabet) == {"D": "E", "E": "D"}
    assert swapped_letters(speller, spelled(LETTERS, forms={"D": "E"})) == {}
    words = spelled(["EDIE", "DEAN"]) + spelled(["ADELE", "WENDY", "DEREK", "DELIA"])
    assert accuracy(adapt(speller, alphabet), words) >= 0.9  # with D and E still swapped, it would be under 0.5


def test_a_model_with_other_signs_spells_only_when_asked(model):
    with pytest.raises(HandsayError, match="cannot spell"):
        Translator(model, None, spelling=True)
    both, frames = adapt(model, spelled(LETTERS * 2)), spelled(["OAK"])[0].frames
    assert can_spell(both) and not can_spell(model)
    assert Translator(both, None).translate(spelled([["PET", "ALLOW"]])[0].frames).signs == ("PET", "ALLOW")
    result = Translator(both, None, spelling=True).translate(frames)
    assert result.signs == tuple("OAK")
    assert len(set(result.alternatives)) == 5 and set().union(*result.alternatives) <= set(LETTERS)


def test_frames_may_come_in_pieces_and_rest_or_nothing_is_rejected(speller):
    translator, frames = Translator(speller, None), spelled(["ELM"])[0].frames
    decoding = translator.begin(SessionAdaptation(speller))
    for first in range(0, len(frames), 7):
        decoding.push(frames[first : first + 7])
    assert translator.finish(decoding) == translator.translate(frames)
    assert not translator.translate(frames).rejected
    unread = replace(frames, values=frames.values * np.nan)
    assert all(
        translator.translate(each).rejected for each in (frames[:0], frames[:1], unread, spelled([""])[0].frames)
    )
    assert translator.finish(translator.begin(SessionAdaptation(speller))).alternatives == ()


def test_the_bigram_is_english_but_rules_nothing_out():
    shares = np.exp(pair_weights(["Q", "U", "X"]))
    assert shares.sum(axis=1) == pytest.approx(1)
    assert shares[1, 2] > 0.8 and shares.min() > 0.01


def test_a_gloves_letters_within_a_phrase_are_a_spelled_word(model):
    both = adapt(model, spelled(LETTERS * 2))
    book = Phrasebook.of([("Are pets allowed?", ("PET", "ALLOW")), ("My pet is {name}.", ("PET",))])
    result = Translator(both, book).translate(spelled([["PET", *"OAK"]])[0].frames)
    assert (result.spelled[0].letters[0], result.phrases[0]) == ("OAK", "My pet is {name}.")
