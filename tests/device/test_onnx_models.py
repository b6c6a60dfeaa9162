import numpy as np
import pytest

from device.speech.onnx_models import edited, frugal_options, open_session
from device.speech.piper_model import PIECE_FRAMES, PiperModel
from device.speech.piper_voice import files_of

SAMPLES_A_FRAME = 256


def test_the_voice_made_in_pieces_is_the_sound_of_the_whole_network():
    model = files_of("piper").fetch()[0]
    phonemes, without_noise = np.random.default_rng(0).integers(14, 40, (1, 70)), np.array([0, 1, 0], np.float32)
    inputs = {"input": phonemes, "input_lengths": np.array([70]), "scales": without_noise}
    whole = open_session(model, frugal_options()).run(None, inputs)[0].ravel()
    assert len(whole) > PIECE_FRAMES * SAMPLES_A_FRAME and np.abs(whole).max() > 0.01
    np.testing.assert_allclose(PiperModel(model).run(None, inputs)[0], whole, atol=1e-4)


def test_an_edit_that_was_cut_short_is_made_afresh_and_a_finished_one_is_kept(tmp_path):
    def cut_short(model, folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    model = tmp_path / "model.onnx"
    with pytest.raises(KeyboardInterrupt):
        edited(model, "1", cut_short)
    folder = edited(model, "1", lambda _, folder: (folder / "whole").touch())
    assert [file.name for file in folder.iterdir()] == ["whole"]
    assert edited(model, "1", cut_short) == folder
