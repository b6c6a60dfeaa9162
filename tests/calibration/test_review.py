import random
from dataclasses import replace

import numpy as np

from calibration.corpus.review import Review, duplicates
from device.data.frames import Frames
from device.data.takes import Take


def test_a_copy_is_found_whatever_its_clock_channel_order_and_empty_channels(takes):
    frames = takes[0].frames
    channels = ("unread", *reversed(frames.channels))
    copy = Take("copy", Frames(channels, frames.times + 60, frames.select(channels)))
    nearly = Take("nearly", replace(frames, values=frames.values + np.eye(*frames.values.shape)))
    empty = [Take(name, frames[:0]) for name in "ab"]
    assert duplicates([*takes, copy, nearly, *empty]) == [[takes[0], copy]]


def test_a_wrong_label_stands_out_even_beside_another_gloves_takes(takes):
    wrong = replace(takes[0], signs=("ME", "HAVE", "PET"))
    other = [replace(each, frames=Frames(("x",), each.frames.times, each.frames.values[:, :1])) for each in takes[:2]]
    review = Review.of([wrong, *takes[1:], *other])
    assert [(take, fit.recognised) for take, fit in review.likely_mislabelled()] == [(wrong, takes[0].signs)]
    assert {sign for sign, share in review.missed_shares().items() if share} >= set(wrong.signs)
    assert review.missed_shares()["HELLO"] == 0


def test_a_sign_that_no_other_take_has_is_not_judged(takes):
    review = Review.of([replace(takes[0], signs=("UNHEARD-OF",)), *takes[1:]])
    assert (review.judged, review.likely_mislabelled()) == (len(takes) - 1, [])
    assert Review.of(takes[:2]).judged == 0


def test_real_takes_with_one_sign_changed_are_caught_and_few_others(penslr):
    rng, takes = random.Random(0), [take for take in penslr if take.signer == "s1"]
    signs, spoiled = {sign for take in takes for sign in take.signs}, set()
    for place in rng.sample(range(len(takes)), 20):
        *kept, last = takes[place].signs
        takes[place] = replace(takes[place], signs=(*kept, rng.choice(sorted(signs - {last}))))
        spoiled.add(takes[place])
    flagged = {take for take, _ in Review.of(takes).likely_mislabelled()}
    assert len(flagged & spoiled) >= 18
    assert len(flagged - spoiled) < 0.02 * len(takes)


def test_a_shortlist_of_signs_finds_the_same_wrong_label(takes, monkeypatch):
    monkeypatch.setattr("recognizer.label_fit.MANY_SIGNS", 0)
    monkeypatch.setattr("recognizer.label_fit.SHORTLIST", 6)
    wrong = replace(takes[0], signs=("ME", "HAVE", "PET"))
    suspects = Review.of([wrong, *takes[1:]]).likely_mislabelled()
    assert [(take, fit.recognised) for take, fit in suspects] == [(wrong, takes[0].signs)]
