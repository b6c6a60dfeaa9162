"""Both samples are of simulated participants. The later one's events have more fields, in the same tables."""

import shutil
from pathlib import Path

from calibration.profile import Profile
from handsay.study.record import Record
from phrasebook.own import own_rows
from tests.support.commands import objects, output
from tests.support.profiles import changed

SAMPLES = Path(__file__).parent


def restore_both():
    output("restore", SAMPLES / "profile-1.zip")
    (later := Record.of(Profile.named("default"), "demo", "simulated-2").folder).mkdir()
    shutil.copy(SAMPLES / "study-record-1-with-commands.sqlite", later / "record.sqlite")
    return later


def test_records_with_and_without_commands_make_one_report_and_one_export(tmp_path):
    restore_both()
    [figures] = objects("study", "report", "demo")
    # The earlier record ends in a turn with no list.
    assert (figures["overall"]["turns"], figures["overall"]["cut_off"]) == (3, 2)
    assert {row["text"] for row in figures["used"]["signs"]} == {"HELLO", "MOAT", "HAVE"}
    output("study", "export", "demo", "--out", tmp_path / "export")
    assert "briefing,one,,reads slowly" in (tmp_path / "export" / "marks.csv").read_text(encoding="utf-8")
    assert (tmp_path / "export" / "simulated-1-hat.mp4").exists()


def test_a_withdrawal_finds_the_phrases_and_the_copies_that_were_noted_for_a_stored_record(tmp_path):
    later, profile = restore_both(), Profile.named("default")
    shutil.copy(SAMPLES / "study-added-phrases-1.json", profile.studies / "added-phrases.json")
    changed(profile, add_phrases=[[("Is there a moat?", ("MOAT", "HAVE"))]])
    (report := tmp_path / "report.html").touch()
    (later / "copies.txt").write_text(f"{report}\n", encoding="utf-8")

    assert f"Not deleted: {report}" in output("study", "withdraw", "demo", "simulated-2")
    assert [row.phrase.text for row in own_rows(profile.phrases)] == ["Say hello to my pet."]
