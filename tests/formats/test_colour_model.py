"""The simulated signer's blue glove, as the first release stored it in a profile's settings."""

import json
from pathlib import Path

import numpy as np

from calibration.settings.camera import CameraSpec
from device.camera.simulated import SHOWN_HAND, draw_picture


def test_a_stored_colour_still_finds_its_glove():
    colour = json.loads(Path(__file__).with_name("colour-model-1.json").read_text())
    tracked = CameraSpec("0", colour=colour).new_tracker().track(draw_picture(SHOWN_HAND))
    assert len(tracked.marks) == 1
    np.testing.assert_allclose(tracked.marks[0].mean(axis=0), [0.5, 0.5], atol=0.1)
