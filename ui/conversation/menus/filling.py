"""Finishing a phrase: its slots by dial, keyboard or fingerspelling, and the second yes to a commitment."""

from dataclasses import replace
from string import ascii_uppercase

from phrasebook.book import Phrase
from phrasebook.lookup import Spelled
from phrasebook.signed_values import known_words
from phrasebook.slots import Draft, dial_values
from phrasebook.typed_values import typed_values
from ui.conversation.menu import BACK, Menu, Open, Pick, Row, Spell
from ui.conversation.menus.keyboard import keyboard
from ui.conversation.menus.one_place import change_rows, marked, place_rows
from ui.conversation.state import State

WORD_ALONE = Pick.of(Phrase("{name}", ()))
SPELLED_SLOTS = ("name", "my_name")
EXAMPLES = {"amount": "1200", "my_budget": "1200", "count": "2", "date": "3/1, mar 1 or fri", "time": "3:30 or 10a"}
MOST_READINGS = 4


def type_anything(state: State, into: Pick | None = None) -> Menu:
    """For a slot, it lists what the text may mean, such as a date, and then the text as it was typed."""
    text = state.tidy_entry
    if not into:
        saying = Row.saying(Pick(Draft.typed(text))) if text else None
        return keyboard(state, "TYPE", saying, hint="Type to speak", english=True)
    slot, begun = into.slot or "", text.lower()
    own = [word for word in state.preferences.words if word.lower().startswith(begun) and slot in SPELLED_SLOTS]
    values = dict.fromkeys([*typed_values(slot, text, state.world.today)[:MOST_READINGS], text, *own] if text else [])
    hint = f"For example {EXAMPLES[slot]}" if slot in EXAMPLES else ""
    return keyboard(
        state, "TYPE", *(Row.saying(filled(into, value)) for value in values), hint=hint, heading=into.shown
    )


def confirming(state: State, pick: Pick) -> Menu:
    rows = replace(BACK, label="No, go back"), Row("Yes, say it", replace(pick, confirmed=True))
    return Menu("SURE?", rows, heading=f"This is a promise:\n{pick.shown}")


def slot_values(state: State, pick: Pick, group: str = "") -> Menu:
    slot = pick.slot or ""
    groups = {"": state.preferences.words} if slot in SPELLED_SLOTS else dial_values(slot, state.world.today)
    if group in groups:
        rows = [Row(value, filled(pick, value)) for value in groups[group]]
    else:
        rows = [Row(name, Open(slot_values, (pick, name))) for name in groups]
    if slot in (*SPELLED_SLOTS, "medicine") and state.world.can_spell:
        rows.append(Row("Spell it", Spell(pick)))
    title, typing = slot.replace("_", " ").upper(), Open(type_anything, (pick,))
    return Menu.of(title, *rows, Row("Type it", typing), heading=pick.shown, typing_opens=typing)


def spelled(state: State, into: Pick, word: Spelled) -> Menu:
    """The letters as they were read come first, and then the known words that fit the hand as well."""
    letters, *others = word.letters
    known = known_words(into.slot or "", word, own_words(state))
    words = dict.fromkeys([letters.title(), *known, *(each.title() for each in (*word.glosses[:1], *others[:2]))])
    rows = [Row(each, filled(into, each)) for each in words]
    more = Row("Fix a letter", Open(letter_places, (into, letters))), Row("Type it", Open(type_anything, (into,)))
    listed = rows[0], more[0], *rows[1:], more[1], BACK
    return Menu("SPELLED", listed, heading=" ".join(letters), typing_opens=Open(type_anything, (into,)))


def own_words(state: State) -> list[str]:
    name = state.preferences.details.get("my_name", "")
    return [*state.preferences.words, name, *name.split()]


def letter_places(state: State, into: Pick, letters: str) -> Menu:
    return Menu.of("WHICH?", *place_rows(letters, lambda place: Open(letter_choices, (into, letters, place))))


def letter_choices(state: State, into: Pick, letters: str, place: int) -> Menu:
    rows = change_rows(letters, place, ascii_uppercase, lambda word: Open(fixed, (into, word), levels_back=3))
    return Menu.of("LETTER", *rows, heading=marked(letters, place))


def mending(state: State, into: Pick, word: Spelled) -> Menu:
    """It opens on "Fix a letter", so that a doubled select does not speak."""
    return replace(spelled(state, into, word), highlighted=1)


def fixed(state: State, into: Pick, letters: str) -> Menu:
    return mending(state, into, Spelled.reading(letters))


def filled(pick: Pick, value: str) -> Pick:
    return replace(pick, draft=pick.draft.filled(value))
