from dataclasses import replace

import pytest

from calibration.exchange.tables import write_table
from tests.support.commands import failure, objects, output, run


def test_train_and_recognize_without_reading_the_labels(files, takes, tmp_path):
    assert objects("train", files / "takes.csv", "--model", tmp_path / "m")[0]["simulated"]
    empty = replace(takes[0], name="empty", frames=takes[0].frames[:1])
    write_table([replace(take, signs=("WRONG",)) for take in (*takes[:10], empty)], tmp_path / "t.csv")
    *results, last = objects("recognize", tmp_path / "t.csv", "--model", tmp_path / "m")
    assert [(each["take"], tuple(each["signs"])) for each in results] == [
        (take.name, take.signs) for take in takes[:10]
    ]
    assert {(len(each["alternatives"]), len(each["phrases"]), each["rejected"]) for each in results} == {(5, 0, False)}
    assert (last["signs"], last["rejected"]) == ([], True)


def test_recognize_follows_the_grammar_and_ranks_the_book(files, tmp_path):
    (tmp_path / "g.jsgf").write_text("#JSGF V1.0; grammar g; public <s> = (deposit | pet) how much;")
    arguments = "recognize", files / "takes.csv", "--model", files / "signs.model"
    first = objects(*arguments, "--grammar", tmp_path / "g.jsgf", "--phrasebook", files / "book.csv")[0]
    assert (len(first["alternatives"]), first["signs"][1:], first["phrases"][0]) == (
        2,
        ["HOW", "MUCH"],
        "Rent how much.",
    )
    assert {len(each["signs"]) for each in objects(*arguments, "--grammar", "single")} == {1}


def test_a_profile_holds_its_own_takes_and_model(files):
    assert "60" in output("--profile", "second", "import", files / "takes.csv")
    output("import", files / "takes.csv", "--profile", "second")
    assert objects("train", "--profile", "second")[0]["takes"] == 60
    assert objects("recognize", "--profile", "second")[0]["phrases"][0] == "How much is the rent?"
    assert "no takes yet" in failure("train")


def test_evaluate_reports_in_words_in_json_and_as_a_page(takes, tmp_path):
    write_table([take for take in takes if take.signs in (("HELLO",), ("PET", "ALLOW"))], tmp_path / "takes.csv")
    arguments = "evaluate", tmp_path / "takes.csv", "--grammar", "free"
    (result,) = objects(*arguments, "--split", "signer", "--html", tmp_path / "report.html")
    assert "Confusion matrix" in (tmp_path / "report.html").read_text()
    assert (result["takes"], result["signs"], len(result["folds"]), result["simulated"]) == (12, 18, 3, True)
    assert result["accuracy"] > 0.9
    text = output(*arguments, "--repeats", "2")
    assert text.startswith("SIMULATED")
    assert "2 test takes in 2 folds" in text


def test_phrases_need_no_model():
    everything = objects("phrases")
    ranked = objects("phrases", "much", "rent")
    assert len(ranked) == len(everything) >= 60
    assert ranked[0]["text"] == "How much is the rent?"
    assert "elevator" in objects("phrases", "--search", "elevator")[0]["text"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train none.csv --model m", "none.csv: No such file"),
        ("train takes.csv --model takes.csv", "is also an input"),
        ("train takes.csv --model none/m", "no folder none"),
        ("train takes.csv --model m --source camera", "no camera channels"),
        ("recognize takes.csv --model book.csv", "damaged or is not a handsay model"),
        ("recognize takes.csv", "there is no model"),
        ("recognize few.csv --model signs.model", "take t1 lacks channels that the model needs: thumb_y"),
        ("recognize takes.csv --model signs.model --grammar bad.jsgf", "bad.jsgf: line 1: unknown sign CAT"),
        ("recognize takes.csv --model signs.model --grammar fre", "not free, single"),
        ("run --glove usb --model signs.model --headless", "unknown glove 'usb'"),
        ("train --profile ../other", "cannot name a profile"),
    ],
)
def test_a_failure_is_one_line_that_names_the_cause(files, monkeypatch, arguments, message):
    monkeypatch.chdir(files)
    (files / "few.csv").write_text("take,time,thumb_x\nt1,0,1\n")
    (files / "bad.jsgf").write_text("public <s> = CAT;")
    assert message in failure(*arguments.split())
    assert not (files / "m").exists()


def test_help_lists_the_commands():
    assert {"demo", "run", "train", "adapt", "recognize", "evaluate", "import"} <= set(run("--help").stdout.split())


def test_a_message_does_not_pass_a_files_control_characters_to_the_terminal(tmp_path):
    (tmp_path / "book.csv").write_text("text,signs\n,\x1bc\n")
    assert "\\x1bC has no text" in failure("phrases", "--phrasebook", tmp_path / "book.csv")
