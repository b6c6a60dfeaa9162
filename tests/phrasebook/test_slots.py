from datetime import date
from itertools import product

import pytest
from hypothesis import given, strategies as st

from phrasebook.lookup import Spelled
from phrasebook.numbers import NUMBERS, digits_of
from phrasebook.signed_values import FILLING_SIGNS, signed_values
from phrasebook.slots import KINDS, Draft, dial_values


def filled(text, signs, *spelled, own=()):
    draft = Draft.of(text)
    for value in signed_values(draft.open_slots, signs.split(), [Spelled.reading(each) for each in spelled], own):
        draft = draft.filled(value.text, value.slot)
    return draft.shown


@pytest.mark.parametrize(
    ("slot", "signs", "value"),
    [
        ("amount", "RENT ONE THOUSAND TWO HUNDRED", "1,200 dollars"),
        ("amount", "ONE TWO HUNDRED", "1,200 dollars"),
        ("amount", "TWELVE HUNDRED FIFTY", "1,250 dollars"),
        ("amount", "TWELVE FIFTY", "1,250 dollars"),
        ("amount", "NINE FIVE ZERO DOLLAR", "950 dollars"),
        ("amount", "THOUSAND", "1,000 dollars"),
        ("amount", "ONE HUNDRED TWENTY FIVE THOUSAND", "125,000 dollars"),
        ("amount", "RENT", "___"),
        ("amount", "ZERO HUNDRED", "___"),
        ("count", "EIGHTEEN MONTH", "18"),
        ("count", "THIRTY SIX", "36"),
        ("my_phone", "FIVE FIVE FIVE ZERO ONE FOUR TWO", "555-0142"),
        ("my_phone", "TWO ZERO SIX FIVE FIVE FIVE ZERO ONE FORTY TWO", "206-555-0142"),
        ("my_phone", "FIVE FIVE FIVE", "___"),
        ("time", "TIME THREE", "3 o'clock"),
        ("time", "THREE THIRTY AFTERNOON", "3:30 PM"),
        ("time", "MORNING TEN ZERO FIVE", "10:05 AM"),
        ("time", "FOUR SEVENTY", "___"),
        ("time", "NOON", "noon"),
        ("date", "MARCH FIRST", "on March 1st"),
        ("date", "TWENTY TWO JUNE", "on June 22nd"),
        ("date", "FEBRUARY THIRTY", "in February"),
        ("date", "FRIDAY", "on Friday"),
        ("body", "MY SHOULDER HURT", "shoulder"),
        ("body", "MY HURT", "___"),
    ],
)
def test_what_signs_put_in_a_slot(slot, signs, value):
    assert filled(f"At {{{slot}}}", signs) == f"At {value}"


def test_each_number_is_used_once_and_other_braces_stay():
    assert filled("{count} day{s} {date} {x}, {time}", "MAY FIVE STAY TWO") == "2 days on May 5th {x}, ___"


def test_a_spelled_word_is_a_known_one_only_if_it_is_near():
    assert filled("Ask {name}", "", "NGUYEM", own=["Nguyễn", "Maple"]) == "Ask Nguyễn"
    assert filled("Ask {name}", "", "ANA", own=["Nguyễn", "Maple"]) == "Ask Ana"
    assert filled("I take {medicine}", "", "INSVLIN") == "I take insulin"
    assert filled("I take {medicine}", "", "OZEMPIC") == "I take ozempic"


@given(st.lists(st.sampled_from(sorted({*NUMBERS, *FILLING_SIGNS["date"], *FILLING_SIGNS["time"]})), max_size=14))
def test_any_signs_fill_each_slot_at_most_once_with_some_text(signs):
    values = signed_values(KINDS, signs)
    assert len({value.slot for value in values}) == len(values)
    assert all(value.text for value in values)


def test_every_short_run_of_number_signs_has_digits():
    assert all(digits_of(run).isdigit() for length in (1, 2, 3) for run in product(NUMBERS, repeat=length))


def test_a_saved_detail_is_only_text():
    draft = Draft.of("{my_name} is in the {room}.").with_details({"my_name": "{room}"})
    assert draft.shown == "{room} is in the ___."


def test_dates_start_from_today():
    groups = dial_values("date", date(2027, 1, 2))
    assert groups["This week"][:3] == ["today", "tomorrow", "on Monday"]
    assert {"on February 1st", "on February 11th", "on February 22nd"} <= set(groups["February"])


def test_a_part_of_the_body_is_dialled():
    assert "knee" in dial_values("body", date(2027, 1, 2))["Leg"]
