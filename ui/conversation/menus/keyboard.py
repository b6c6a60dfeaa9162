"""A menu that is typed into, with a real keyboard, or with keys on the screen by pointer or dial."""

from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase, digits

from ui.conversation.entry import Edit
from ui.conversation.menu import Key, Menu, Row
from ui.conversation.state import State, World
from ui.conversation.suggestions import Vocabulary

NAMED: dict[str | Edit, str] = {
    " ": "Space",
    "\b": "Delete",
    Edit.SHIFT: "Capital",
    Edit.LEFT: "Left",
    Edit.RIGHT: "Right",
}


def _keys(*keys: str | Edit) -> tuple[Row, ...]:
    return tuple(Row(NAMED.get(key, str(key)), Key(key)) for key in keys)


IN_ORDER = _keys(*f" \b{ascii_lowercase}{digits}.?'@-")
IN_A_WINDOW = IN_ORDER + _keys(*",/:", Edit.SHIFT, Edit.LEFT, Edit.RIGHT)
QWERTY = _keys(*"1234567890-\bqwertyuiop@/:asdfghjkl',", Edit.LEFT, Edit.RIGHT, Edit.SHIFT, *"zxcvbnm.? ")


def keyboard(
    state: State, title: str, *rows: Row | None, hint: str = "", heading: str = "", english: bool = False
) -> Menu:
    """With `english`, words are completed and their spelling is checked. A dial gets the letters in their order."""
    world, entry = state.world, state.editor
    keys = IN_ORDER if not world.has_window else IN_A_WINDOW if world.has_own_controls else QWERTY
    words = vocabulary_of(state) if english and world.has_window else None
    suggested = [Row(each.word, each) for each in words.suggestions(entry)] if words else []
    menu = Menu.of(title, *rows, *suggested, *keys, heading=heading)
    return replace(menu, entry=entry, hint=hint, misspelled=tuple(words.misspelled(entry)) if words else None)


def vocabulary_of(state: State) -> Vocabulary:
    preferences = state.preferences
    return _vocabulary(state.world, preferences.book, (*preferences.words, preferences.details.get("my_name", "")))


@lru_cache(maxsize=2)
def _vocabulary(world: World, book: str, own: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(own, world.books[book].phrases)
