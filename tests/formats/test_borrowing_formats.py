"""Models of simulated signing: a glove's with the examples that it borrows by, and a camera's with encoded steps."""

import zipfile
from pathlib import Path

from phrasebook.translator import Translator
from recognizer.grammars.graph import single
from recognizer.model_file import load_model
from tests.recognizer.test_base_model import filmed, made_up
from tests.recognizer.test_borrowing import UNTAUGHT, simulated


def test_they_open_and_read_their_signs(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("models-2-borrowed-and-encoded.zip")) as samples:
        samples.extractall(tmp_path)
    glove, camera = load_model(tmp_path / "glove.model"), load_model(tmp_path / "camera.model")
    assert Translator(glove, None, single(UNTAUGHT)).translate(simulated("WATER").frames).signs == ("WATER",)
    assert Translator(camera, None, single(["MINE", "HOUSE"])).translate(filmed(made_up(camera))).signs == ("MINE",)
