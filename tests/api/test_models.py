import pickle
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import handsay
from device.simulation.signer import simulated_takes
from handsay import HandsayError
from recognizer.model_file import load_model
from tests.support.commands import objects
from tests.support.data import HASTY


def test_from_a_table_to_a_saved_model_and_its_answer(takes):
    handsay.write_takes(takes[:20], "takes.csv")
    takes = handsay.read_takes("takes.csv")
    handsay.train(takes, recipe=HASTY).save("signs.model")
    model = handsay.load_model("signs.model")
    result = model.recognize(takes[0])
    assert result.signs == takes[0].signs == ("RENT", "HOW", "MUCH")
    assert len(result.spans) == 3
    assert -np.inf < result.score == max(result.scores)
    assert (model.recipe, model.simulated, model.channels) == (HASTY, True, takes[0].frames.channels)


def test_another_signer_is_recognised_without_their_labels(signs, unseen):
    results = signs.recognize_all(replace(take, signs=()) for take in unseen)
    assert [each.signs for each in results] == [take.signs for take in unseen]


def test_the_command_prints_the_same_scores_and_spans(signs, unseen):
    signs.save("signs.model")
    handsay.write_takes(unseen[:3], "takes.csv")
    lines = objects("recognize", "takes.csv", "--model", "signs.model")
    for line, result in zip(lines, signs.recognize_all(unseen[:3]), strict=True):
        assert len(line["scores"]) == len(line["alternatives"]) == 5
        np.testing.assert_allclose(line["scores"], result.scores, atol=1e-3)
        np.testing.assert_allclose(line["spans"], result.spans, atol=1e-3)


def test_alignment_finds_each_sign_in_the_take_that_it_came_from(signs):
    first, second = (take.frames for take in simulated_takes([["PET"], ["HELLO"]], wearers=1))
    times = 100 + np.append(first.times, second.times + first.seconds + 0.03)
    take = handsay.take_from_array(np.vstack([first.values, second.values]), first.channels, times=times)
    pet, hello = signs.align(take, "pet hello").spans
    middles = 100 + first.seconds / 2, times[-1] - second.seconds / 2
    assert 100 < pet[0] < middles[0] < pet[1] <= hello[0] < middles[1] < hello[1] < times[-1]


def test_any_signs_can_be_forced_and_the_wrong_ones_score_worse(signs, unseen):
    right, wrong = signs.align(unseen[0]), signs.align(unseen[0], ["pet", "ALLOW"])
    assert (right.signs, wrong.signs) == (unseen[0].signs, ("PET", "ALLOW"))
    assert wrong.score < right.score
    assert all(earlier <= later for earlier, later in pairwise(np.ravel(wrong.spans)))


def test_a_grammar_limits_the_answer(signs, unseen):
    jsgf = "public <phrase> = pet (allow | have);"
    Path("pets.jsgf").write_text(jsgf)
    grammars = handsay.parse_grammar(jsgf), handsay.read_grammar("pets.jsgf"), Path("pets.jsgf"), "pets.jsgf"
    for grammar in (*grammars, handsay.grammar_of(["pet allow", ["PET", "have"]])):
        assert set(signs.recognize(unseen[0], grammar).alternatives) == {("PET", "ALLOW"), ("PET", "HAVE")}
    assert signs.recognize(unseen[0], handsay.grammar_of("pet allow")).alternatives == (("PET", "ALLOW"),)
    assert len(signs.recognize(unseen[0], "single").signs) == 1


def test_a_grammar_file_that_was_edited_is_read_again(signs, unseen):
    for sign in ("PET", "HELLO"):
        Path("one.jsgf").write_text(f"public <phrase> = {sign};")
        assert signs.recognize(unseen[0], "one.jsgf").signs == (sign,)


