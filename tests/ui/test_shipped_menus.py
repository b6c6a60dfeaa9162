"""The shipped books, through the state machine."""

from datetime import date

import pytest

from calibration.settings.preferences import Preferences
from device.controls.bindings import Control
from phrasebook.book import SHIPPED, read_phrasebook
from phrasebook.lookup import Spelled
from phrasebook.slots import Draft
from ui.conversation.events import Say
from ui.conversation.machine import step
from ui.conversation.menu import Pick
from ui.conversation.menus import browsing, filling
from ui.conversation.state import State, World

BOOKS = {name: read_phrasebook(path) for name, path in SHIPPED.items()}
URGENT = ["Please help me.", "Please call 9 1 1.", "I need an ambulance.", "I am Deaf. This device speaks for me."]


def ready(name):
    return State(World(BOOKS, date(2027, 1, 2), frozenset(), can_spell=True), Preferences(book=name))


def after(state, *controls):
    for control in controls:
        state, effects = step(state, control, 100.0)
    return state, effects


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("text", URGENT)
def test_an_urgent_phrase_takes_two_presses_and_a_short_turn_of_the_dial(name, text):
    state, _ = after(ready(name), Control.NEXT, Control.SELECT)
    labels = [row.label for row in state.menus[-1].rows]
    place = labels.index(text)
    turn = min([Control.NEXT] * place, [Control.PREVIOUS] * (len(labels) - place), key=len)
    state, effects = after(state, *turn, Control.SELECT)
    assert len(turn) <= 4
    assert state.text == text and any(isinstance(effect, Say) for effect in effects)


def test_the_emergency_book_s_quick_phrases_begin_with_the_call_for_help():
    assert [row.label for row in browsing.quick(ready("emergency")).rows[1:5]] == URGENT


def test_a_medicine_is_dialled_or_spelled_with_a_slip():
    state, pick = ready("doctor"), Pick(Draft.of("I take {medicine}."))
    assert "Spell it" in [row.label for row in filling.slot_values(state, pick).rows]
    assert filling.slot_values(state, pick, "Pain").rows[1].does.shown == "I take aspirin."
    assert "insulin" in [row.label for row in filling.spelled(state, pick, Spelled.reading("INSVLIN")).rows]
