"""A first use and a viewing in the real window, by each way of working it. The signing is simulated."""

import pytest

from calibration.profile import Profile
from tests.support.data import program
from tests.support.desktop import ByButtonAndDial, ByKeyboard, ByMouse, desktop

HELLO, RENT = "Hello.", "How much is the rent?"
BOOK = f"text,signs,tags\n{RENT},RENT,\n{HELLO},HELLO,\nI can pay {{amount}}.,,quick commits\n"


@pytest.fixture
def setup(tmp_path):
    program("espeak-ng")
    (book := tmp_path / "book.csv").write_text(BOOK)
    return "setup", "--glove", "sim", "--voice", "system", "--phrasebook", book


def sign(wearer):
    wearer.choose("Sign")
    wearer.expect("performed")
    wearer.choose("Done")


def record(wearer, *wanted):
    taught = set()
    while not taught.issuperset(wanted):
        signs = wearer.expect("prompt")["signs"]
        sign(wearer)
        taught |= set(signs) if wearer.expect("take")["saved"] else set()
    wearer.choose("Finish")


def first_use(wearer, bind=None):
    wearer.shows("Which hand do you sign with most?")
    wearer.choose("Left")
    wearer.shows("Your display")
    wearer.choose("Next")
    wearer.shows("Your controls")
    bind(wearer) if bind else wearer.choose("Use these keys")
    wearer.shows("Fit the glove")
    wearer.choose("Skip")
    wearer.shows("Lesson 1")
    wearer.choose("Start")
    record(wearer, "RENT", "HELLO")
    wearer.shows("Ready")
    assert Profile.named().load_settings().hand == "left"


def viewing(wearer, amount, typed):
    """`amount` gives 1,200 dollars, and `typed` some text."""
    sign(wearer)
    wearer.expect("choices")
    wearer.choose(RENT)
    wearer.expect("spoken")

    wearer.choose("Quick")
    wearer.shows("I can pay ___.")
    wearer.choose("I can pay ___.")
    amount(wearer)
    wearer.shows("Yes, say it")
    assert wearer.spoken == [RENT]
    wearer.choose("Yes, say it")
    wearer.expect("spoken")

    wearer.open_typing()
    text = typed(wearer)
    wearer.choose("Say it")
    wearer.expect("spoken")

    wearer.choose("Menu")
    wearer.choose("Quit")
    wearer.shows("Yes, quit")
    wearer.look()
    assert wearer.spoken == [RENT, "I can pay 1,200 dollars.", text]
    wearer.choose("Yes, quit", clicks=1)
    assert wearer.process.wait(30) == 0


def from_the_lists(wearer):
    for row in ("1,000 to 1,450 dollars", "1,200 dollars"):
        wearer.choose(row)


@pytest.mark.long(seconds=50)
def test_by_mouse_alone(setup):
    def typed(wearer):
        wearer.write("is it qui")
        wearer.choose("quite")
        return "is it quite"

    with desktop("1280x900") as display, ByMouse(display, *setup) as wearer:
        first_use(wearer)
        viewing(wearer, from_the_lists, typed)


@pytest.mark.long(seconds=50)
def test_by_keyboard_alone(setup):
    def amount(wearer):
        wearer.write("1200")
        wearer.choose("I can pay 1,200 dollars.")

    def typed(wearer):
        wearer.write("Is it quiet?x")
        wearer.do("key", "BackSpace", "Home", "Delete", "i")
        wearer.shows("Say it")
        return "is it quiet?"

    with desktop() as display, ByKeyboard(display, *setup) as wearer:
        first_use(wearer)
        for row in ("Menu", "Teach", "A new phrase"):
            wearer.choose(row)
        wearer.write("Is it damp?")
        wearer.choose("Teach it now")
        wearer.shows("Fit the glove")
        wearer.choose("Skip")
        record(wearer, "IS-IT-DAMP")
        wearer.shows("Learned: Is it damp?")
        viewing(wearer, amount, typed)
    assert "IS-IT-DAMP" in Profile.named().load_model().signs


@pytest.mark.long(seconds=60)
def test_by_a_button_and_a_dial(setup):
    def bind(wearer):
        wearer.choose("Set up mine")
        button, forward, back = ("key", "Return"), ("click", 5), ("click", 4)
        for control in (button, button, forward, forward, back, back, button, button):
            wearer.expect("bind")
            wearer.look()
            wearer.do(*control)

    def typed(wearer):
        wearer.write("ab")
        return "ab"

    with desktop() as display, ByButtonAndDial(display, *setup) as wearer:
        first_use(wearer, bind)
        viewing(wearer, from_the_lists, typed)