def test_phrases_are_ranked_from_a_take_or_from_signs(signs, unseen):
    Path("book.csv").write_text("text,signs\nHi.,HELLO\nWhat is the rent?,RENT HOW MUCH\n")
    assert signs.recognize(unseen[0]).phrases == ()
    assert signs.recognize(unseen[0], phrasebook="apartment").phrases[0] == "How much is the rent?"
    for book in ("book.csv", handsay.read_phrasebook("book.csv")):
        assert signs.recognize(unseen[0], phrasebook=book).phrases[0] == "What is the rent?"
        assert [each.text for each in handsay.rank_phrases("rent much", book)] == ["What is the rent?", "Hi."]


def test_adapting_adds_a_sign_to_a_new_model(signs, unseen):
    *lesson, test = simulated_takes([["ZEBRA"]], wearers=1, repeats=4)
    adapted = signs.adapt(lesson)
    assert set(adapted.signs) - set(signs.signs) == {"ZEBRA"}
    assert [each.signs for each in adapted.recognize_all([test, unseen[0]], "free")] == [("ZEBRA",), unseen[0].signs]


def test_borrowed_encoders_are_kept_as_they_are_with_what_they_were_trained_on(signs, hasty):
    *lessons, test = simulated_takes([["ZEBRA"], ["LION"]], wearers=1, repeats=4)
    handsay.train([replace(take, signer="ana") for take in lessons], HASTY, encoders_from=signs).save("new.model")
    model, parts = handsay.load_model("new.model"), load_model(Path("new.model"))
    assert (model.signs, model.recognize(test).signs, model.simulated) == (("LION", "ZEBRA"), ("LION",), True)
    assert parts.trained_on.signers == ("ana", "simulated-1", "simulated-2")
    for new, old in zip(parts.scorer.encoders, hasty.scorer.encoders, strict=True):
        np.testing.assert_array_equal(new.layers[0], old.layers[0])


def test_encoders_that_cannot_serve_are_refused(signs, unseen, quick):
    with pytest.raises(HandsayError, match="has no encoders"):
        handsay.train(unseen, encoders_from=handsay.train(unseen, quick))
    with pytest.raises(HandsayError, match="not for the camera alone"):
        handsay.train(unseen, source="camera", encoders_from=signs)


def test_labels_set_by_hand_are_read_as_glosses(unseen, quick):
    takes = [replace(unseen[0], signs="rent how much"), replace(unseen[8], signs=["Hello"])]
    assert handsay.train(takes, quick).signs == ("HELLO", "HOW", "MUCH", "RENT")


def test_a_recipe_may_hold_numpy_numbers(unseen):
    recipe = handsay.Recipe(encoders=np.int64(0), passes=1, states_per_sign=np.array([3, 4]))
    assert handsay.train(unseen, recipe).recipe == handsay.Recipe(encoders=0, passes=1, states_per_sign=(3, 4))


def test_a_used_model_can_be_sent_to_another_process(signs, unseen):
    result = signs.recognize(unseen[0], phrasebook="apartment")
    assert pickle.loads(pickle.dumps(signs)).recognize(unseen[0], phrasebook="apartment") == result


def test_saving_destroys_no_file(signs, unseen, caplog):
    handsay.write_takes(unseen, "takes.csv")
    with pytest.raises(HandsayError, match="is a takes table"):
        signs.save("takes.csv")
    signs.save("signs.model")
    earlier = Path("signs.model").read_bytes()
    signs.adapt(unseen).save("signs.model")
    assert Path("signs.model.kept-1").read_bytes() == earlier
    assert "signs.model.kept-1" in caplog.text


def test_a_book_file_or_a_grammar_that_was_edited_between_calls_is_used_as_it_now_is(signs, unseen):
    grammar = handsay.grammar_of("PET")
    for sign in "PET", "HELLO":
        grammar.signs[0] = sign
        assert signs.recognize(unseen[0], grammar).signs == (sign,)
    for text in "One.", "Two.":
        Path("book.csv").write_text(f"text,signs\n{text},RENT HOW MUCH\n")
        assert signs.recognize(unseen[0], phrasebook="book.csv").phrases == (text,)
        assert [each.text for each in handsay.rank_phrases("RENT", "book.csv")] == [text]
