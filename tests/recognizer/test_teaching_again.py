"""The wearer's takes are encoded once, however often more are taught."""

import numpy as np

from device.data.takes import Take
from recognizer.base import fitting, teaching
from recognizer.base.model import load_base_model
from recognizer.model_file import load_model, save_model
from tests.recognizer.test_base_model import signed


def test_one_more_take_is_all_that_is_encoded_and_the_states_are_as_if_all_were(tmp_path, monkeypatch):
    base = load_base_model()
    takes = [Take("", signed(base, sign), (f"MY-{sign}",)) for sign in ("WATER", "WHERE", "DOG")]
    at_once = teaching.taught(base, takes)
    save_model(teaching.taught(base, takes[:2]), tmp_path / "model")
    encoded, steps_of_each = [], fitting.steps_of_each

    def counting(weights, frames):
        encoded.extend(frames)
        return steps_of_each(weights, encoded)

    monkeypatch.setattr(fitting, "steps_of_each", counting)
    in_turn = teaching.taught(load_model(tmp_path / "model"), takes[2:])
    assert len(encoded) == 1
    np.testing.assert_allclose(in_turn.own.states.vectors, at_once.own.states.vectors, rtol=0, atol=1e-3)
