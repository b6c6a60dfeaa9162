"""Ways to a phrase that need no sensor."""

from collections.abc import Iterable
from dataclasses import replace

from phrasebook.book import QUICK, Phrase, form_of
from phrasebook.ranking import search
from phrasebook.slots import Draft
from ui.conversation.errands import Errand, Task
from ui.conversation.events import Quit
from ui.conversation.menu import Change, Do, Menu, Open, Pick, Row, Spell, SwitchNotes
from ui.conversation.menus.filling import WORD_ALONE, type_anything
from ui.conversation.menus.keyboard import keyboard
from ui.conversation.menus.learning import undo_row
from ui.conversation.menus.personal import CHECK_FIT, personal_rows
from ui.conversation.menus.settings import books, settings
from ui.conversation.menus.talking import captions_row, sharing
from ui.conversation.state import State

SEARCH_RESULTS = 4


def main(state: State, unrecognised: bool = False) -> Menu:
    world, still_open = state.world, sum(phrase.text not in state.asked for phrase in state.must_ask)
    rows = [
        Row("Quick phrases", Open(quick)),
        Row("Topics", Open(topics)),
        Row("Search", Open(searching)),
        Row("Recent", Open(recent)),
        Row("Type anything", Open(type_anything)),
        Row("Teach that phrase later", Open(teach_later)) if unrecognised else None,
        Row("Spell a word", Spell(WORD_ALONE)) if world.can_spell else None,
        Row(f"My questions: {still_open} to ask", Open(checklist)),
        captions_row(state) if world.can_caption else None,
        Row("Conversation", Open(sharing)),
        Row("Stop keeping notes" if state.keeping_notes else "Keep notes", SwitchNotes(not state.keeping_notes)),
        Row(f"Book: {state.preferences.book}", Open(books)) if len(world.books) > 1 else None,
        Row("Voice and display", Open(settings)),
        *personal_rows(state),
        undo_row(state),
        CHECK_FIT if world.can_check_fit and not world.tasks else None,
        Row("Quit", Do(Quit())) if world.can_quit else None,
    ]
    return Menu.of("MENU", *rows, typing_opens=Open(type_anything))


def quick(state: State) -> Menu:
    """The phrases tagged as quick. A book that tags none offers its first few."""
    phrases = [phrase for phrase in state.book.phrases if QUICK in phrase.tags]
    return Menu.of("QUICK", *_rows(state, phrases or state.book.phrases[:10]), typing_opens=Open(searching))


def topics(state: State) -> Menu:
    names = dict.fromkeys(phrase.topic for phrase in state.book.phrases)
    return Menu.of(
        "TOPICS", *(Row(name or "Other phrases", Open(topic, (name,))) for name in names), typing_opens=Open(searching)
    )


def topic(state: State, name: str) -> Menu:
    return Menu.of(
        name.upper() or "PHRASES",
        *_rows(state, (each for each in state.book.phrases if each.topic == name)),
        typing_opens=Open(searching),
    )


def recent(state: State) -> Menu:
    rows = (Row.saying(replace(pick, confirmed=False)) for pick in state.said)
    return Menu.of("RECENT", *rows, heading="" if state.said else "Nothing has been said yet")


def searching(state: State) -> Menu:
    found = search(state.book.phrases, state.entry)[:SEARCH_RESULTS] if state.entry.strip() else []
    return keyboard(state, "SEARCH", *_rows(state, found), hint="Type a word to find")


def teach_later(state: State) -> Menu:
    text = state.tidy_entry
    saving = Change(lambda now: now.changed(to_teach=[*now.to_teach, text]), "Added to the phrases to teach")
    now = Row("Teach it now", Do(Errand(Task.TEACH_PHRASE, text))) if Task.TEACH_PHRASE in state.world.tasks else None
    rows = [Row("Save it", saving), now] if text else []
    return keyboard(state, "TO TEACH", *rows, hint="Type the phrase in English", english=True)


def checklist(state: State) -> Menu:
    still_open = [phrase for phrase in state.must_ask if phrase.text not in state.asked]
    heading = f"{len(still_open)} of {len(state.must_ask)} still to ask"
    return Menu.of(
        "QUESTIONS", *_rows(state, still_open), Row("Change my list", Open(checklist_topics)), heading=heading
    )


def checklist_topics(state: State) -> Menu:
    names = dict.fromkeys(phrase.topic for phrase in state.book.phrases if form_of(phrase.text) == "question")
    return Menu.of("MY LIST", *(Row(name or "Other phrases", Open(checklist_choices, (name,))) for name in names))


def checklist_choices(state: State, name: str) -> Menu:
    book, listed, rows = state.preferences.book, {phrase.text for phrase in state.must_ask}, []

    def listing(texts: set[str]) -> Change:
        return Change(lambda now: now.changed(must_ask=now.must_ask | {book: sorted(texts)}))

    for phrase in state.book.phrases:
        if phrase.topic == name and form_of(phrase.text) == "question":
            rows.append(Row(Pick.of(phrase).shown, listing(listed ^ {phrase.text}), ticked=phrase.text in listed))
    return Menu.of("MY LIST", *rows)


def _rows(state: State, phrases: Iterable[Phrase]) -> list[Row]:
    return [
        Row.saying(Pick(Draft.of(phrase.text).with_details(state.preferences.details), phrase)) for phrase in phrases
    ]
