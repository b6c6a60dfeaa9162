"""Both samples are of simulated participants. The later one's events have more fields, in the same tables."""

import shutil
from pathlib import Path

from calibration.profile import Profile
from handsay.study.record import Record
from tests.support.commands import objects, output

SAMPLES = Path(__file__).parent


def test_records_with_and_without_commands_make_one_report_and_one_export(tmp_path):
    output("restore", SAMPLES / "profile-1.zip")
    (later := Record.of(Profile.named("default"), "demo", "simulated-2").folder).mkdir()
    shutil.copy(SAMPLES / "study-record-1-with-commands.sqlite", later / "record.sqlite")

    [figures] = objects("study", "report", "demo")
    assert (figures["overall"]["turns"], figures["overall"]["cut_off"]) == (
        3,
        2,
    )  # the earlier record ends in a turn with no list
    assert {row["text"] for row in figures["used"]["signs"]} == {"HELLO", "MOAT", "HAVE"}
    output("study", "export", "demo", "--out", tmp_path / "export")
    assert "briefing,one,,reads slowly" in (tmp_path / "export" / "marks.csv").read_text(encoding="utf-8")
    assert (tmp_path / "export" / "simulated-1-hat.mp4").exists()
