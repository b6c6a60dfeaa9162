import shutil
from dataclasses import replace

import pytest

from calibration.corpus.store import TakeStore
from calibration.profile import Profile
from calibration.teaching.learning import remember
from device.simulation.signer import SimulatedSigner
from phrasebook.own import add_phrases, own_rows
from recognizer.model_file import save_model
from recognizer.training.adaptation import adapt
from tests.support.commands import failure, objects, output
from tests.support.studies import Sitting

LEAVER = "Quixote7"


def sitting_of(name, place, texts, profile="default"):
    signer, sitting = SimulatedSigner(place), Sitting(name, place, profile=profile).start()
    for text in texts:
        sitting.turn(text, "HELLO", frames=signer.take(["HELLO"]).frames)
    return sitting.end().save()


def holding(home, traces):
    files = (path for path in home.rglob("*") if path.is_file())
    return [path for path in files if any(trace in bytes(path) + path.read_bytes() for trace in traces)]


def stored(profile, deleted=False):
    return [record.name for record in TakeStore(profile.takes).records(deleted)]


def test_no_trace_remains_and_the_others_are_whole(home, tmp_path, model):
    own, other, clean = map(Profile.named, ("default", "other", "clean"))
    leaver = sitting_of(LEAVER, 0, ["Only a windmill.", "Both say it.", "I had it before."])
    stayer = sitting_of("Sancho", 1, ["Both say it.", "Only a donkey."])
    add_phrases(own.phrases, [("I had it before.", ("HELLO",))])
    output("study", "phrases", "demo", "--add")
    output("study", "takes", "demo")
    output("study", "takes", "demo", "--out", tmp_path / "takes.csv")
    output("import", tmp_path / "takes.csv", "--profile", "other")
    store = TakeStore(own.takes)
    takes = store.takes()
    store.delete([1, 5])
    save_model(adapt(model, list(takes.values())), own.model)
    remember(own)
    shutil.copytree(own.previous.folder, own.folder / "undone")
    shutil.copytree(own.folder, Profile.named("restored").folder)
    clean.create()
    save_model(adapt(model, [takes[4]]), clean.model)
    for profile in own, clean:
        profile.habits.write_bytes(b"sums")
    kept = {path: path.read_bytes() for path in [*clean.folder.iterdir(), *stayer.record.folder.iterdir()]}
    readings = [leaver.record.frames(turn).values[row : row + 2].tobytes() for turn in (1, 2, 3) for row in (0, 20, 40)]
    assert other.takes in holding(home, readings)

    told = output("study", "withdraw", "demo", LEAVER)

    assert holding(home, [LEAVER.encode(), b"windmill", *readings]) == []
    assert sorted(home.rglob("*.model")) == [clean.model]
    assert not own.habits.exists()
    assert not own.previous.folder.exists()
    assert "handsay train --profile default" in told
    assert f"Not deleted: {tmp_path / 'takes.csv'}" in told
    assert {path: path.read_bytes() for path in kept} == kept
    assert (stored(own), stored(own, deleted=True), stored(other)) == (
        ["Sancho-1"],
        ["Sancho-2"],
        ["Sancho-1", "Sancho-2"],
    )
    assert (store.takes()[4].frames.values == takes[4].frames.values).all()
    assert [row.phrase.text for row in own_rows(own.phrases)] == ["I had it before.", "Both say it.", "Only a donkey."]
    assert [row["participant"] for row in objects("study", "list", "demo")] == ["Sancho"]

    output("study", "withdraw", "demo", "Sancho")
    assert [row.phrase.text for row in own_rows(own.phrases)] == ["I had it before."]


@pytest.mark.parametrize("state", ["whole", "damaged", "gone"])
def test_a_namesake_in_another_profile_is_spared_whatever_became_of_the_record(state, model):
    own, other = Profile.named("default"), Profile.named("other")
    record = sitting_of("P1", 0, ["Mine."]).record
    namesake = sitting_of("P1", 1, ["Theirs."], "other").record
    for profile in own, other:
        output("study", "takes", "demo", "--profile", profile.name)
        takes = list(TakeStore(profile.takes).takes().values())
        save_model(replace(model, trained_on=model.trained_on.extended(takes)), profile.model)
    if state == "damaged":
        (record.folder / "record.sqlite").write_bytes(b"not a database" * 100)
    elif state == "gone":
        shutil.rmtree(record.folder)
    output("study", "withdraw", "demo", "P1")
    assert (record.folder.exists(), own.model.exists(), stored(own)) == (False, False, [])
    assert (namesake.folder.exists(), other.model.exists(), stored(other)) == (True, True, ["P1-1"])
    assert "no participant P1" in failure("study", "withdraw", "demo", "P1")


def test_a_path_is_no_pseudonym():
    record = sitting_of("P1", 0, []).record
    assert "cannot be a pseudonym" in failure("study", "withdraw", "demo", "..")
    assert record.events()
