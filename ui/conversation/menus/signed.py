"""Phrases with the numbers and words that were signed into them, and the ways to mend those."""

from collections.abc import Sequence
from dataclasses import replace
from string import digits as DIGITS

from phrasebook.book import Phrase
from phrasebook.signed_values import Value, signed_values, worded
from phrasebook.slots import Draft
from phrasebook.translator import Translation
from ui.conversation.menu import Menu, Open, Pick, Row
from ui.conversation.menus import filling
from ui.conversation.menus.one_place import change_rows, marked, place_rows
from ui.conversation.state import State


def rows_for(state: State, phrases: Sequence[Phrase], result: Translation) -> tuple[list[Row], list[Row]]:
    """The rows of the phrases, and the rows that change a signed number or word or say only its letters."""
    rows, mendable = [], []
    for phrase in phrases:
        values = signed_values(Draft.of(phrase.text).open_slots, result.heard, result.spelled, filling.own_words(state))
        rows.append(Row.saying(_with(phrase, values, state)))
        for value in values:
            if opening := _mending(_with(phrase, values, state, without=value), value, result):
                mendable.append((value, Row(rows[-1].label, opening)))
    mends = []
    for label, is_number in (("Change the number", True), ("Change the word", False)):
        choices = tuple(row for value, row in mendable if bool(value.digits) == is_number)
        if choices:
            mends.append(Row(label, choices[0].does if len(choices) == 1 else Open(which_phrase, (choices,))))
    for word in (each for each in result.spelled if each.may_be_word):
        mends.append(
            Row(f"Only the letters {'-'.join(word.letters[0])}", Open(filling.mending, (filling.WORD_ALONE, word)))
        )
    return rows, mends


def which_phrase(state: State, rows: Sequence[Row]) -> Menu:
    return Menu.of("CHANGE", *rows, heading="In which phrase?")


def number(state: State, into: Pick, value: Value, signs: Sequence[str]) -> Menu:
    slot, typing = value.slot, Open(filling.type_anything, (into,))
    rows = [Row.saying(filling.filled(into, text))] if (text := worded(slot, value.digits, signs)) else []
    rows += place_rows(value.digits, lambda place: Open(digit_choices, (into, value, signs, place)))
    rows += [Row("Type it", typing), Row("Choose from a list", Open(filling.slot_values, (into,)))]
    return Menu.of("NUMBER", *rows, heading="Choose a digit to change", typing_opens=typing)


def digit_choices(state: State, into: Pick, value: Value, signs: Sequence[str], place: int) -> Menu:
    def becoming(digits: str) -> Open:
        return Open(number, (into, value._replace(digits=digits), signs), levels_back=2)

    rows, typing = change_rows(value.digits, place, DIGITS, becoming), Open(filling.type_anything, (into,))
    return Menu.of("DIGIT", *rows, heading=marked(value.digits, place), typing_opens=typing)


def _with(phrase: Phrase, values: Sequence[Value], state: State, without: Value | None = None) -> Pick:
    """What was just signed comes before a saved detail."""
    draft = Draft.of(phrase.text)
    for value in values:
        draft = draft.filled(value.text, value.slot) if value is not without else draft
    details = {slot: text for slot, text in state.preferences.details.items() if not without or slot != without.slot}
    return replace(Pick.of(phrase), draft=draft.with_details(details))


def _mending(into: Pick, value: Value, result: Translation) -> Open | None:
    if into.slot != value.slot:  # an earlier slot is still open, and is filled first
        return None
    if value.spelled:
        return Open(filling.mending, (into, value.spelled))
    return Open(number, (into, value, result.heard)) if value.digits else None
