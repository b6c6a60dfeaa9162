"""A glove's untaught signs, predicted from the base model's parts."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from calibration.exchange.tables import read_table, write_table
from calibration.teaching.quick_start import quick_start
from device.data.errors import DamagedFile
from device.data.frames import Frames
from device.data.takes import Take
from phrasebook.book import SHIPPED, Phrasebook, read_phrasebook
from phrasebook.translator import Translator
from recognizer.borrowing.choosing import most_telling
from recognizer.grammars.graph import single
from recognizer.learning import QUICK, adapt, train
from recognizer.model_file import load_model, save_model
from recognizer.models import can_spell, new_session
from recognizer.parts.shipped import FINGERS, columns, shipped_parts
from tests.support.commands import objects, output
from tests.support.data import shared

BOOK = read_phrasebook(SHIPPED["apartment"])
TAUGHT = most_telling(BOOK.signs, (), 14)
UNTAUGHT = ["YES", "THANK-YOU", "WHERE", "WATER", "Y"]
SENSED = np.array([*(columns(finger)[0] for finger in FINGERS), *columns("up")])


def simulated(*signs, seed=0):
    """From a glove that senses the parts themselves, in other units and under names that say nothing."""
    parts = shipped_parts()
    states = np.concatenate([parts.states[parts.number_of(sign), :, 0][:, SENSED] for sign in signs])
    values = np.vstack([np.full((2, len(SENSED)), 2), states, np.full((2, len(SENSED)), 2)]).repeat(3, axis=0)
    values = 500 + (values + np.random.default_rng(seed).normal(0, 0.1, values.shape)) * [-90, 40, 7, -3, 60, 9, -20]
    return Take(" ".join(signs), Frames(tuple("abcdefg"), np.arange(len(values)) / 25, values), signs, "simulated")


@pytest.fixture(scope="module")
def borrowing():
    return train([simulated(sign, seed=seed) for seed, sign in enumerate(TAUGHT)], recipe=QUICK, shipped_signs=True)


def test_taught_and_predicted_signs_are_recognised_together_after_saving(borrowing, tmp_path):
    save_model(borrowing, tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert (model.taught_signs, len(model.signs) > 1900, can_spell(model)) == (set(TAUGHT), True, False)
    ways = [*((sign,) for sign in (*UNTAUGHT, *TAUGHT[:3])), ("WHERE", TAUGHT[0]), (TAUGHT[1], TAUGHT[2])]
    translator = Translator(model, Phrasebook.of((" ".join(way), way) for way in ways))
    results = [translator.translate(simulated(*way, seed=99).frames) for way in ways]
    assert [(each.signs, len(each.spans)) for each in results] == [(way, len(way)) for way in ways]


def test_one_more_take_adds_a_sign_and_keeps_the_predicted_ones(borrowing):
    model = adapt(borrowing, [replace(simulated("WATER"), signs=("MY-OWN",))])
    translator = Translator(model, None, single(["MY-OWN", "YES", "WHERE"]))
    assert [translator.translate(simulated(sign, seed=9).frames).signs for sign in ("WATER", "YES")] == [
        ("MY-OWN",),
        ("YES",),
    ]


def test_signs_that_are_not_made_as_in_asl_borrow_nothing():
    takes = [
        replace(simulated(made), signs=(named,))
        for made, named in zip(TAUGHT, np.roll(TAUGHT, 5).tolist(), strict=True)
    ]
    assert train(takes, recipe=QUICK, shipped_signs=True).signs == set(TAUGHT)


def test_examples_that_cannot_be_right_are_damage(borrowing, tmp_path):
    examples = borrowing.borrowed
    for damaged in replace(examples, signs=("YES",)), replace(examples, sums=examples.sums * 1e200):
        save_model(replace(borrowing, borrowed=damaged), tmp_path / "model")
        with pytest.raises(DamagedFile):
            load_model(tmp_path / "model")


def test_a_new_sign_does_not_pass_for_another_glove_while_few_are_taught(penslr):
    takes = [take for take in penslr if take.signer == "s2"][::40]
    for first in takes[:4]:
        model = train([first], recipe=QUICK)
        translator, session = Translator(model, None), new_session(model)
        assert not any(translator.translate(take.frames, session).glove or session.glove.is_rewired for take in takes)


def test_the_quick_start_takes_five_minutes_and_resumes():
    lesson = quick_start(BOOK, {})
    assert 4.5 < lesson.minutes <= 5
    assert {sign for prompt in lesson.prompts for sign in prompt} == {*lesson.signs, "NOT-SIGNING"}
    assert len(quick_start(BOOK, Counter(lesson.prompts[:40])).prompts) == len(lesson.prompts) - 40
    assert quick_start(BOOK, Counter(lesson.prompts)) is None
    assert quick_start(Phrasebook.of([("Yes.", ("YES",))]), {}) is None


def test_a_real_glove_reads_twenty_signs_that_were_never_made_in_it(tmp_path):
    takes = [take for take in read_table(shared("corpora/dataglove.csv.gz")) if take.signer == "s11"]
    signs = sorted({take.signs[0] for take in takes})
    taught, others = signs[1::2], signs[::2]
    tested = [take for take in takes if take.signs[0] in others][::5]
    write_table(list({take.signs: take for take in takes if take.signs[0] in taught}.values()), tmp_path / "lesson.csv")
    write_table(tested, tmp_path / "test.csv")
    (tmp_path / "others.jsgf").write_text(f"public <sign> = {' | '.join(others)};")
    output("adapt", tmp_path / "lesson.csv", "--model", "asl", "--out", tmp_path / "model")
    found = objects(
        "recognize", tmp_path / "test.csv", "--model", tmp_path / "model", "--grammar", tmp_path / "others.jsgf"
    )
    in_three = [list(take.signs) in each["alternatives"][:3] for take, each in zip(tested, found, strict=True)]
    assert np.mean(in_three) >= 0.75
