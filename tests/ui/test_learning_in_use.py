"""A phrase that the list missed is learned from the take just made, if the wearer agrees."""

import time
from dataclasses import replace

import numpy as np
import pytest

from calibration.exchange.tables import write_table
from calibration.history.undoing import entries, undo
from calibration.profile import Profile
from calibration.teaching.in_use import learn_in_use
from device.controls.bindings import BOUNCE_SECONDS
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.takes import Take
from device.simulation.signer import SimulatedSigner
from handsay.app.live_learning import books_to_sign
from phrasebook.book import Phrase
from phrasebook.slots import Draft
from phrasebook.translator import Translator
from phrasebook.ways import likely_ways
from recognizer.base.model import load_base_model
from tests.recognizer.test_base_model import filmed, made_up, signed
from tests.support.commands import Headless, Windowed
from tests.support.wearer import pause
from tests.ui.test_machine import Wearer
from ui.conversation.events import DropTake
from ui.conversation.learning import Learn

PASSED_OVER = ["link up", "press", "press", "ranked A B", "pick None of these", "pick Quick phrases", "pick Hi."]
LEARNED_HI = [Learn("Hi.", ("Hi.",), new_way=False)]


def after(*lines):
    wearer = Wearer()
    wearer.state = replace(wearer.state, world=replace(wearer.state.world, can_learn=True))
    return wearer, [effect for line in lines for effect in wearer.do(line)]


def learned(*lines):
    return [effect for effect in after(*lines)[1] if isinstance(effect, Learn)]


def test_one_press_learns_the_phrase_that_was_said_or_shown():
    assert learned(*PASSED_OVER, "sound ends", "select", "select") == LEARNED_HI
    assert learned(*PASSED_OVER, "sound fails", "stop", "select") == LEARNED_HI
    assert learned(*PASSED_OVER, "sound ends", "wait 1", "button") == LEARNED_HI


@pytest.mark.parametrize(
    "instead", [["stop"], ["sound ends", "stop"], ["sound ends", "wait 30"], ["sound ends", "pick No, do not keep it"]]
)
def test_the_take_is_let_go_unless_the_wearer_agrees(instead):
    wearer, effects = after(*PASSED_OVER, *instead)
    assert DropTake() in effects
    assert not wearer.state.menus
    assert not learned(*PASSED_OVER, *instead, "repeat", "sound ends", "select")


def test_a_late_press_to_stop_the_speech_agrees_to_nothing():
    assert not learned(*PASSED_OVER, "sound ends", "button")


def test_nothing_is_offered_for_a_listed_phrase_or_without_a_take():
    assert not after("link up", "press", "press", "ranked A B", "select", "sound ends")[0].state.menus
    assert not after("next", "select", "pick Hi.", "sound ends")[0].state.menus


def test_the_way_that_is_offered_first_fits_what_was_heard_and_the_slot():
    ways = ("RENT", "HOW-MUCH"), ("COST", "MONTH"), ("ROOM", "TWO"), ("ROOM", "THREE")
    phrase = Phrase("Rent for {count}?", ways)
    said, known = Draft.of(phrase.text).filled("3"), {"RENT", "COST", "ROOM"}
    assert likely_ways(phrase, said, ("COST", "ROOM"), known)[0] == ways[1]
    assert likely_ways(phrase, said, ("PET",), known) == [ways[0], ways[1], ways[3]]


def pick(session, *rows):
    for row in rows:
        for _ in range(100):
            session.send("next")
            if session.expect("highlight")["text"].startswith(row):
                break
        session.send("select")


def correct(session, text):
    session.perform()
    assert text not in session.expect("choices")["phrases"]
    pick(session, ("Find my phrase", "None of these"), "Quick", text)
    session.expect("menu", title="LEARN IT?")


