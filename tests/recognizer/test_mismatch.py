"""A glove that is not as it was taught. The signing is simulated: benchmarks/mismatch.py has the real figures."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from device.data.frames import Frames
from device.data.takes import Take
from device.simulation.signer import CHANNELS, ZERO_G_COUNTS, SimulatedSigner
from phrasebook.translator import Translator
from recognizer.grammars.graph import free
from recognizer.learning import QUICK, train
from recognizer.mismatch import watch
from recognizer.models import new_session
from recognizer.poses import calibrated, held_poses
from recognizer.wearings import as_taught, fit_check_faults, signing_faults
from tests.support.data import SENTENCES
from tests.support.mismatches import changed, exchanged, held, places, reordered, scaled, swapped

COUNT = len(CHANNELS)
MIRRORED_X = scaled(places(CHANNELS, "_x"), -1, 2 * ZERO_G_COUNTS)
MISMATCHES = {
    "in another order": reordered(np.roll(np.arange(COUNT), 4)),
    "index_y, index_z, ring_y and 1 more are in another order": exchanged(COUNT, [4, 5], [10, 11]),
    "as on the other hand": MIRRORED_X,
    "in other units": scaled(list(range(COUNT)), 4),
}


@pytest.fixture(scope="module")
def posed_model(model):
    return replace(model, poses=held_poses(held(SimulatedSigner(1), "FLAT", "FIST")))


def signed(sentences=SENTENCES, wearer=8):
    signer = SimulatedSigner(wearer)
    return [signer.take(signs) for signs in sentences]


def recognised(model, takes):
    turns = Translator(model, None, free(model.signs)).translate_in_turn(takes)
    return [(result.signs == take.signs, result.rejected, result.glove) for take, result in turns if not take.pose]


@pytest.mark.parametrize("words", MISMATCHES)
def test_it_is_named_and_mended_within_a_few_takes_and_is_not_sure_and_wrong_meanwhile(model, words):
    results = recognised(model, changed(signed(), MISMATCHES[words]))
    assert not any(not right and not rejected for right, rejected, _ in results[1:])
    assert all(right and not rejected for right, rejected, _ in results[-4:])
    assert results[-1][2].startswith("Glove corrected")
    assert words in results[-1][2]


def test_a_new_wearer_and_their_untaught_signs_are_left_alone(posed_model):
    takes = [*held(SimulatedSigner(8), "FLAT", "FIST"), *signed([*((f"UNTAUGHT-{n}",) for n in range(6)), *SENTENCES])]
    results = recognised(posed_model, takes)
    assert not any("corrected" in said for *_, said in results)
    assert results[7:] == [(True, False, "")] * 9


def test_swapped_poses_are_told_of_and_put_right_in_use_and_in_training(posed_model):
    poses = held(SimulatedSigner(8), "FLAT", "FIST")
    said = "Glove corrected: the poses FLAT and FIST were swapped"
    assert fit_check_faults(posed_model, poses) == []
    assert "FLAT and FIST were swapped" in fit_check_faults(posed_model, swapped(poses))[0]
    assert set(recognised(posed_model, [*swapped(poses), *signed()])) == {(True, False, said)}
    rightly, wrongly = (calibrated([*each, *signed()], posed_model.poses)[0] for each in (poses, swapped(poses)))
    assert_allclose(wrongly[-1].frames.values, rightly[-1].frames.values)


def test_a_fit_check_in_which_the_hand_did_not_move_is_not_used(posed_model):
    flat, fist = held(SimulatedSigner(8), "FLAT", "FIST")
    results = recognised(posed_model, [flat, replace(fist, frames=flat.frames), *signed()])
    assert all(right and "fit check looks wrong" in said for right, _, said in results)


def test_a_glove_that_is_put_right_is_no_longer_mended(model):
    results = recognised(model, [*changed(signed()[:5], MISMATCHES["in other units"]), *signed()[5:]])
    assert "other units" in results[4][2]
    assert results[-4:] == [(True, False, "")] * 4


def test_what_cannot_be_mended_is_never_sure(model):
    takes = changed(signed()[:3], lambda values: np.random.default_rng(len(values)).normal(0, 9000, values.shape))
    results = recognised(model, takes)
    assert all(rejected for _, rejected, _ in results)
    assert results[-1][2].startswith("Glove not as taught")


def test_a_few_seconds_of_signing_show_it(model):
    takes = signed(SENTENCES[:3])
    frames = Frames.joined([take.frames for take in takes])
    frames = replace(frames, times=np.arange(len(frames)) / 35)
    assert signing_faults(model, frames) == []
    assert "other hand" in signing_faults(model, replace(frames, values=MIRRORED_X(frames.values)))[0]


def test_takes_are_mended_before_they_are_learned_from(model):
    takes = signed([*SENTENCES, ("NEW",)])
    assert as_taught(model, takes) == takes
    assert_allclose(
        as_taught(model, changed(takes, MISMATCHES["in another order"]))[-1].frames.values, takes[-1].frames.values
    )


def test_to_a_model_of_a_few_signs_new_ones_are_no_sign_of_another_glove():
    few = train(signed([("HELLO",), ("PET",), ("RENT",)] * 2, 1), recipe=QUICK)
    assert {said for *_, said in recognised(few, signed([(f"NEW-{number}",) for number in range(7)], 1))} == {""}
    assert (
        "other units"
        in recognised(
            few, changed(signed([("PET",), ("RENT",), ("HELLO",), ("PET",)], 1), MISMATCHES["in other units"])
        )[-1][2]
    )


def test_one_untaught_shape_made_again_and_again_is_not_mended_into_a_taught_one():
    rng, channels = np.random.default_rng(0), ("flex_0", "flex_1", "flex_2", "pitch", "roll")

    def shape(sign, *levels):
        values = rng.normal(levels, 4) + rng.normal(0, 2, (30, 5))
        return Take(sign, Frames(channels, np.arange(30) / 30, values), (sign,))

    fingers = {"TEA": (200, 700, 700), "MILK": (700, 700, 200), "BREAD": (200, 200, 200)}
    few = train([shape(sign, *levels, 0, 0) for sign, levels in [*fingers.items()] * 5], recipe=QUICK)
    assert {said for *_, said in recognised(few, [shape("TEA", *fingers["TEA"], 60, 60) for _ in range(5)])} == {""}


def test_a_glove_that_fits_as_usual_is_looked_at_between_takes_and_not_while_the_wearer_waits(model, monkeypatch):
    looks, judged = [], watch.judged
    monkeypatch.setattr(watch, "judged", lambda *arguments: looks.append(when) or judged(*arguments))
    translator, session = Translator(model, None, free(model.signs)), new_session(model)
    for take in signed():
        when = "beginning"
        decoding = translator.begin(session)
        when = "waiting"
        decoding.push(take.frames)
        translator.finish(decoding)
    assert set(looks) == {"beginning"}
