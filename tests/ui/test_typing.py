"""The editor, its suggestions, and typed slots, through the state machine."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, strategies as st

from calibration.settings.preferences import Preferences
from device.controls.bindings import Control
from device.speech.events import SpeechEnded
from phrasebook.book import SHIPPED, Phrase, read_phrasebook
from phrasebook.slots import KINDS
from phrasebook.typed_values import typed_values
from ui.conversation.entry import Edit, Entry, PutCursor
from ui.conversation.errands import Errand, Task
from ui.conversation.events import Keep, Say
from ui.conversation.machine import step
from ui.conversation.menu import Open, Pick
from ui.conversation.menus import filling
from ui.conversation.messages import Typed
from ui.conversation.pointing import Pointed
from ui.conversation.rules.choosing import open_menu
from ui.conversation.state import Phase, State, World

TODAY = date(2027, 1, 4)
WORLD = World({"apartment": read_phrasebook(SHIPPED["apartment"])}, TODAY, has_window=True, tasks=frozenset(Task))
READY = State(WORLD, Preferences(words=["Peachtree"]))


def after(state, *events):
    """A string is typed, and one in a list is clicked."""
    effects = []
    for event in events:
        if isinstance(event, list):
            labels = [row.label for row in state.menus[-1].rows] if state.menus else state.offers
            event = Pointed(labels.index(event[0]), event[0])
        state, more = step(state, Typed(event) if type(event) is str else event, 100.0)
        effects += more
    return state, effects


def at_slot(text):
    opening = Open(filling.slot_values, (Pick.of(Phrase(text, ())),))
    return open_menu(replace(READY, phase=Phase.CHOOSING), opening)[0]


@pytest.mark.parametrize(
    ("events", "text"),
    [
        (["ac", Edit.LEFT, "b", Edit.END, "d"], "abcd"),
        (["one two three", Edit.WORD_LEFT, Edit.DELETE_WORD, Edit.HOME, Edit.DELETE], "ne three"),
        (["one two", PutCursor(1), Edit.WORD_RIGHT, "!"], "one! two"),
        (["Nguye\u0302\u0303", "\b"], "Nguy"),
        (["Is it qui", Edit.COMPLETE, "here?"], "Is it quiet here?"),
        (["fuc", Edit.COMPLETE], "fun "),
        (["on pea", Edit.COMPLETE], "on Peachtree "),
        (["I can recieve ", Edit.COMPLETE, "it"], "I can receive it"),
        (["", ["Capital"], ["a"], ["b"], ["Left"], ["Space"]], "A b"),
    ],
)
def test_editing(events, text):
    state, effects = after(READY, *events)
    assert state.entry == text
    assert not any(isinstance(each, Say) for each in effects)


def test_only_a_misspelled_word_is_marked():
    text = "I don't know if Peachtree's landlords are comming, so mail ana@exmple.org tomorr"
    state, _ = after(READY, text)
    assert [text[start:end] for start, end in state.menus[-1].misspelled] == ["comming"]


@given(st.lists(st.one_of(st.text(max_size=4), st.sampled_from([*Edit, "\b", PutCursor(2)]))))
def test_the_cursor_stays_in_the_text_and_the_text_within_its_limit(keys):
    entry = Entry()
    for key in keys:
        entry = entry.typed(key, 10) if isinstance(key, str) else entry.edited(key)
        assert 0 <= entry.cursor <= len(entry.text) <= 10


def test_what_is_typed_during_speech_is_kept_and_not_spoken():
    state, _ = after(READY, "Hello", Control.SELECT, "And", " you", Control.SELECT)
    state, effects = after(state, SpeechEnded(state.turn))
    assert (state.entry, state.phase) == ("And you", Phase.CHOOSING)
    assert not any(isinstance(each, Say) for each in effects)


@pytest.mark.parametrize(
    ("slot", "keys", "value"),
    [
        ("date", "3/1", "on March 1st"),
        ("date", "mar 1", "on March 1st"),
        ("date", "25.12", "on December 25th"),
        ("date", "2027-03-01", "on March 1st, 2027"),
        ("date", "2", "on February 2nd"),
        ("date", "fr", "on Friday"),
        ("date", "tom", "tomorrow"),
        ("time", "330", "3:30 PM"),
        ("time", "7:15a", "7:15 AM"),
        ("time", "1800", "6 PM"),
        ("time", "12", "12 PM"),
        ("amount", "1250", "1,250 dollars"),
        ("amount", "$1.2k", "1,200 dollars"),
        ("amount", "12.5", "$12.50"),
        ("count", "14", "14"),
        ("room", "li", "living room"),
        ("body", "ear", "ear"),
        ("medicine", "ibu", "ibuprofen"),
        ("name", "pe", "Peachtree"),
    ],
)
def test_a_slot_takes_at_most_six_keys_beyond_its_digits(slot, keys, value):
    presses = [*keys, *[Control.NEXT] * (slot == "name"), Control.SELECT]
    state, effects = after(at_slot(f"It is {{{slot}}}."), *presses)
    assert state.text == f"It is {value}."
    assert isinstance(effects[-1], Say)
    assert len(presses) - sum(map(str.isdigit, keys)) <= 6


@pytest.mark.parametrize(("slot", "typed"), [("date", "2/30"), ("time", "25"), ("time", "13a"), ("amount", "1,20")])
def test_what_is_no_such_value_is_not_read_as_one(slot, typed):
    assert typed_values(slot, typed, TODAY) == []


@given(st.sampled_from(KINDS), st.text("0123456789/.:,- $apkmr٣²", max_size=12))
def test_a_value_never_comes_from_nothing(slot, typed):
    assert all(typed_values(slot, typed, TODAY)) and (typed.strip() or not typed_values(slot, typed, TODAY))


def test_a_click_on_a_row_that_has_gone_does_nothing():
    state, _ = after(READY, ["Quick"])
    assert after(state, Pointed(1, "Not this one")) == (state, [])


def test_details_are_changed_in_the_window():
    state, effects = after(READY, ["Menu"], ["My details"], ["Budget: none"], "1400", Control.SELECT)
    (keep,) = [each for each in effects if isinstance(each, Keep)]
    assert keep.change(Preferences()).details == {"my_budget": "1,400 dollars"}
    assert state.menus[-1].row.label == "Budget: 1,400 dollars"


def test_a_phrase_can_be_taught_now():
    _, effects = after(READY, ["Menu"], ["Teach"], ["A new phrase"], "Is it damp?", Control.SELECT)
    assert effects[-1] == Errand(Task.TEACH_PHRASE, "Is it damp?")
