"""A slip is met at once, by a message that names it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import handsay
from handsay import HandsayError, Recipe, take_from_array

SQUARE = np.zeros((2, 2))
UNUSABLE = {
    "no file .*nope.csv": lambda *_: handsay.read_takes("nope.csv"),
    "no file .*nope.model": lambda *_: handsay.load_model("nope.model"),
    "no file .*nope.jsgf": lambda *_: handsay.read_grammar("nope.jsgf"),
    "is a folder": lambda *_: handsay.read_takes("."),
    "no file was named": lambda *_: handsay.read_takes([]),
    "Doctor is not airport": lambda *_: handsay.read_phrasebook("Doctor"),
    "rate_hz, take_seconds": lambda *_: handsay.import_logs(".", rate_hz=0),
    "label_from must be": lambda *_: handsay.import_logs(".", label_from="file"),
    "nothing to learn": lambda *_: handsay.train([]),
    "there are no takes": lambda *_: handsay.write_takes([], "takes.csv"),
    "steps: expected array": lambda _, take: handsay.train(take, Recipe(steps=100)),
    "steps: give the least first": lambda _, take: handsay.train(take, Recipe(steps=(100, 50))),
    "cannot split by 'day'": lambda _, take: handsay.evaluate([take], "day"),
    "repeats must be": lambda _, take: handsay.evaluate([take], repeats=0),
    "at least one sentence": lambda *_: handsay.grammar_of([]),
    "not taught: ZEBRA": lambda model, take: model.recognize(take, handsay.grammar_of(["pet", "zebra"])),
    "no sign 'ZEBRA'": lambda model, take: model.align(take, "zebra"),
    "no sign 'RENT HOW'": lambda model, _: model.gaussian_hmm("rent how"),
    "no signs to be aligned": lambda model, take: model.align(take, []),
    "too short for RENT": lambda model, take: model.align(replace(take, frames=take.frames[:3])),
    "lacks channels": lambda model, _: model.recognize(take_from_array(SQUARE, rate_hz=1)),
    r"not of shape \(3,\)": lambda *_: take_from_array([1, 2, 3], rate_hz=1),
    "not an array of numbers": lambda *_: take_from_array([[1, 2], [3]], rate_hz=1),
    "18 different channel names": lambda _, take: take_from_array(
        take.frames.values.T, take.frames.channels, rate_hz=1
    ),
    "channel named 'time'": lambda *_: take_from_array(SQUARE, ["time", "x"], rate_hz=1),
    "infinite": lambda *_: take_from_array(SQUARE + np.inf, rate_hz=1),
    "rate_hz, or times": lambda *_: take_from_array(SQUARE),
    "never run backwards": lambda *_: take_from_array(SQUARE, times=[1, 0]),
    "is time in seconds": lambda *_: take_from_array(SQUARE, times=[0, 3000]),
    "no column named take or time": lambda *_: handsay.takes_from_frame(pd.DataFrame(SQUARE)),
    "do not make a table": lambda *_: handsay.takes_from_frame({"take": ["a", "a"], "time": [0, 1, 2]}),
    "column take must have": lambda *_: handsay.takes_from_frame({"take": "a", "time": [0]}),
    "has no model yet": lambda *_: handsay.Profile().model(),
}
MISTYPED = {
    "read_takes .* got str": lambda *_: handsay.train("takes.csv"),
    "takes_from_frame .* got DataFrame": lambda _, take: handsay.train(handsay.takes_to_frame(take)),
    "take_from_array .* got ndarray": lambda *_: handsay.train([SQUARE]),
    "Recipe, but got dict": lambda _, take: handsay.train(take, {"encoders": 0}),
    "load_model": lambda _, take: handsay.train(take, encoders_from="signs.model"),
    "recognize_all": lambda model, take: model.recognize([take]),
    "grammar_of": lambda model, take: model.recognize(take, ["RENT"]),
    "Frames.* got Take": lambda model, take: model.stream().push(take),
    "list of channel names": lambda *_: take_from_array(SQUARE, "xy", rate_hz=1),
    "data frame .* got str": lambda *_: handsay.takes_from_frame("takes.csv"),
}


@pytest.mark.parametrize("message", UNUSABLE | MISTYPED)
def test_a_slip_is_named(message, signs, unseen):
    with pytest.raises(HandsayError if message in UNUSABLE else TypeError, match=message):
        (UNUSABLE | MISTYPED)[message](signs, unseen[0])


def test_what_a_notebook_shows_is_short(signs, unseen):
    for each in (signs, unseen[0], handsay.read_phrasebook(), Recipe(encoders=0), handsay.Profile()):
        assert len(repr(each)) < 200