@pytest.mark.usefixtures("fetched_voice")
def test_an_empty_profile_learns_a_glove_in_one_conversation(tmp_path):
    signer, profile = SimulatedSigner(wearer=3), Profile.named()
    labels = [["PET", "ALLOW"]] * 2 + [["WATER"], ["PET", "ALLOW"], ["WATER"], ["WATER"]]
    write_table([replace(signer.take(each), name=f"t{n}") for n, each in enumerate(labels)], tmp_path / "takes.csv")
    (tmp_path / "book.csv").write_text("text,signs\nPets?,PET ALLOW\nOk.,\n")
    arguments = "run", "--glove", f"replay:{tmp_path / 'takes.csv'}", "--phrasebook", tmp_path / "book.csv"
    with Headless(*arguments) as session:
        correct(session, "Pets?")
        session.send("stop")
        correct(session, "Pets?")
        assert not profile.takes.exists()
        session.send("select")
        correct(session, "Ok.")
        session.send("select")
        for text in ("Pets?", "Ok."):
            session.perform()
            assert session.expect("choices")["phrases"][0] == text
            session.send("stop")
        assert profile.load_model().signs == {"PET", "ALLOW", "OK"}
        session.go_to("Undo learning: Ok.")
        session.expect("unlearned")
        session.perform()
        assert session.expect("choices")["phrases"] == ["Pets?"]
    assert [take.signs for take in profile.store.takes().values()] == [("PET", "ALLOW")]
    assert [entry.undone for entry in entries(profile)] == [False, True]


def test_the_base_model_finds_a_saved_phrase_by_meaning_and_learns_one_as_a_new_sign():
    base, profile, text = load_base_model(), Profile.named(), "My dog needs water."
    saved = books_to_sign({"apartment": profile.phrasebook()}, base, [text])["apartment"]
    assert Translator(base, saved).translate(signed(base, "DOG", "NEED", "WATER")).phrases[0] == text
    learn_in_use(profile, base, Take("", filmed(made_up(base)), ("SO-BE-IT",)), "So be it.", new_way=True)
    again = filmed(made_up(base), rate_hz=24)
    assert Translator(profile.load_model(), profile.phrasebook()).translate(again).phrases[0] == "So be it."
    undo(profile)
    assert (profile.load_model(), profile.phrases.exists(), profile.store.takes()) == (None, False, {})


def test_a_phrase_taught_from_the_menu_is_undone_there_and_the_shipped_signs_still_work(tmp_path):
    base, profile, text = load_base_model(), Profile.named(), "Is there a gym?"
    profile.set_settings(preferences=profile.load_settings().preferences.changed(to_teach=[text]))
    takes = [Take(sign, signed(base, sign), ()) for sign in ("DOG", "HELLO")]
    write_table(takes, table := tmp_path / "takes.csv")
    (book := tmp_path / "book.csv").write_text("text,signs\nHello.,HELLO\n")
    with Windowed("run", "--glove", f"replay:{table}", "--phrasebook", book, "--voice", "system") as session:
        session.expect("link", up=True)
        go_slowly(session, "Menu", "Teach", f"Saved: {text}", "Skip")  # a replay is taken for a glove to fit
        session.expect("prompt")
        pause()
        session.perform()
        session.expect("recorded")
        pause()
        session.send("press")
        session.expect("ready")
        assert "IS-THERE-A-GYM" in profile.load_model().signs
        go_slowly(session, "Menu", f"Undo learning: {text}")
        session.expect("unlearned")
        assert not profile.load_model()
        pause()
        session.perform()
        assert session.expect("choices")["phrases"][0] == "Hello."


def go_slowly(session, *rows):
    """A window takes keys that come quickly for bounces and doubles."""
    for row in rows:
        pause()
        session.send("previous")
        while session.expect("highlight")["text"] != row:
            time.sleep(2 * BOUNCE_SECONDS)
            session.send("previous")
        session.send("select")


def test_a_take_without_movement_is_not_kept():
    still = Take("", Frames(("flex",), np.arange(20) / 10, np.ones((20, 1))), ("PET",))
    with pytest.raises(HandsayError, match="No movement"):
        learn_in_use(Profile.named(), None, still, "Pets?", new_way=False)
    assert not Profile.named().takes.exists()
