"""Slips that users make, and what they are told."""

from device.simulation.signer import SimulatedSigner
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from tests.support.commands import failure, objects, run
from tests.support.firmwares.parts import idle_signing
from tests.support.firmwares.text import TextFirmware
from tests.support.gloves import far_end, running


def test_a_taught_sign_that_is_in_no_phrase_is_not_sure_and_training_says_so(model, files, tmp_path):
    translator, signer = Translator(model, Phrasebook.of([("Hello.", ("HELLO",))])), SimulatedSigner(wearer=1, seed=5)
    rejected = [translator.translate(signer.take([sign]).frames).rejected for sign in ("HELLO", "PET", "RENT", "PAY")]
    assert rejected == [False, True, True, True]
    (table := tmp_path / "odd.csv").write_text((files / "takes.csv").read_text().replace("PET", "OTTER"))
    assert "No phrase has OTTER." in run("train", table).stderr


def test_settings_that_name_too_few_channels_are_blamed_and_not_the_glove(tmp_path):
    (settings := tmp_path / "glove.toml").write_text('channels = ["a", "b"]')
    with far_end("serial", tmp_path) as (port, source), running(TextFirmware(idle_signing), port):
        said = failure("devices", "--glove", source, "--glove-settings", settings)
    assert "sends 5 values but its settings file names 2" in said


def test_a_budget_may_be_typed_as_it_is_shown():
    assert objects("me", "--budget", "1,400")[0]["details"] == {"my_budget": "1,400 dollars"}
    assert "whole dollars" in run("me", "--budget", "1,40").stderr
