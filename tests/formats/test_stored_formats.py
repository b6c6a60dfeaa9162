"""What users stored must open in every later release. The sample is a simulated wearer's backup, with a tiny model."""

from pathlib import Path

from calibration.notes import read_notes
from calibration.profile import Profile
from device.simulation.signer import SimulatedSigner
from handsay.study.record import Record
from handsay.study.turns import turns_in
from phrasebook.translator import Translator
from recognizer.adaptation.lasting import LastingAdaptation
from recognizer.model_file import load_model
from tests.support.commands import objects, output


def test_every_first_format_opens_whole():
    output("restore", Path(__file__).parent / "profile-1.zip")
    profile = Profile.named("default")
    labels = [["HELLO"], ["PET", "ALLOW"], ["ALLOW", "HELLO"]] * 4
    results = objects("recognize", "--grammar", "free")[2:]
    assert [each["signs"] for each in results] == labels
    assert results[2]["phrases"][0] == "Say hello to my pet."
    assert len(LastingAdaptation(load_model(profile.model), profile.habits).shifts.states) > 10

    settings = profile.load_settings()
    assert (settings.hand, settings.gloves[0].baud, settings.camera.from_hat) == ("left", 9600, True)
    assert (settings.bindings, settings.preferences.words) == ({"Dial: dial +": "next"}, ["Maple"])
    assert "**Me:** Hello." in output("notes", "last")

    record = Record.of(profile, "demo", "simulated-1")
    assert [turn.signs for turn in turns_in(record.events())] == ["HELLO"]
    assert (len(turns_in(record.events())[0].frames_in(record).channels), len(list(record.pictures("hat")))) == (6, 1)


def test_notes_with_captions_open_whole():
    title, lines = read_notes(Path(__file__).parent / "notes-2.jsonl")
    assert (title, [line["kind"] for line in lines]) == ("Maple Street", ["said", "caption", "reply"])


def test_a_model_of_the_third_version_recognises():
    translator, signer = (
        Translator(load_model(Path(__file__).parent / "model-3.npz"), None),
        SimulatedSigner(9),
    )
    labels = [("HELLO",), ("PET",), ("PET", "HELLO")] * 3
    assert [result.signs for _, result in translator.translate_in_turn(map(signer.take, labels))] == labels
