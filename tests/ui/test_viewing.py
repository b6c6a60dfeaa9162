"""A whole viewing, and the commands around one."""

import pytest

from tests.support import viewing
from tests.support.commands import Headless, failure, objects, output
from tests.support.data import program


@pytest.mark.long(seconds=130)
def test_a_viewing_of_forty_turns_says_only_what_was_wanted_and_never_sticks(monkeypatch):
    program("espeak-ng")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    turns = viewing.hold_viewing(voice="system")
    assert len(turns) == 40
    assert all(turn.said == turn.wanted for number, turn in enumerate(turns) if number != viewing.WITH_SLOT)
    assert "dollars" in turns[viewing.WITH_SLOT].said
    assert "error" in turns[viewing.LINK_LOST].events
    assert "menu" in turns[viewing.COMMITTING].events
    assert "speech_failed" in turns[viewing.VOICE_FAILS].events
    for turn in turns:
        turn.waited = 0  # the benchmark adds the device's own delays
    assert viewing.median_seconds(turns, a_sign=0.6) < 6


def choose(session, label):
    menu = session.expect("menu")
    session.send(*["next"] * (menu["rows"].index(label) - menu["highlighted"]), "select")


def type_and_say(session, text):
    session.send("next", "next", "select")
    choose(session, "Type anything")
    session.send(f"type {text}", "select")
    assert session.expect("speaking")["text"] == text
    session.expect("spoken")


def test_with_no_sensor_and_no_model_it_still_speaks_and_keeps_nothing(home):
    with Headless("run", "--voice", "system") as session:
        session.send("press")
        assert "Turn the dial" in session.expect("error")["message"]
        type_and_say(session, "Is it damp?")
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_notes_are_kept_on_request_and_export_as_text():
    with Headless("run", "--voice", "system", "--notes", "12 Elm St") as session:
        type_and_say(session, "Is it <b>damp</b>?")
        session.send("reply No")
        session.expect("reply")
    assert "2 lines  12 Elm St" in output("notes")
    page = output("notes", "last")
    assert page.startswith("# 12 Elm St")
    assert r"**Me:** Is it \<b\>damp\</b\>?" in page
    assert "**Reply:** No" in page
    output("notes", "last", "--delete")
    assert "no notes" in failure("notes", "last")


def test_details_and_choices_made_on_the_hud_are_saved():
    output("me", "--name", "Test Name", "--budget", 1400, "--say", "Name", "Naym", "--word", "Maple")
    with Headless("run", "--voice", "system") as session:
        session.send("next", "next", "select")
        choose(session, "Book: apartment")
        choose(session, "doctor")
        session.expect("ready")
    (saved,) = objects("me")
    assert (saved["book"], saved["voice"], saved["details"]["my_budget"]) == ("doctor", "piper", "1,400 dollars")
