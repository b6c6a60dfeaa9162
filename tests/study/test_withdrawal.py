import shutil
from dataclasses import replace

import pytest

from calibration.corpus.store import TakeStore
from calibration.exchange.tables import read_table
from calibration.profile import Profile
from device.simulation.signer import SimulatedSigner
from handsay.study.record import Picture
from handsay.study.turns import turns_in
from phrasebook.own import own_rows
from recognizer.model_file import save_model
from recognizer.training.adaptation import adapt
from tests.support.cameras import grey, jpeg
from tests.support.commands import failure, objects, output, run
from tests.support.profiles import changed, holding
from tests.support.studies import Sitting

LEAVER = "Quixote7"


def sitting_of(name, place, texts, profile="default"):
    signer, sitting = SimulatedSigner(place), Sitting(name, place, profile=profile).start()
    for text in texts:
        sitting.turn(text, "HELLO", frames=signer.take(["HELLO"]).frames)
    return sitting.end().save()


def stored(profile, deleted=False):
    return [record.name for record in TakeStore(profile.takes).records(deleted)]


def test_no_trace_remains_and_the_others_are_whole(home, tmp_path, model):
    own, other, clean = map(Profile.named, ("default", "other", "clean"))
    leaver = sitting_of(LEAVER, 0, ["Only a windmill.", "Both say it.", "I had it before."])
    stayer = sitting_of("Sancho", 1, ["Both say it.", "Only a donkey."])
    changed(own, add_phrases=[[("I had it before.", ("HELLO",))]])
    output("study", "phrases", "demo", "--add")
    output("study", "takes", "demo")
    output("study", "takes", "demo", "--out", tmp_path / "takes.csv")
    output("import", tmp_path / "takes.csv", "--profile", "other")
    store = TakeStore(own.takes)
    takes = store.takes()
    changed(own, mark=([1, 5], True), keep_model=[adapt(model, list(takes.values()))])
    changed(own, keep_model=[adapt(model, list(takes.values())[:2])])
    (own.folder / "undone").mkdir()  # as the first release left it
    shutil.copy(own.model, own.folder / "undone")
    shutil.copy(own.takes, own.folder / "takes.sqlite.damaged-1")
    shutil.copytree(own.folder, Profile.named("restored").folder)
    clean.folder.mkdir(parents=True)
    save_model(adapt(model, [takes[4]]), clean.model)
    for profile in own, clean:
        profile.habits.write_bytes(b"sums")
    kept = {path: path.read_bytes() for path in [*clean.folder.iterdir(), *stayer.record.folder.iterdir()]}
    readings = [
        turn.frames_in(leaver.record).values[row : row + 2].tobytes()
        for turn in turns_in(leaver.record.events())
        for row in (0, 20, 40)
    ]
    assert other.takes in holding(home, readings)

    told = output("study", "withdraw", "demo", LEAVER)

    assert holding(home, [LEAVER.encode(), b"windmill", *readings]) == []
    assert sorted(home.rglob("*.model")) == [clean.model]
    assert not own.habits.exists()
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
    for command in ("undo", "redo"):
        while run(command).returncode == 0:
            assert holding(home, [LEAVER.encode(), b"windmill", b"donkey"]) == []
            assert not own.model.exists()


def test_the_copies_that_outputs_kept_lose_them_too(tmp_path, monkeypatch):
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    commands = [
        "study phrases demo --add --out proposed.csv",
        "study takes demo",
        "study takes demo --out takes.csv",
        "study report demo --out report.html",
        "study export demo --out export",
        "train --model signs.model",
        "book export book.csv",
        "backup backup.zip",
    ]
    sitting_of("Sancho", 0, ["Only a donkey."])
    for place, (name, text) in enumerate([(LEAVER, "Only a windmill."), ("Dulcinea", "Only a letter.")], 1):
        sitting_of(name, place, [text])
        for command in commands:
            output(*command.split())
    assert len(holding(work, [LEAVER.encode(), b"windmill"])) > 12

    output("study", "withdraw", "demo", LEAVER)

    assert [path for path in holding(work, [LEAVER.encode(), b"windmill"]) if ".kept-" in path.name] == []
    assert [take.name for take in read_table(work / "takes.csv.kept-1")] == ["Sancho-1"]
    assert b"donkey" in (work / "book.csv.kept-1").read_bytes()
    output("restore", "backup.zip.kept-1", "--profile", "restored")
    assert holding(Profile.named("restored").folder, [LEAVER.encode(), b"windmill"]) == []
    assert stored(Profile.named("restored")) == ["Sancho-1"]


def test_writing_results_again_leaves_nothing_of_them_but_a_researchers_own_work(home, tmp_path, monkeypatch):
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    commands = ["study export demo --out export", "study report demo --out report.html"]
    commands += ["study phrases demo --out proposed.csv", "study takes demo --out takes.csv"]
    for place, (name, text) in enumerate([(LEAVER, "A windmill."), ("Sancho", "A donkey."), ("Dulcinea", "A letter.")]):
        sitting_of(name, place, [text]).record.append(Picture(2, "hat", jpeg(grey(90))))
    for command in commands:
        output(*command.split())
    with (annotated := work / "export" / "Dulcinea.eaf").open("a") as file:
        file.write("<!-- a day's work -->")
    withdrawals = "".join(output("study", "withdraw", "demo", name) for name in (LEAVER, "Dulcinea"))
    assert [path.name for path in work.rglob("*.mp4*")] == ["Sancho-hat.mp4"]
    assert f"Not deleted: {annotated}" in withdrawals
    assert holding(home, [LEAVER.encode(), b"Dulcinea"]) == []

    told = "".join(run(*command.split()).stderr for command in commands)

    assert holding(work, [LEAVER.encode(), b"windmill", b"Dulcinea"]) == [annotated]
    assert "Dulcinea.eaf belongs to nobody in the study" in told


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
