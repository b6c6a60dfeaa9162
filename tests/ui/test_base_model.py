"""The shipped model through the commands, on real signers that it has never seen."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import handsay
from calibration.exchange.tables import read_table, write_table
from calibration.profile import Profile
from recognizer.base.model import BaseModel, load_base_model
from recognizer.base.weights import letters_file, save_weights
from recognizer.model_file import load_model
from recognizer.models import can_spell
from tests.support.commands import Headless, failure, objects, output
from tests.support.data import shared
from tests.support.landmarks import at_rest
from tests.support.profiles import holding
from tests.support.wearer import pause


@pytest.fixture(scope="module")
def copycat():
    return read_table(shared("corpora/copycat.csv.gz"))[::15]


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A take of each of these videos, by sign."""
    folder = tmp_path_factory.mktemp("filmed")
    for sign in ("BATHROOM", "WATER", "WHERE"):
        shutil.copy(shared(f"video/signs/{sign}.mp4"), folder)
    output("import", folder, "--label-from", "name", "--out", folder / "takes.parquet")
    return {take.signs[0]: take for take in read_table(folder / "takes.parquet")}


def table(tmp_path, takes, name="takes"):
    write_table(
        [replace(take, name=f"{name}{at}") for at, take in enumerate(takes)], path := tmp_path / f"{name}.parquet"
    )
    return path


def read(tmp_path, take, *options):
    return objects("recognize", table(tmp_path, [take], "read"), "--grammar", "single", *options)[0]["signs"]


def test_real_sentences_lead_to_their_phrases_with_no_teaching(copycat, tmp_path):
    known = [take for take in copycat if load_base_model().signs.issuperset(take.signs)]
    labels = [" ".join(take.signs) for take in known]
    (book := tmp_path / "book.csv").write_text("text,signs\n" + "".join(f"{each},{each}\n" for each in set(labels)))
    results = objects("recognize", table(tmp_path, known), "--model", "asl", "--phrasebook", book)
    assert len(set(labels)) > 8
    assert np.mean([label in each["phrases"][:3] for label, each in zip(labels, results, strict=True)]) > 0.85
    assert all(len(each["spans"]) == len(each["signs"]) for each in results)


def test_it_is_the_model_of_an_empty_profile_only_for_hand_landmarks(filmed, files, tmp_path):
    assert "Where is the bathroom?" in objects("recognize", table(tmp_path, [filmed["BATHROOM"]]))[0]["phrases"][:3]
    assert "there is no model" in failure("recognize", files / "takes.csv")
    assert "lacks channels" in failure("recognize", files / "takes.csv", "--model", "asl")
    assert "names the shipped model" in failure("train", files / "takes.csv", "--model", "asl")


def test_hands_at_rest_give_no_confident_list(filmed, tmp_path):
    rng = np.random.default_rng(0)
    resting = table(tmp_path, [at_rest(take, rng) for take in filmed.values()])
    assert [each["rejected"] for each in objects("recognize", resting)] == [True] * 3


def test_one_take_teaches_a_sign_that_outlasts_an_upgrade_of_the_weights(filmed, tmp_path, monkeypatch):
    other = read(tmp_path, filmed["BATHROOM"])
    output("adapt", table(tmp_path, [replace(filmed["WATER"], signs=("MOAT",))]))
    assert (read(tmp_path, filmed["WATER"]), read(tmp_path, filmed["BATHROOM"])) == (["MOAT"], other)
    assert Profile.named().model.stat().st_size < 100_000

    weights = load_base_model().weights
    save_weights(replace(weights, prototypes=weights.prototypes * 0.99), newer := tmp_path / "newer.npz")
    save_weights(load_base_model().letters, letters_file(newer))
    monkeypatch.setenv("HANDSAY_BASE_WEIGHTS", str(newer))
    assert load_base_model().weights.fingerprint != weights.fingerprint
    assert read(tmp_path, filmed["WATER"]) == ["MOAT"]


def test_a_model_file_offers_its_own_signs_and_a_profile_keeps_the_shipped_ones(filmed, tmp_path):
    output("train", takes := table(tmp_path, filmed.values()), "--model", tmp_path / "own.model")
    assert isinstance(own := load_model(tmp_path / "own.model"), BaseModel)
    assert own.signs == set(filmed)
    output("import", takes)
    output("train")
    assert Profile.named().load_model().signs == load_base_model().signs
    output("train", "--afresh")
    assert Profile.named().load_model().signs == set(filmed)


def test_adapting_it_to_a_glove_gives_a_model_of_that_gloves_signs(files, takes, tmp_path):
    output("adapt", table(tmp_path, takes[:10]), "--model", "asl", "--out", tmp_path / "glove.model")
    result = objects("recognize", table(tmp_path, takes[20:21]), "--model", tmp_path / "glove.model")
    assert result[0]["signs"] == list(takes[20].signs)


def test_an_alphabet_is_learned_beside_the_shipped_signs(tmp_path):
    own = [take for take in read_table(shared("corpora/fingerspelling.csv.gz")) if take.signer == "s4"]
    output("import", table(tmp_path, [take for take in own if len(take.signs) == 1]))
    output("train")
    model, word = Profile.named().load_model(), next(take for take in own if len(take.signs) > 1)
    assert can_spell(model)
    assert model.signs > load_base_model().signs
    spelled = objects("recognize", table(tmp_path, [word]), "--grammar", "letters")[0]["signs"]
    assert len(set(spelled) & set(word.signs)) >= len(set(word.signs)) - 1


def test_a_purged_take_leaves_the_model_and_its_history(filmed, tmp_path, home):
    output("import", table(tmp_path, [replace(filmed["WATER"], signs=("MOAT",)), filmed["BATHROOM"]]))
    for _ in range(2):
        output("train")
    readings = Profile.named().load_model().own.readings
    trace = readings[np.isfinite(readings[:, :126]).any(axis=1)][0].tobytes()
    assert holding(home, [trace]) != []
    output("takes", "delete", 1)
    output("takes", "purge")
    assert holding(home, [trace]) == []
    assert Profile.named().load_model().own.labels == (("BATHROOM",),)


@pytest.mark.long(seconds=20)
def test_teaching_with_a_camera_asks_for_one_take_of_a_new_sign_and_none_of_a_known_one(capfd):
    video = shared("video/signs/WATER.mp4")
    output("teach", "--text", "Is the water hot?", "WATER", "HOT", "--camera", video, "--headless")
    with Headless("teach", "--text", "Moat", "--camera", video) as lesson:
        assert lesson.expect("prompt") | {"choices": []} == {
            "event": "prompt",
            "signs": ["MOAT"],
            "left": 1,
            "choices": [],
        }
        lesson.expect("camera", up=True)
        lesson.perform()
        lesson.expect("recorded")
        pause()
        lesson.send("press")
        assert lesson.expect("learned")["signs"] == len(load_base_model().signs) + 1
    with Headless("run", "--camera", video) as session:
        session.expect("camera", up=True)
        session.perform()
        assert session.expect("choices")["phrases"][0] == "Moat"
    assert "TensorFlow" not in capfd.readouterr().err


def test_the_api_has_it_too_and_knows_signs_before_the_finish(copycat):
    model, take = handsay.load_model("asl"), max(copycat, key=lambda take: len(take.frames))
    stream = model.stream("free")
    stream.push(take.frames)
    assert stream.signs
    assert stream.finish() == model.recognize(take, "free")
    with pytest.raises(handsay.HandsayError, match="base_encoder=False"):
        model.gaussian_hmm("RENT")
